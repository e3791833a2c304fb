import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lint } from '../../../src/index.ts';
import { makeRepository } from '../../support/repository.ts';
import { lintFiles, withWorld } from '../../support/run.ts';
import {
  cluster,
  configMap,
  failuresOf,
  gapsOf,
  gitRef,
  gitRepository,
  kustomization,
  namesIn,
  object,
  unitNamed,
  yaml,
} from './manifests.ts';

const outcomeOf = (files) =>
  withWorld(files, (world) => {
    const unit = unitNamed(world, 'app');
    return unit.failures.length
      ? failuresOf(unit).join()
      : unit.gaps.length
        ? `gap: ${gapsOf(unit)}`
        : namesIn(unit).join();
  });

const manifests = (...paths) =>
  Object.fromEntries(paths.map((path) => [path, yaml(configMap(path.replace(/.*\/|\.\w+$/g, '')))]));

const from = (spec, path) =>
  cluster(gitRepository('other', spec), kustomization('app', path, { sourceRef: gitRef('other') }));

describe('which repository a source is', () => {
  const far = { url: 'https://example.com/far' };
  test.each([
    [
      'this one, by another form of its URL',
      { url: 'ssh://git@github.com/Acme/fleet.git' },
      './gone',
      'path gone is not in GitRepository other',
    ],
    [
      'this one, by the full name of its branch',
      { ref: { name: 'refs/heads/main' } },
      './gone',
      'path gone is not in GitRepository other',
    ],
    [
      'another branch',
      { ref: { branch: 'next' } },
      './gone',
      'gap: path gone comes from https://github.com/acme/fleet at next',
    ],
    ['a tag, for a path that is here', { ref: { tag: 'v1' } }, './app', 'a'],
    ['a fork, for a path that is here', { url: 'https://example.com/far/fleet' }, '/app/', 'a'],
    ['one of another name, for a path that is here', far, './app', 'gap: path app comes from https://example.com/far'],
    ['a fork, for its root', far, './', 'gap: path . comes from https://example.com/far'],
    [
      'one that includes others',
      { include: [{ repository: { name: 'far' } }] },
      './gone',
      'gap: path gone comes from https://github.com/acme/fleet at main',
    ],
    [
      'another one that includes this one, for a path that is here',
      { ...far, include: [{ repository: { name: 'flux-system' }, toPath: 'public' }] },
      './app',
      'gap: path app comes from https://example.com/far',
    ],
    ['this one, where .. stops at the root', {}, '../../app', 'a'],
    ['this one, where a path is a file', {}, './app/a.yaml', 'path app/a.yaml is a file, not a directory'],
  ])('%s', async (_, spec, path, outcome) => {
    expect(await outcomeOf({ ...from(spec, path), ...manifests('app/a.yaml') })).toBe(outcome);
  });

  test('one that the configuration places', async () => {
    const config = yaml({ sources: { [far.url]: 'vendor/far' } });
    expect(await outcomeOf({ ...from(far, './'), ...manifests('vendor/far/b.yaml'), '.synclint.yaml': config })).toBe(
      'b',
    );
  });

  test('an artifact that is made from a subdirectory is a gap, whose remedy closes it', async () => {
    const url = 'oci://registry.example.com/infra';
    const files = {
      ...cluster(
        { ...gitRepository('infra', { url }), kind: 'OCIRepository' },
        kustomization('app', './web', { sourceRef: { kind: 'OCIRepository', name: 'infra' } }),
      ),
      ...manifests('kubernetes/infra/web/a.yaml'),
    };
    const remedy = await withWorld(files, (world) => unitNamed(world, 'app').gaps[0].remedy);
    const [, entry] = remedy.split('`');
    expect(entry).toBe(`${url}: kubernetes/infra`);
    expect(await outcomeOf({ ...files, '.synclint.yaml': `sources:\n  ${entry}\n` })).toBe('a');
  });

  test('without an entry point, a missing path of an undeclared source is a gap', async () => {
    expect(await outcomeOf({ 'ks.yaml': yaml(kustomization('app', './gone')) })).toMatch(/^gap: .* cannot be seen/);
  });
});

describe('what an artifact lacks', () => {
  const files = manifests('app/a.yaml', 'app/b.yaml', 'app/deep/c.yaml');
  const stray = { 'app/.sops.yaml': 'creation_rules: []\n' };
  test.each([
    ['the defaults', {}, stray, 'a,b,c'],
    ['a file in a directory', {}, { 'app/.sourceignore': '/b.yaml\n' }, 'a,c'],
    [
      'all but what is included again below an excluded directory',
      {},
      { '.sourceignore': '/*\n!/cluster\n!/app/deep/\n' },
      'c',
    ],
    ['spec.ignore, which comes last', { ignore: '!a.yaml\ndeep/' }, { '.sourceignore': 'a.yaml\n' }, 'a,b'],
    ['what is not checked out', { sparseCheckout: ['app/deep'] }, {}, 'c'],
    [
      'nothing for an ignore file that is not checked out',
      { sparseCheckout: ['app'] },
      { '.sourceignore': 'app/' },
      'a,b,c',
    ],
    ['no name that starts like a sparse directory', { sparseCheckout: ['app/de'] }, {}, 'c'],
    [
      'the path itself',
      {},
      { '.sourceignore': 'app/\n' },
      'path app is not in GitRepository other: .sourceignore excludes it',
    ],
  ])('%s', async (_, spec, more, outcome) => {
    expect(await outcomeOf({ ...from(spec, './app'), ...files, ...more })).toBe(outcome);
  });

  test.each([
    ['GitRepository', 'linked.yaml', 'app/a.yaml', 'it is a symbolic link, which Flux leaves out'],
    ['GitRepository', 'linked', 'base', 'it is a symbolic link, which Flux leaves out'],
    ['GitRepository', 'linked/a.yaml', 'base', 'app/linked is a symbolic link, which Flux leaves out'],
    ['OCIRepository', 'linked', 'base', undefined],
  ])('a %s, at the link %s', async (kind, resource, target, cause) => {
    const cwd = makeRepository({
      ...cluster(
        { ...gitRepository('other'), kind },
        kustomization('app', './app', { sourceRef: { kind, name: 'other' } }),
      ),
      ...manifests('app/a.yaml', 'base/a.yaml'),
      'app/kustomization.yaml': yaml({ resources: [resource] }),
      'base/kustomization.yaml': yaml({ resources: ['a.yaml'] }),
    });
    symlinkSync(`../${target}`, join(cwd, 'app', resource.split('/')[0]));
    const failures = (await lint({ cwd })).findings.filter(({ rule }) => rule === 'input/build-failed');
    expect(failures.map(({ message }) => message)).toEqual(cause ? [expect.stringContaining(cause)] : []);
  });

  test('one pattern turns the defaults off', async () => {
    expect(await outcomeOf({ ...from({ ignore: '*.md' }, './app'), ...files, ...stray })).toMatch(/kind|Kubernetes/);
  });
});

describe('an ExternalArtifact', () => {
  const generated = (path, ...copy) => ({
    ...cluster(
      kustomization('app', path, { sourceRef: { kind: 'ExternalArtifact', name: 'made' } }),
      object('source.extensions.fluxcd.io/v1beta1', 'ArtifactGenerator', 'maker', {
        spec: { sources: [{ alias: 'repo', ...gitRef() }], artifacts: [{ name: 'made', copy }] },
      }),
    ),
    ...manifests('apps/base/a.yaml', 'apps/base/b.yaml', 'extra/c.yaml'),
    'apps/prod/kustomization.yaml': yaml({ resources: ['../base/a.yaml'] }),
  });
  const copy = (source, target, more) => ({ from: `@repo/${source}`, to: `@artifact/${target}`, ...more });

  test.each([
    ['moves the root', './prod', [copy('apps/base/**', 'base/'), copy('apps/prod/**', 'prod/')], /^a$/],
    ['copies a directory under its name', './base', [copy('apps/base/', '')], /^a,b$/],
    ['leaves out what is excluded', './', [copy('apps/base/**', '', { exclude: ['**/b.yaml'] })], /^a$/],
    [
      'lacks what is not copied',
      './prod',
      [copy('apps/prod/**', 'prod/')],
      /^(?!gap).*not copied into ExternalArtifact made/,
    ],
    ['lacks a path', './dev', [copy('apps/**', '')], /^path dev is not in ExternalArtifact made$/],
    ['keeps the whole path of what another glob matches', './in/apps/base', [copy('apps/base/*.yaml', 'in/')], /^a,b$/],
    ['merges directories', './', [copy('apps/base/**', ''), copy('extra/**', '')], /^a,b,c$/],
    ['lets a later copy win', './', [copy('apps/base/**', ''), copy('extra/c.yaml', 'a.yaml')], /^b,c$/],
    ['renames a base', './prod', [copy('apps/prod/**', 'prod/'), copy('extra/c.yaml', 'base/a.yaml')], /^c$/],
    [
      'lacks a moved file',
      './prod',
      [copy('apps/prod/**', 'prod/'), copy('extra/**', 'base/')],
      /^..\/base\/a.yaml does not exist/,
    ],
    [
      'is a gap when it merges the contents of files',
      './',
      [copy('apps/base/**', ''), copy('extra/c.yaml', 'a.yaml', { strategy: 'Merge' })],
      /^gap: .*several places/,
    ],
  ])('%s', async (_, path, copies, outcome) => {
    expect(await outcomeOf(generated(path, ...copies))).toMatch(outcome);
  });

  test('that merges directories is traced to the files that were copied', async () => {
    const files = generated('./', copy('apps/base/a.yaml', 'x/'), copy('extra/**', 'x/'));
    await withWorld(files, (world) => {
      const { inputs, objects } = unitNamed(world, 'app');
      expect(inputs).toEqual(['apps/base/a.yaml', 'extra/c.yaml']);
      expect(objects.map(({ origin }) => origin.file)).toEqual(inputs);
    });
  });
});

describe("an ArtifactGenerator's pathPattern", () => {
  const made = (name, source = {}) => ({
    ...cluster(
      gitRepository('other', source),
      kustomization('app', './', { sourceRef: { kind: 'ExternalArtifact', name } }),
      object('source.extensions.fluxcd.io/v1beta1', 'ArtifactGenerator', 'maker', {
        spec: {
          sources: [{ alias: 'repo', ...gitRef('other') }],
          pathPattern: `@repo/${source.url ? 'far' : 'apps'}/{app}/env-{env}`,
          artifacts: [
            {
              name: '{app}-{env}',
              copy: [{ from: `@repo/${source.url ? 'far' : 'apps'}/{app}/env-{env}/**`, to: '@artifact/' }],
            },
          ],
        },
      }),
    ),
    ...manifests('apps/Shop/env-prod/a.yaml', 'apps/Shop/env-eu-test/b.yaml', 'apps/Shop/docs/c.yaml'),
  });

  test.each([
    ['shop-prod', 'a'],
    ['shop-eu-test', 'b'],
    ['shop-docs', 'gap: nothing in the repository says what ExternalArtifact shop-docs holds'],
  ])('makes %s', async (name, outcome) => expect(await outcomeOf(made(name))).toBe(outcome));

  test('on another repository has the gap of that source', async () => {
    expect(await outcomeOf(made('shop-prod', { url: 'https://example.com/far' }))).toBe(
      'gap: path far/shop/env-prod comes from https://example.com/far',
    );
  });
});

describe('the ExternalArtifact feature gate', () => {
  const controller = (...args) =>
    object('apps/v1', 'Deployment', 'kustomize-controller', {
      spec: { template: { spec: { containers: [{ name: 'manager', args }] } } },
    });
  const instance = (spec) => object('fluxcd.controlplane.io/v1', 'FluxInstance', 'flux', { spec });
  const patches = [{ target: { kind: 'Deployment' }, patch: '- {value: --feature-gates=ExternalArtifact=true}' }];

  test.each([
    ['without the controller in view', [], []],
    ['under other flags', [controller('--log-level=info')], ['error']],
    ['when it is turned off', [controller('--feature-gates=ExternalArtifact=false')], ['error']],
    ['when it is turned on', [controller('--feature-gates=A=true,ExternalArtifact=true')], []],
    ['as an argument of its own', [controller('--feature-gates', 'ExternalArtifact=true')], []],
    ['when the gates come from the environment', [controller('--feature-gates=$(GATES)')], []],
    ['under an operator', [instance({ components: ['kustomize-controller'] })], ['warning']],
    ['under an operator that installs source-watcher', [instance({ components: ['source-watcher'] })], []],
    ['under an operator that patches it in', [instance({ kustomize: { patches } })], []],
  ])('%s', async (_, installed, levels) => {
    const sourceRef = { kind: 'ExternalArtifact', name: 'made' };
    const { findings } = await lintFiles(cluster(kustomization('app', './', { sourceRef }), ...installed));
    expect(findings.filter(({ message }) => message.includes('feature gate')).map(({ level }) => level)).toEqual(
      levels,
    );
  });
});

describe('under --no-remote-bases', () => {
  const containers = [{ name: 'manager', args: ['--no-remote-bases=true'] }];
  const controller = object('apps/v1', 'Deployment', 'kustomize-controller', {
    spec: { template: { spec: { containers } } },
  });
  test.each([
    ['https://example.com/acme/base?ref=v1', /^https.* runs with --no-remote-bases$/],
    ['git@example.com:acme/base', /^git@.* runs with --no-remote-bases$/],
    ['https://example.com/acme/install.yaml', /^gap: .* is remote$/],
  ])('%s', async (url, outcome) => {
    const files = {
      ...cluster(controller, kustomization('app', './app')),
      'app/kustomization.yaml': yaml({ resources: [url] }),
    };
    expect(await outcomeOf(files)).toMatch(outcome);
  });
});

test('CEL that only Go can read is a gap', async () => {
  const healthCheckExprs = [{ apiVersion: 'v1', kind: 'ConfigMap', current: '[?data.?a].size() > 0' }];
  const files = {
    ...cluster(kustomization('app', './app', { wait: true, healthCheckExprs })),
    ...manifests('app/a.yaml'),
  };
  expect(await outcomeOf(files)).toBe('gap: this expression uses CEL that synclint cannot read');
});

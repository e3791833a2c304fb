import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Field } from '../../../src/model/field.ts';
import { KubeObject } from '../../../src/model/object.ts';
import { startOf } from '../../../src/model/origin.ts';
import { buildInProcess } from '../../../src/render/kustomize/in-process.ts';
import { buildKustomization, kustomizeObjects, targetMatches } from '../../../src/render/kustomize/index.ts';
import { listingsOf } from '../../../src/render/kustomize/references.ts';
import { makeDirectory } from '../../support/repository.ts';
import { describeWith, toolPath, withPath } from '../../support/tools.ts';
import {
  app,
  build,
  configMap,
  contextFor,
  deployment,
  type Files,
  inline,
  object,
  placeOf,
  requestFor,
} from './support.ts';

const REMOTE = 'https://example.com/acme/base?ref=v1';
const field = (value: unknown) => new Field(value, startOf('given'));
const reasonOf = async (files: Files) => (await build(files)).failures[0]?.message;

test('the hash of a name is the one that kustomize gives', async () => {
  const { objects } = await build({
    'app/kustomization.yaml': { configMapGenerator: [{ name: 'a', literals: ['a=1'] }] },
  });
  expect(objects.map(({ name }) => name)).toEqual(['a-h29d89cmmt']);
});

describe('a shared base', () => {
  const files = {
    'base/kustomization.yaml': { resources: ['all.yaml'], namePrefix: 'p-' },
    'base/all.yaml': configMap('a'),
    'one/kustomization.yaml': { resources: ['../base'] },
    'two/kustomization.yaml': { resources: ['../base'] },
    'patched/kustomization.yaml': { resources: ['../base'], patches: [inline(configMap('a', { a: 'changed' }))] },
  };

  test('is built once, and no overlay changes it for another', async () => {
    const context = contextFor(files);
    const [one, patched, two] = await Promise.all(
      ['one', 'patched', 'two'].map((name) => buildKustomization(context, requestFor(name))),
    );
    expect(two?.objects[0]?.value).toBe(one?.objects[0]?.value);
    expect(two?.objects[0]).not.toBe(one?.objects[0]);
    expect([patched, two].map((result) => result?.objects[0]?.at('data', 'a').value)).toEqual(['changed', 'b']);
    expect(two?.inputs).toEqual(['two/kustomization.yaml', 'base/kustomization.yaml', 'base/all.yaml']);
  });

  test('fails for a deployer that lacks one of its files', async () => {
    const context = contextFor(files);
    await buildKustomization(context, requestFor('one'));
    const reasonFor = (path: string) => (path === 'base/all.yaml' ? '.sourceignore leaves it out' : undefined);
    const { failures } = await buildKustomization(context, {
      ...requestFor('two'),
      filter: { id: 'ignored', reasonFor },
    });
    expect(failures.map(({ message, at }) => [message, placeOf(at)])).toEqual([
      ['base/all.yaml is not there for the build: .sourceignore leaves it out', 'base/kustomization.yaml#resources.0'],
    ]);
  });

  test('is among the inputs when it fails', async () => {
    const { failures, inputs } = await build({ ...files, 'base/all.yaml': 'a: [' }, { directory: 'one' });
    expect(failures.map(({ kind }) => kind)).toEqual(['unreadable']);
    expect(inputs).toEqual(['one/kustomization.yaml', 'base/kustomization.yaml', 'base/all.yaml']);
  });
});

describe('what cannot be seen', () => {
  test.each([REMOTE, 'github.com/acme/base', 'git@github.com:acme/base.git', 'ssh://git@example.com/base'])(
    'the remote base %s is a gap, which the steps that need it join',
    async (remote) => {
      const { objects, gaps, failures } = await build(
        app([configMap('a')], {
          resources: [remote, 'all.yaml'],
          namespace: 'shop',
          patches: [inline(deployment('web'))],
          replicas: [{ name: 'web', count: 2 }],
          configMapGenerator: [{ name: 'b', behavior: 'merge' }],
          replacements: [{ source: { name: 'web' }, targets: [{ select: { name: 'a' } }] }],
        }),
      );
      expect(failures).toEqual([]);
      expect(objects.map(({ title }) => title)).toEqual(['ConfigMap shop/a']);
      expect(gaps.map(({ at, hides }) => [placeOf(at), hides?.({})])).toEqual([
        ['app/kustomization.yaml#resources.0', true],
      ]);
    },
  );

  test('a remote base does not excuse a bad patch of a local object, but a remote component does', async () => {
    const patches = [inline([{ op: 'remove', path: '/spec' }], { name: 'a' })];
    expect(await reasonOf(app([configMap('a')], { resources: [REMOTE, 'all.yaml'], patches }))).toMatch(
      'cannot remove',
    );
    expect(await reasonOf(app([configMap('a')], { components: [REMOTE], patches }))).toBeUndefined();
  });

  test('a gap does not show the credentials in a URL', async () => {
    const { gaps } = await build(app([], { resources: ['https://me:token@example.com/base'] }));
    expect(gaps.map(({ reason }) => reason)).toEqual(['https://example.com/base is remote']);
  });

  test('a plugin is a gap', async () => {
    const plugin = { 'app/plugin.yaml': object('viaduct.ai/v1', 'ksops', 'secrets') };
    const { objects, gaps } = await build(app([configMap('a')], { generators: ['plugin.yaml'] }, plugin));
    expect(objects).toHaveLength(1);
    expect(gaps.map(({ reason }) => reason)).toEqual(['ksops is a kustomize plugin']);
  });
});

describe('inputs that SOPS encrypted', () => {
  const CIPHER = 'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]';
  const files = app(
    [configMap('a')],
    { secretGenerator: [{ name: 'b', envs: ['b.env'], files: ['c.yaml'] }], patches: [{ path: 'patch.yaml' }] },
    {
      'app/b.env': `TOKEN=${CIPHER}\nsops_mac=${CIPHER}\n`,
      'app/c.yaml': { token: CIPHER, sops: { mac: CIPHER } },
      'app/patch.yaml': { ...configMap('a', { a: CIPHER }), sops: { mac: CIPHER } },
    },
  );
  const unknowns = (objects: readonly KubeObject[]) =>
    objects.map((each) =>
      Object.fromEntries(
        each
          .at('data')
          .entries()
          .map(([key, { unknown }]) => [key, unknown]),
      ),
    );

  test('have known keys and unknown values once decrypted', async () => {
    const { objects } = await build(files, { decrypts: true });
    expect(unknowns(objects)).toEqual([{ a: true }, { TOKEN: true, 'c.yaml': true }]);
    expect(objects[0]?.at('sops').present).toBe(false);
  });

  test('stay as they are otherwise', async () => {
    expect(unknowns((await build(files)).objects)).toEqual([
      { a: false },
      { TOKEN: false, sops_mac: false, 'c.yaml': false },
    ]);
  });
});

describe('limits', () => {
  const chain = (length: number, layer: (next: string) => object): Files =>
    Object.fromEntries(
      Array.from({ length: length + 1 }, (_, index) => [
        `${index ? `d${index}` : 'app'}/kustomization.yaml`,
        { ...layer(`../d${index + 1}`), ...(index === length && { resources: [], components: [] }) },
      ]),
    );

  test('nesting', async () => {
    expect(await reasonOf(chain(250, (next) => ({ resources: [next] })))).toMatch('limit of 200 levels');
  });

  test('components that double at each level', async () => {
    expect(await reasonOf(chain(40, (next) => ({ kind: 'Component', components: [next, next] })))).toMatch(
      'limit of 50,000',
    );
  });

  test('bases that double at each level', async () => {
    const { failures, objects } = await build(chain(60, (next) => ({ resources: [next, next] })));
    expect([failures, objects]).toEqual([[], []]);
  });

  test('copies that double an object', async () => {
    const copies = Array.from({ length: 40 }, (_, index) => ({ op: 'copy', from: '/data', path: `/data/k${index}` }));
    expect(await reasonOf(app([configMap('a')], { patches: [inline(copies, {})] }))).toMatch(
      'limit of 1,000,000 nodes',
    );
  });

  test('a path that would be created', async () => {
    const labels = [{ pairs: { a: 'b' }, fields: [{ path: 'a/'.repeat(100_000), create: true }] }];
    expect(await reasonOf(app([configMap('a')], { labels }))).toMatch('limit of 200 levels');
  });

  test.each(['../../outside.yaml', '/etc/hostname'])('the path %s', async (path) => {
    expect(await reasonOf(app([], { resources: [path] }))).toBe(`${path} lies outside the repository`);
  });
});

test("a deployer's copy of a kustomization may have unknown fields and unquoted tags", async () => {
  const kustomization = field({ resources: ['all.yaml'], unheardOf: true, images: [{ name: 'web', newTag: 1.2 }] });
  const { objects } = await build(app([object('v1', 'Pod', 'a', { spec: { containers: [{ image: 'web' }] } })]), {
    kustomization,
  });
  expect(objects[0]?.at('spec', 'containers', 0, 'image').value).toBe('web:1.2');
});

test('a post-renderer patches objects from elsewhere', async () => {
  const given = new KubeObject(field(configMap('a')), { only: 'install' });
  const { objects, inputs } = await kustomizeObjects(
    contextFor({}),
    [given],
    field({ patches: [inline(configMap('a', { c: 'd' }))] }),
  );
  expect(objects.map((each) => [each.at('data').value, each.provenance.only])).toEqual([
    [{ a: 'b', c: 'd' }, 'install'],
  ]);
  expect(inputs).toEqual([]);
});

test.each([
  [{ kind: 'Deploy.*', name: '(api|web)', namespace: 'default' }, true],
  [{ name: 'we' }, false],
  [{ name: 'a.*|b.*|c.*|w.*' }, true],
  [{ name: '.*[|].*[|].*[|].*x' }, false],
  [{ labelSelector: 'tier in (front, back), !canary, rank>1' }, true],
  [{ labelSelector: 'tier notin (front)' }, false],
  [{ annotationSelector: 'tier' }, false],
  [{ labelSelector: 'tier in front' }, undefined],
  [{ name: '(a+)+b' }, false],
  [{ name: '(?i)WEB' }, true],
  [{ name: '(?=w)web' }, undefined],
])('the target %j matches: %s', (target, matches) => {
  const web = new KubeObject(field(deployment('web', {}, { labels: { tier: 'front', rank: '2' } })));
  expect(targetMatches(field(target), web)).toBe(matches);
});

test('references are read without a build', () => {
  const { repository } = contextFor({
    'broken/kustomization.yaml': 'resources: [',
    'app/kustomization.yaml': {
      Resources: ['all.yaml', REMOTE, '../../outside'],
      components: ['../component'],
      patches: [{ path: 'patch.yaml' }, inline(configMap('a'))],
      patchesStrategicMerge: ['old.yaml', inline(configMap('a')).patch],
      secretGenerator: [{ name: 'a', files: ['key=secret'] }],
    },
  });
  expect(listingsOf(repository, 'app').map(({ role, path }) => `${role} ${path}`)).toEqual([
    'resource app/all.yaml',
    'resource component',
    'patch app/old.yaml',
    'patch app/patch.yaml',
    'input app/secret',
  ]);
  expect(listingsOf(repository, 'broken')).toEqual([]);
});

const withVars = (more: object = {}, files: Files = {}) =>
  app(
    [object('v1', 'Pod', 'a', { spec: { containers: [{ args: ['$(NAME)'] }] } })],
    {
      vars: [{ name: 'NAME', objref: { apiVersion: 'v1', kind: 'Pod', name: 'a' } }],
      namePrefix: 'p-',
      ...more,
    },
    files,
  );

test('what is declined is a gap without kustomize', async () => {
  const { gaps } = await withPath([], () => build(withVars()), '');
  expect(gaps).toMatchObject([
    { reason: 'synclint does not implement the field vars', remedy: 'install kustomize or kubectl' },
  ]);
});

test.each([
  ['a repeated key in a patch', { patch: 'kind: A\nkind: B', target: {} }],
  ['a merge of a list with an item that has no name', inline(deployment('web', { containers: [{ image: 'web' }] }))],
  ['the regular expression (?=w)web', inline(deployment('web'), { name: '(?=w)web' })],
])('%s is declined', async (feature, patch) => {
  const { declined } = await buildInProcess(
    contextFor(app([deployment('web')], { patches: [patch] })),
    requestFor('app'),
  );
  expect(declined?.message).toBe(feature);
});

describeWith('kustomize', 'what is declined', () => {
  test('goes to the real kustomize, and is traced to its file', async () => {
    const { objects, inputs } = await build(withVars());
    expect(objects.map(({ value }) => value)).toEqual([
      object('v1', 'Pod', 'p-a', { spec: { containers: [{ args: ['p-a'] }] } }),
    ]);
    expect(placeOf(objects[0]?.at('metadata', 'name'))).toBe('app/all.yaml#metadata.name');
    expect(inputs).toEqual(['app/kustomization.yaml', 'app/all.yaml']);
  });

  test('fails if the real kustomize does', async () => {
    expect(await reasonOf(withVars({ resources: [] }))).toMatch(/^kustomize fails: var /);
  });

  test.each([
    ['a remote base', { resources: ['all.yaml', 'http://127.0.0.1:0/base.yaml'] }],
    ['a remote patch', { patches: [{ path: 'http://127.0.0.1:0/patch.yaml' }] }],
    ['a path out of the repository', { configMapGenerator: [{ name: 'a', files: ['a=../../outside'] }] }],
    ['a chart', { helmCharts: [{ name: 'web' }] }],
    ['a plugin', { transformers: [inline(object('example.com/v1', 'Plugin', 'a')).patch] }],
    [
      'a built-in plugin that leaves it',
      { transformers: [inline(object('builtin', 'PatchTransformer', 'a', { path: '../../outside' })).patch] },
    ],
  ])('stays a gap beside %s', async (_, more) => {
    const { gaps, failures, objects } = await build(withVars(more));
    expect([gaps.length, failures, objects]).toEqual([1, [], []]);
  });
});

describeWith('kubectl', 'what is declined', () => {
  test('goes to kubectl where there is no kustomize', async () => {
    const onlyKubectl = join(makeDirectory(new Map()), 'kubectl');
    symlinkSync(toolPath('kubectl'), onlyKubectl);
    const { objects } = await withPath([onlyKubectl], () => build(withVars()), '');
    expect(objects.map((pod) => pod.at('spec', 'containers', 0, 'args', 0).value)).toEqual(['p-a']);
  });
});

describeWith('helm', 'helmCharts', () => {
  const chart = {
    'app/charts/web/Chart.yaml': { apiVersion: 'v2', name: 'web', version: '1.0.0' },
    'app/charts/web/values.yaml': { a: 'chart', b: 'chart', c: 'chart' },
    'app/charts/web/templates/all.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n  namespace: {{ .Release.Namespace }}\ndata: {{ toJson .Values }}\n',
    'app/values.yaml': { b: 'file', c: 'file' },
  };

  test.each([
    ['override', { a: 'chart', b: 'file', c: 'inline' }],
    ['merge', { a: 'chart', b: 'file', c: 'file' }],
    ['replace', { a: 'chart', b: 'chart', c: 'inline' }],
  ])('renders a local chart with valuesMerge: %s', async (valuesMerge, data) => {
    const helmCharts = [
      { name: 'web', releaseName: 'shop', valuesFile: 'values.yaml', valuesInline: { c: 'inline' }, valuesMerge },
    ];
    const files = { ...chart, 'app/kustomization.yaml': { helmCharts, namespace: 'one', namePrefix: 'p-' } };
    const { objects, charts, inputs } = await build(files, { inflatesCharts: true });
    expect(objects.map(({ value }) => value)).toEqual([configMap('p-shop', data, { namespace: 'one' })]);
    expect(charts.map(({ directory }) => directory)).toEqual(['app/charts/web']);
    expect(inputs).toEqual(expect.arrayContaining(['app/values.yaml', 'app/charts/web/templates/all.yaml']));
  });

  test('a remote chart is a gap, which its patches join', async () => {
    const kustomization = {
      helmCharts: [{ name: 'web', repo: 'https://charts.example.com' }],
      patches: [inline(deployment('web'))],
    };
    const { objects, gaps, failures } = await build(app([configMap('a')], kustomization), { inflatesCharts: true });
    expect([objects.length, gaps.length, failures]).toEqual([1, 1, []]);
  });
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fileOf } from '../../../src/model/origin.ts';
import { showUnknowns } from '../../../src/model/unknown.ts';
import { ORIGIN } from '../../support/repository.ts';
import { lintFiles, withWorld } from '../../support/run.ts';
import { application, applicationSet, causes, configMap, source, unitsOf, yaml } from './manifests.ts';

const list = (...elements) => ({ list: { elements } });
const git = (kind, paths, more = {}) => ({
  git: {
    repoURL: ORIGIN,
    [kind]: paths.map((path) => (path[0] === '!' ? { path: path.slice(1), exclude: true } : { path })),
    ...more,
  },
});
const matrix = (...generators) => ({ matrix: { generators } });
const merge = (key, ...generators) => ({ merge: { mergeKeys: [key], generators } });
const clusters = (matchLabels, values) => ({ clusters: { selector: { matchLabels }, values } });
const secret = (name, labels, more = {}) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, labels: { 'argocd.argoproj.io/secret-type': 'cluster', ...labels } },
  stringData: { name, server: `https://${name}.example.com` },
  ...more,
});

const FILES = {
  'app/a.yaml': yaml(configMap('a')),
  'envs/Dev_1/config.json': '{"team": {"name": "a", "size": 2}}',
  'envs/prod/config.json': '[{"team": {"name": "b"}}, {"team": {"name": "c"}}]',
  'envs/prod/eu/config.json': '{"team": {"name": "d"}}',
  'envs/.hidden/notes.txt': '',
};
const SECRETS = { 'clusters.yaml': yaml(secret('eu', { env: 'prod' }), secret('Lab_1', { env: 'dev' })) };

const filesWith = (settings, files) => ({ ...FILES, ...files, 'fleet.yaml': yaml(applicationSet(settings)) });
const build = (settings, files = {}) => unitsOf(filesWith(settings, files));

/** The name of each Application, with `?` after a provisional one; or why there is none. */
async function generated(generator, name, files = {}) {
  const units = await build({ generators: [generator], name, goTemplate: /\{\{ ?(\.|index|range)/.test(name) }, files);
  return units.flatMap((unit) =>
    unit.spec.present
      ? `${showUnknowns(unit.name)}${unit.doubts.includes('sources-assumed') ? '?' : ''}`
      : causes(unit),
  );
}

describe('generators', () => {
  it.each([
    ['list', list({ a: 'x', values: { b: 'y' } }), '{{ a }}-{{values.b}}-{{c}}', ['x-y-{{c}}']],
    ['list of any values', list({ a: { b: 1 } }), '{{.a.b}}', ['1']],
    ['elementsYaml', { list: { elements: [{ a: 'x' }], elementsYaml: '- a: z' } }, '{{a}}', ['x', 'z']],
    [
      'selector',
      {
        ...list({ a: { b: 'x' } }, { a: { b: 'z' } }),
        selector: { matchExpressions: [{ key: 'a.b', operator: 'NotIn', values: ['x'] }] },
      },
      '{{.a.b}}',
      ['z'],
    ],
    [
      'directories',
      git('directories', ['envs/*']),
      '{{path}} {{path[0]}} {{path.basenameNormalized}}',
      ['envs/Dev_1 envs dev-1', 'envs/prod envs prod'],
    ],
    ['exclude', git('directories', ['!envs/D*', 'envs/*']), '{{ index .path.segments 1 }}', ['prod']],
    [
      'prefix and values',
      git('directories', ['envs/prod'], { pathParamPrefix: 'env', values: { v: '{{.env.path.basename}}' } }),
      '{{.values.v}}',
      ['prod'],
    ],
    ['files', git('files', ['envs/*/config.json']), '{{team.name}}', ['a', 'b', 'c', 'd']],
    [
      'file parameters',
      git('files', ['envs/*', '!envs/prod', '!*.txt']),
      '{{team.size}} {{path.filename}}',
      ['2 config.json'],
    ],
    [
      'matrix',
      matrix(list({ env: 'prod' }), git('directories', ['envs/{{env}}/*'])),
      '{{env}}-{{path.basename}}',
      ['prod-eu'],
    ],
    ['matrix, where the first wins', matrix(list({ a: 1 }), list({ a: 2, b: 2 })), '{{.a}}{{.b}}', ['12']],
    [
      'matrix over elementsYaml',
      matrix(list({ all: [{ a: 1 }, { a: 2 }] }), { list: { elementsYaml: '{{ toJson .all }}' } }),
      '{{.a}}',
      ['1', '2'],
    ],
    [
      'merge',
      merge('k', list({ k: 'a', v: '1' }, { k: 'b', v: '1' }), list({ k: 'b', v: '2' }, { k: 'c', v: '2' })),
      '{{k}}{{v}}',
      ['a1', 'b2'],
    ],
    [
      "a generator's template",
      {
        list: {
          elements: [{ a: 'x' }],
          template: { metadata: { name: 'own-{{a}}' }, spec: { project: '', destination: {} } },
        },
      },
      '{{a}}',
      ['own-x'],
    ],
    [
      "Argo CD's functions",
      list({ a: 'Feature/Big_new.thing' }),
      '{{ .a | normalize }} {{ .a | slugify 13 }}',
      ['feature-big-new.thing feature-big'],
    ],
  ])('%s', async (_, generator, name, expected) => expect(await generated(generator, name)).toEqual(expected));

  it('stops * at / under the new globbing', async () => {
    const params = yaml(
      configMap('argocd-cmd-params-cm', { 'applicationsetcontroller.enable.new.git.file.globbing': 'true' }),
    );
    expect(
      await generated(git('files', ['envs/*/config.json']), '{{team.name}}', { 'install/cm.yaml': params }),
    ).toEqual(['a', 'b', 'c']);
  });

  it.each([
    [list({ a: 1 }), 'a in a list element must be a string; quote it'],
    [matrix(list({ a: 'x' })), 'exactly two'],
    [matrix(list({ a: 'x' }), list({ a: 'z' })), 'give a, with different values'],
    [merge('a', list({ a: 'x' }, { a: 'x' }), list()), 'have a x'],
    [git('files', ['notes.yaml']), 'must be a mapping'],
    [
      matrix(...['a', 'b'].map((key) => list(...Array.from({ length: 101 }, (_, at) => ({ [key]: `${at}` }))))),
      'limit of 10,000',
    ],
  ])('fail: %#', async (generator, cause) => {
    expect(await generated(generator, '{{a}}', { 'notes.yaml': 'text' })).toEqual([expect.stringContaining(cause)]);
  });

  it('that fail leave the others judged', async () => {
    const units = await build({ generators: [list({ a: 1 }), list({ a: 'x' })], name: '{{a}}' });
    expect(units.map(({ label }) => label)).toEqual(['ApplicationSet argocd/fleet', 'Application argocd/x']);
  });
});

describe('clusters', () => {
  it.each([
    [
      'selected',
      clusters({ env: 'dev' }, { v: '{{metadata.labels.env}}' }),
      '{{nameNormalized}}-{{values.v}}',
      ['lab-1-dev'],
    ],
    ['all', { clusters: {} }, '{{.name}}', ['Lab_1', 'eu', 'in-cluster?']],
    ['an absent label', clusters({ env: 'prod' }), '{{ index .metadata.labels "tier" }}x', ['x']],
    [
      'as one list',
      { clusters: { ...clusters({ env: 'prod' }).clusters, flatList: true } },
      '{{ range .clusters }}{{ .name }}{{ end }}',
      ['eu'],
    ],
    ['none in view', clusters({ env: 'qa' }, { v: 'x' }), '{{values.v}}-{{name}}', ['x-{{name}}?']],
    [
      'merged over a placeholder',
      merge('name', clusters({ env: 'qa' }, { v: 'x' }), list({ name: 'a', 'values.v': 'z' })),
      '{{name}}-{{values.v}}',
      ['{{name}}-x?', 'a-z?'],
    ],
    [
      'a placeholder in a pattern',
      matrix(clusters({ env: 'qa' }), git('directories', ['envs/{{name}}/*'])),
      '{{path}}',
      ['envs/prod/eu?'],
    ],
  ])('%s', async (_, generator, name, expected) => expect(await generated(generator, name, SECRETS)).toEqual(expected));

  it('are read from base64, but not from an encrypted Secret', async () => {
    const data = { name: btoa('eu'), server: btoa('https://eu.example.com') };
    const files = {
      'clusters.yaml': yaml(
        secret('a', { env: 'prod' }, { stringData: null, data }),
        secret('b', { env: 'prod' }, { sops: {} }),
      ),
    };
    expect(await generated(clusters({ env: 'prod' }), '{{name}}', files)).toEqual(['eu', '{{name}}?']);
  });
});

describe('gaps', () => {
  const reasons = (settings) =>
    withWorld(filesWith(settings, {}), (world) =>
      [...world.gaps, ...world.units('argo').flatMap(({ gaps }) => gaps)].map(({ reason }) => reason),
    );

  it.each([
    [{ generators: [{ pullRequest: { github: {} } }], name: '{{branch}}' }, 'pullRequest generator'],
    [
      { generators: [git('directories', ['far/*'], { repoURL: 'https://example.com/other' })], name: '{{path}}' },
      'far/* is in',
    ],
    [{ generators: [list({ a: 'x' })], name: '{{ randAlpha 3 }}', goTemplate: true }, 'function randAlpha'],
    [
      { generators: [list({ a: 'x' })], name: '{{ range 9999999 }}{{ end }}', goTemplate: true },
      'limit of 3,000,000 steps',
    ],
  ])('%#', async (settings, reason) => expect(await reasons(settings)).toEqual([expect.stringContaining(reason)]));
});

describe('a set without generators', () => {
  const set = yaml(applicationSet({ name: 'shop' }));

  it('fails where an Application applies it', async () => {
    const root = yaml(application({ source: source({ path: 'sets' }) }, 'root'));
    const units = await unitsOf({ 'root.yaml': root, 'sets/fleet.yaml': set });
    expect(units.flatMap(causes)).toEqual(['the ApplicationSet has no generators']);
  });

  it('is a gap where nothing does', async () => {
    const { findings, gaps } = await lintFiles({ 'fleet.yaml': set });
    expect(findings).toEqual([]);
    expect(gaps).toMatchObject([{ reason: 'the ApplicationSet has no generators' }]);
  });
});

describe('a generated Application', () => {
  it('has its fields in the template, and names its file', async () => {
    const [unit] = await build({ generators: [git('files', ['envs/Dev_1/*'])], name: '{{team.name}}' });
    expect(unit.declaredAt).toMatchObject({ file: 'fleet.yaml', path: ['spec', 'template', 'metadata', 'name'] });
    expect(unit.declaration.namespace).toBe('argocd');
    expect(unit.generation.elements.map(({ at }) => fileOf(at))).toEqual(['envs/Dev_1/config.json']);
    expect(unit.inputs).toContain('envs/Dev_1/config.json');
  });

  it('is the parent of the Applications that it renders', async () => {
    const settings = {
      generators: [git('directories', ['teams/*'])],
      name: '{{path.basename}}',
      spec: { source: source({ path: '{{path}}' }) },
    };
    const units = await build(settings, {
      'teams/a/shop.yaml': yaml(application({ source: source({ path: 'app' }) })),
    });
    expect(units.map(({ name, parent }) => [name, parent?.name])).toEqual([
      ['a', undefined],
      ['shop', 'a'],
    ]);
  });

  const patching = (templatePatch, generator = list({ heal: true })) => ({
    generators: [generator],
    name: 'shop',
    goTemplate: true,
    spec: { syncPolicy: { syncOptions: ['PruneLast=true'] } },
    templatePatch,
  });

  it('takes templatePatch, which replaces lists and cannot change the project', async () => {
    const [unit] = await build(
      patching(
        'spec:\n  project: other\n  syncPolicy:\n    automated: {selfHeal: {{ .heal }}}\n    syncOptions: [Validate=false]\n',
      ),
    );
    expect(unit).toMatchObject({
      project: 'default',
      automated: { selfHeal: true },
      syncOptions: [{ value: 'Validate=false' }],
    });
  });

  it('is reported at the line of templatePatch', async () => {
    const patch =
      '{{ if not .heal }}\nspec:\n  source:\n    path: app\n{{ else }}\nspec:\n  source:\n    path: gone/{{ .heal }}\n{{ end }}\n';
    const { findings } = await lintFiles(filesWith(patching(patch), {}));
    expect(findings.map(({ rule, sourceLine }) => [rule, sourceLine.trim()])).toEqual([
      ['argo/source-missing', 'path: gone/{{ .heal }}'],
    ]);
  });

  it('is provisional when unknown values decide the patch', async () => {
    const [unit] = await build(patching('{{ if .heal }}spec: {}{{ end }}', { scmProvider: {} }));
    expect(unit).toMatchObject({
      doubts: ['sources-assumed', 'declaration-assumed'],
      failures: [],
      gaps: [{ reason: expect.stringContaining('templatePatch') }],
    });
  });
});

it('survives any shape of generator and template', async () => {
  const keys =
    'list elements elementsYaml git files directories path clusters selector matchLabels values matrix merge mergeKeys generators template spec source sources helm valueFiles kustomize images';
  const leaf = fc.constantFrom(null, true, 1, '', '*', '..', '{{a}}', '{{.a}}', '{{', '__proto__');
  const { shape } = fc.letrec((tie) => ({
    shape: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie('shape'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...keys.split(' ')), tie('shape'), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));
  const sets = fc
    .sample(fc.tuple(shape, shape, shape, fc.boolean()), { seed: 1, numRuns: 200 })
    .map(([a, b, c, goTemplate], at) => ({
      ...applicationSet({
        generators: [a, list({ a: 'x' }), matrix(list({ a: 'x' }), b)],
        name: '{{a}}',
        goTemplate: goTemplate && at % 4 === 0,
        spec: { source: source({ path: 'app', helm: c }) },
      }),
      metadata: { name: `set-${at}` },
    }));
  const result = await lintFiles({ ...FILES, 'sets.yaml': yaml(...JSON.parse(JSON.stringify(sets))) });
  expect(result.internalErrors).toEqual([]);
  expect(result.summary.units).toBeGreaterThanOrEqual(200);
});

import { expect, test } from 'vitest';
import { describeWith } from '../../support/tools.ts';
import { app, compare, configMap, deployment, type Files, inline, object } from './support.ts';

const yaml = (kind: string, rest: string) => `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: a\n${rest}\n`;
const web = deployment('web', {
  containers: [{ name: 'web', image: 'web:1', envFrom: [{ configMapRef: { name: 'a' } }] }],
});
const builtIn = (kind: string, rest: object, metadata = {}) =>
  object('builtin', kind, kind.toLowerCase(), rest, metadata);
const operations = (...list: object[]) => ({ patches: [inline(list, { kind: 'ConfigMap' })] });
const overlay = (base: object, top: object, documents: unknown[] = [web]): Files => ({
  'base/kustomization.yaml': { resources: ['all.yaml'], ...base },
  'base/all.yaml': { documents },
  'app/kustomization.yaml': { resources: ['../base'], ...top },
});
const replacing = (source: object, ...targets: object[]) =>
  app([web, configMap('a', { n: '3', url: 'db:5432' })], {
    replacements: [
      {
        source: { kind: 'ConfigMap', ...source },
        targets: targets.map((target) => ({ select: { name: 'web' }, ...target })),
      },
    ],
  });
const CONTAINERS = 'spec.template.spec.containers';

const EQUAL: Record<string, Files> = {
  scalars: app([yaml('ConfigMap', 'x: [yes, 0644, 1_000, 2024-01-02, 0x1F, 1e3, "1:30"]')]),
  'annotations become their text': app([
    yaml('ConfigMap', '  annotations: {a: 1.10, b: True, c: null, d: , e: 2024-01-02, f: 010}'),
  ]),
  'empty annotations': app([yaml('ConfigMap', '  annotations: {}\n  labels: {}')]),
  'anchors and merge keys': app([yaml('ConfigMap', '  labels: &l {a: b}\ndata:\n  <<: *l\n  c: d')], {
    commonLabels: { e: 'f' },
  }),
  'lists and empty documents': app([
    '# nothing',
    '{}',
    JSON.stringify({ kind: 'List', items: [configMap('a')] }),
    'kind: List\nitems:',
  ]),
  'local configuration': app(
    ['true', 'false'].map((value) =>
      configMap(`is-${value}`, {}, { annotations: { 'config.kubernetes.io/local-config': value } }),
    ),
  ),
  'field names in any case': app([web], { NAMESPACE: 'one', Images: [{ NAME: 'web', newtag: '2' }] }),
  'deprecated fields': {
    ...overlay({}, {}),
    'app/kustomization.yaml': { bases: ['../base'], imageTags: [{ name: 'web', newTag: '2' }] },
  },
  'an empty item in a list': app([deployment('web', { containers: [null] })], {
    images: [{ name: 'web', newTag: '2' }],
  }),
  'quoted numbers as keys': app([yaml('ConfigMap', 'data:\n  "9000": |\n    1: a')]),
  'numbers as keys in a JSON patch': {
    ...app([configMap('a'), configMap('b')]),
    'app/kustomization.yaml':
      'resources: [all.yaml]\npatches: [{target: {name: a}, patch: "- {op: add, path: /x, value: {2: b}}"}]',
  },
  'an empty JSON patch': app([web], { patches: [{ patch: '[]' }] }),
  'an anchor whose node is patched': app([yaml('ConfigMap', 'x: &a {b: c}\ny: *a')], {
    patches: [{ patch: yaml('ConfigMap', 'x: {b: d}') }],
  }),
  'no resources': { 'app/kustomization.yaml': { resources: [] } },
  'a block scalar at the end of a file': app([
    'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: |\n    text',
  ]),
  'a block scalar at the end of an inline patch': app([configMap('a')], {
    patches: [{ patch: yaml('ConfigMap', 'data:\n  a: |\n    text') }],
  }),

  'a patch drops blank nulls and keeps others': app([yaml('ConfigMap', 'data:\n  a:\n  b: null\n  c: ~')], {
    patches: [inline(configMap('a', { d: 'e' }))],
  }),
  'a patched scalar keeps its quotes': app([yaml('Pod', 'spec: {a: "x", b: x, c: "1", d: 1}')], {
    patches: [inline(object('v1', 'Pod', 'a', { spec: { a: 2, b: 2, c: true, d: '2' } }))],
  }),
  'null in the labels of a patch with a target': app(
    [configMap('a', {}, { labels: { a: 'b' }, annotations: { a: 'b' } })],
    {
      patches: [inline(configMap('any', {}, { labels: { a: null, b: 1 }, annotations: { a: null } }), { name: 'a' })],
    },
  ),
  'null in the labels of a patch without one': app(
    [configMap('a', {}, { labels: { a: 'b' }, annotations: { a: 'b' } })],
    {
      patches: [inline(configMap('a', {}, { labels: { a: null }, annotations: null }))],
    },
  ),
  'repeated keys in a merged list': app(
    [deployment('web', { containers: [{ name: 'web', env: ['1', '2'].map((value) => ({ name: 'A', value })) }] })],
    {
      patches: [inline(deployment('web', { hostname: 'h' }))],
    },
  ),
  ...Object.fromEntries(
    ['replace', 'delete', 'merge'].map(($patch) => [
      `$patch: ${$patch} on a list`,
      app([web], { patches: [inline(deployment('web', { containers: [{ name: 'other' }, { $patch }] }))] }),
    ]),
  ),
  'a patch deletes an object': app([web, configMap('a')], {
    patches: [inline({ ...configMap('a'), $patch: 'delete' })],
  }),
  'a patch changes name and kind': app([web, configMap('a')], {
    patches: [
      {
        ...inline(object('v1', 'Secret', 'b'), { name: 'a' }),
        options: { allowNameChange: true, allowKindChange: true },
      },
    ],
  }),
  'a patch finds an object by its old name': overlay(
    { namePrefix: 'p-', namespace: 'one' },
    { patches: [inline(deployment('web', { hostname: 'h' }))] },
  ),
  'a newer version has no merge keys': app(
    [object('autoscaling/v2', 'HorizontalPodAutoscaler', 'a', {}, { finalizers: ['a'] })],
    {
      patches: [inline(object('autoscaling/v2', 'HorizontalPodAutoscaler', 'a', {}, { finalizers: ['b'] }))],
    },
  ),
  'old patch fields': app(
    [web, configMap('a')],
    {
      namePrefix: 'p-',
      patchesStrategicMerge: ['merge.yaml', inline(configMap('a', { c: 'd' })).patch],
      patchesJson6902: [{ path: 'json.yaml', target: { name: 'p-a' } }],
    },
    {
      'app/merge.yaml': deployment('web', { hostname: 'h' }),
      'app/json.yaml': '[{"op": "add", "path": "/metadata/annotations/a", "value": "b"}]',
    },
  ),
  'a JSON patch reads YAML 1.1': app([configMap('a')], {
    patches: [{ patch: '- {op: add, path: /x, value: [yes, 2024-01-02]}', target: { name: 'a' } }],
  }),
  'a JSON patch renames': app([web, configMap('a')], operations({ op: 'replace', path: '/metadata/name', value: 'b' })),
  'a JSON pointer without its first slash': app(
    [configMap('a')],
    operations({ op: 'add', path: 'data/x', value: 'y' }),
  ),
  'an empty patch file': app([web], { patches: [{ path: 'patch.yaml' }] }, { 'app/patch.yaml': '# nothing\n' }),
  'a target that matches nothing': app([web], operations({ op: 'remove', path: '/nothing' })),

  'a namespace on every scope': app(
    [
      object('v1', 'Namespace', 'old'),
      object('example.com/v1', 'ClusterThing', 'a'),
      object('apiregistration.k8s.io/v1', 'APIService', 'a'),
      object('admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicy', 'a'),
      object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'a', {
        webhooks: [{ clientConfig: { service: { name: 'a', namespace: 'default' } } }],
      }),
      object('v1', 'Service', 'a'),
    ],
    { namespace: 'one', namePrefix: 'p-' },
  ),
  'labels with fields': app([web], { labels: [{ pairs: { a: 'b' }, fields: [{ path: 'spec/extra', create: true }] }] }),
  'replicas and a tag suffix': app([web], {
    replicas: [{ name: 'web', count: 3 }],
    images: [{ name: 'web', tagSuffix: '-debug' }],
  }),

  generators: app(
    [web],
    {
      generatorOptions: { labels: { a: 'b' }, immutable: true },
      configMapGenerator: [
        { name: 'a', envs: ['a.env'], files: ['text', 'key=bytes'], literals: ["q='é\u2028'"] },
        { name: 'empty' },
      ],
      secretGenerator: [{ name: 'a', type: 'kubernetes.io/tls', env: 'a.env', files: ['bytes'] }],
    },
    {
      'app/a.env': '\uFEFF# comment\r\n  A=1=2\r\nB\n\nC="x" ',
      'app/text': '\uFEFFline\r\n',
      'app/bytes': Buffer.alloc(90, 0xff),
    },
  ),
  ...Object.fromEntries(
    ['merge', 'replace'].flatMap((behavior) => [
      [
        `behavior: ${behavior}`,
        overlay(
          {
            namePrefix: 'p-',
            configMapGenerator: [{ name: 'a', literals: ['a=1', 'b=1'], options: { labels: { a: 'b' } } }],
          },
          { configMapGenerator: [{ name: 'a', behavior, literals: ['b=2'] }] },
        ),
      ],
      [
        `behavior: ${behavior} on a written object`,
        overlay({}, { configMapGenerator: [{ name: 'a', behavior, literals: ['b=2'] }] }, [
          web,
          configMap('a', { n: 1 }),
        ]),
      ],
    ]),
  ),
  'a name reference in a custom kind': app(
    [object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'a', { spec: { valuesFrom: [{ name: 'a' }] } })],
    {
      configMapGenerator: [{ name: 'a', literals: ['a=1'] }],
      configurations: ['config.yaml'],
    },
    {
      'app/config.yaml': {
        nameReference: [
          { kind: 'ConfigMap', version: 'v1', fieldSpecs: [{ kind: 'HelmRelease', path: 'spec/valuesFrom/name' }] },
        ],
      },
    },
  ),
  'an overlay inherits configurations': {
    ...overlay(
      { configurations: ['config.yaml'] },
      { namespace: 'one', namePrefix: 'p-', images: [{ name: 'web', newTag: '2' }] },
      [web, object('a.io/v1', 'A', 'a', { spec: { image: 'web' } })],
    ),
    'base/config.yaml': {
      namespace: [{ kind: 'A', path: 'spec/ref/namespace', create: true }],
      images: [{ kind: 'A', path: 'spec/image' }],
      namePrefix: [{ kind: 'A', path: 'metadata/name' }],
    },
  },

  'a replacement keeps the type of its target': replacing(
    { fieldPath: 'data.n' },
    { fieldPaths: [`${CONTAINERS}.[name=web].image`] },
    {
      fieldPaths: ['spec.replicas', `${CONTAINERS}.*.env.[name=N].value`, 'metadata.annotations.[a.b/c]'],
      options: { create: true },
    },
  ),
  'a replacement of parts': replacing(
    { fieldPath: 'data.url', options: { delimiter: ':', index: 1 } },
    ...[1, -1, 9].map((index) => ({ fieldPaths: [`${CONTAINERS}.0.image`], options: { delimiter: ':', index } })),
  ),
  'a replacement of a mapping': replacing(
    { fieldPath: 'data' },
    { fieldPaths: ['spec.template'] },
    { reject: [{ kind: 'Deployment' }] },
  ),
  'replacements in a file': app(
    [web, configMap('a')],
    { replacements: [{ path: 'r.yaml' }] },
    {
      'app/r.yaml': [{ source: { kind: 'ConfigMap' }, targets: [{ select: { kind: 'Deploy.*' } }] }],
    },
  ),
  'built-in plugins': app(
    [web, configMap('b', {}, { namespace: 'own' })],
    { generators: ['generator.yaml'], transformers: ['transformers.yaml'] },
    {
      'app/generator.yaml': builtIn('ConfigMapGenerator', { literals: ['a=1'] }),
      'app/transformers.yaml': {
        documents: [
          builtIn('NamespaceTransformer', { unsetOnly: true }, { namespace: 'one' }),
          builtIn('LabelTransformer', { labels: { a: 'b' }, fieldSpecs: [{ path: 'metadata/labels', create: true }] }),
          builtIn('AnnotationsTransformer', {
            annotations: { a: 'b' },
            fieldSpecs: [{ path: 'metadata/annotations', create: true }],
          }),
          builtIn('PrefixSuffixTransformer', { prefix: 'p-', suffix: '-s', fieldSpecs: [{ path: 'metadata/name' }] }),
          builtIn('ImageTagTransformer', { imageTag: { name: 'web', newTag: '2' } }),
          builtIn('ReplicaCountTransformer', {
            replica: { name: 'web', count: 2 },
            fieldSpecs: [{ kind: 'Deployment', path: 'spec/replicas', create: true }],
          }),
          builtIn('PatchTransformer', inline(deployment('web', { hostname: 'h' }))),
        ],
      },
    },
  ),
};

/** Each with a part of synclint's reason. */
const REFUSED: [string, Files][] = [
  ['kustomize knows no field resorces; did you mean resources?', app([web], { resorces: [] })],
  ['newTag must be a string, but YAML reads this as a number', app([web], { images: [{ name: 'web', newTag: 1.2 }] })],
  ['resources must be a list', app([web], { resources: 'all.yaml' })],
  ['kustomize refuses an empty kustomization', { 'app/kustomization.yaml': 'kind: Kustomization\nresources:\n' }],
  ['the apiVersion of this file must be', app([web], { apiVersion: 'kustomize.toolkit.fluxcd.io/v1' })],
  ['a directory may have only one kustomization', app([web], {}, { 'app/kustomization.yml': { resources: [] } })],
  ['all.yml does not exist; did you mean all.yaml?', app([web], { resources: ['all.yml'] })],
  ['this entry is empty', app([web], { resources: [null] })],
  ['the directory app/sub has no kustomization.yaml', app([web], { resources: ['sub'] }, { 'app/sub/a.yaml': web })],
  ['this is a cycle: app → base → app', overlay({ resources: ['../app'] }, {})],
  [
    'kustomize takes it for a cycle',
    { 'app/kustomization.yaml': { resources: ['..'] }, 'kustomization.yaml': { resources: [] } },
  ],
  ['../base is a Component', overlay({ kind: 'Component' }, {})],
  ['../base is not of kind Component', overlay({}, { resources: [], components: ['../base'] })],
  ['Deployment web is in the build twice', app([web, web])],
  [
    'two objects become ConfigMap one/a',
    app([configMap('a'), configMap('a', {}, { namespace: 'two' })], { namespace: 'one' }),
  ],
  ['this document has no kind', app(['replicaCount: 1'])],
  ['this document is a list', app(['- a'])],
  [
    'this Job has only a generateName',
    app([{ apiVersion: 'batch/v1', kind: 'Job', metadata: { generateName: 'a-' } }]),
  ],
  ['kustomize fails on the key 9000', app([yaml('ConfigMap', 'data: {9000: a}')])],
  [
    'kustomize fails on the key true',
    app([configMap('a')], { patches: [{ patch: yaml('ConfigMap', 'data:\n  true: a') }] }),
  ],
  ['finds a string on the way', app([deployment('web', { containers: [{ env: '${ENV}' }] })])],
  ['this ConfigMap has no metadata.name', app([web], { patches: [inline({ kind: 'ConfigMap' }, {})] })],
  ['duplicated mapping key', app([yaml('ConfigMap', 'data: {a: b, a: c}')])],
  [
    'the patch is for ConfigMap a, which is not in the build; the one that is there has namespace one',
    app([configMap('a', {}, { namespace: 'one' })], { patches: [inline(configMap('a'))] }),
  ],
  [
    'the patch has a list where the object has a mapping',
    app([configMap('a')], { patches: [inline(configMap('a', ['b']))] }),
  ],
  [
    'a patch with a target must hold only one',
    app(
      [web],
      { patches: [{ path: 'all.yaml', target: {} }] },
      { 'app/all.yaml': { documents: [web, configMap('a')] } },
    ),
  ],
  ['a patch needs either path or patch', app([web], { patches: [{ target: { name: 'web' } }] })],
  ['a JSON patch needs a target', app([web], { patches: [inline([{ op: 'remove', path: '/spec' }])] })],
  [
    'a patch that starts with [ must be strict JSON',
    app([web], { patches: [{ patch: '[{op: remove, path: /spec}]', target: {} }] }),
  ],
  [
    'cannot add /spec/a in ConfigMap a: there is no /spec',
    app([configMap('a')], operations({ op: 'add', path: '/spec/a', value: 1 })),
  ],
  [
    'cannot remove /data/b in ConfigMap a: it is not there',
    app([configMap('a')], operations({ op: 'remove', path: '/data/b' })),
  ],
  ['* is not a regular expression', app([web], { patches: [inline(web, { name: '*' })] })],
  ['"a=b/c" is not valid in a selector', app([web], { patches: [inline(web, { annotationSelector: 'a=b/c' })] })],
  ['replicas names api', app([web], { replicas: [{ name: 'api', count: 1 }] })],
  ['a literal must be key=value', app([web], { configMapGenerator: [{ name: 'a', literals: ['a'] }] })],
  [
    'the generator of a repeats the key a',
    app([web], { configMapGenerator: [{ name: 'a', literals: ['a=1', 'a=2'] }] }),
  ],
  ['ConfigMap a is already in the build', app([configMap('a')], { configMapGenerator: [{ name: 'a' }] })],
  [
    'there is no ConfigMap a in the build to merge',
    app([web], { configMapGenerator: [{ name: 'a', behavior: 'merge' }] }),
  ],
  ['ConfigMap a has no data.missing', replacing({ fieldPath: 'data.missing' }, {})],
  ['Deployment web has no spec.missing to replace', replacing({}, { fieldPaths: ['spec.missing'] })],
  ['kustomize is run here without --enable-helm', app([web], { helmCharts: [{ name: 'local' }] })],
];

describeWith('kustomize', 'the in-process build', () => {
  test.each(Object.entries(EQUAL))('gives the same objects: %s', async (_, files) => {
    expect(await compare(files)).toEqual({ verdict: 'equal' });
  });

  test.each(REFUSED)('fails as kustomize does: %s', async (reason, files) => {
    expect(await compare(files)).toEqual({ verdict: 'both fail', detail: expect.stringContaining(reason) });
  });
});

/** Awkward Applications with their files, made at random. They know nothing of what synclint does with them. */
import fc from 'fast-check';
import { dump } from 'js-yaml';

export interface Sample {
  readonly name: string;
  /** `source` or `sources`, without `repoURL`. */
  readonly spec: { source?: object; sources?: object[] };
  /** By their paths below a directory that has the sample's name. An object is written as YAML. */
  readonly files: Record<string, string | object>;
  /** Symbolic links, each with its target. */
  readonly links: Record<string, string>;
}

class Chance {
  readonly #numbers: Iterator<number>;

  constructor(seed: number) {
    this.#numbers = fc.sample(fc.noBias(fc.infiniteStream(fc.noBias(fc.nat()))), { seed, numRuns: 1 })[0];
  }

  pick(choices) {
    return choices[this.#numbers.next().value % choices.length];
  }

  /** True once in `times`. */
  once(times: number): boolean {
    return this.#numbers.next().value % times === 0;
  }

  /** Up to `most` of the choices, in any order, and maybe one twice. */
  some(choices, most: number) {
    return Array.from({ length: 1 + (this.#numbers.next().value % most) }, () => this.pick(choices));
  }

  /** Each entry is kept once in `times`. */
  part(entries: object, times: number) {
    return Object.fromEntries(Object.entries(entries).filter(() => this.once(times)));
  }

  /** One of `usual`, and now and then one of `slips`, which mostly end the build. */
  mostly(usual, slips) {
    return this.pick(this.once(10) ? slips : usual);
  }
}

const configMap = (name: string, data = {}, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});

const under = (directory: string, files: object) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${directory}/${path}`, content]));

const GLOBS =
  `*.yaml *.{yml,json} {a.yaml,sub/*} sub/* sub/** sub/**/c.yaml sub/*/c.yaml sub/**/*.yaml **/c.yaml **.yml ?.yaml
  [^a].yaml [!a].yaml [a-c].* [ab].y*ml */* {sub/**/c.yaml,a.yaml} {*.yaml,*.yml} ./a.yaml a.yaml sub sub/ {a,b a*a.yaml
  {sub/*/c.yaml,sub/*/d.yaml} * [a`.split(/\s+/);

function directory(chance: Chance) {
  const names = [
    'a.yaml',
    'b.yml',
    'c.yaml',
    'e.txt',
    '.f.yaml',
    'G.YAML',
    'sub/c.yaml',
    'sub/d.yml',
    'sub/deep/c.yaml',
  ];
  const plain = names.map((file, index) => [file, configMap(`plain-${index}`)]);
  const harmless = {
    'h.json': JSON.stringify(configMap('json')),
    'values.yaml': 'replicas: 2\n',
    'broken.yaml': 'a: [\n',
    'empty.yaml': '---\n# nothing\n---\n',
    'list.yaml': { apiVersion: 'v1', kind: 'List', items: [configMap('item-1'), configMap('item-2')] },
    'no-items.yaml': { apiVersion: 'v1', kind: 'ConfigMapList', items: null },
    'skipped.yaml': `# +argocd:skip-file-rendering\n${dump(configMap('skipped'))}`,
    'sub.yaml': configMap('plain-6', { wins: 'maybe' }),
    'z.yaml': configMap('plain-0', { wins: 'last' }, chance.pick([{}, { namespace: 'shop' }, { namespace: 'other' }])),
    'playbook.yaml': '- hosts: all\n',
    'role.yaml': {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: { name: 'r', namespace: 'x' },
    },
  };
  const slips = [
    { 'no-version.yaml': { kind: 'ConfigMap', metadata: { name: 'no-version' } } },
    { 'sub/no-kind.yaml': `${dump(configMap('first'))}---\nreplicas: 2\n` },
    { 'package.json': '{"name": "shop"}' },
    { 'empty.json': '' },
    { 'two.json': `${JSON.stringify(configMap('one'))}\n${JSON.stringify(configMap('two'))}` },
    { 'array.json': JSON.stringify([configMap('one')]) },
    { 'yaml.json': dump(configMap('yaml')) },
    { 'torn.yaml': `${dump(configMap('torn'))}a: [\n` },
    { 'torn-later.yaml': 'kind: ConfigMap\napiVersion: v1\n---\na: [\n' },
    { 'number.yaml': configMap('number', {}, { annotations: { port: chance.pick([80, true, null]) } }) },
    { 'HelmChart.yaml': configMap('chart') },
  ];
  const options = {
    recurse: !chance.once(4),
    ...chance.part({ include: chance.pick(GLOBS), exclude: chance.pick(GLOBS) }, 2),
  };
  const files = {
    ...Object.fromEntries(plain),
    ...chance.part(harmless, 4),
    ...(chance.once(4) && chance.pick(slips)),
  };
  return {
    block: chance.once(5) ? {} : { directory: options },
    files: { ...under('app', files), 'shared/s.yaml': configMap('shared') },
    links: chance.part(
      { 'app/linked': '../shared', 'app/linked.yaml': '../shared/s.yaml', 'app/dead.yaml': 'gone' },
      4,
    ),
  };
}

const DEPLOYMENT = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web' },
  spec: {
    selector: { matchLabels: { app: 'web' } },
    template: {
      metadata: { labels: { app: 'web' } },
      spec: {
        containers: ['web:1', 'proxy', 'registry:5000/tool:2'].map((image, index) => ({ name: `c${index}`, image })),
      },
    },
  },
};
const DIGEST = `sha256:${'a'.repeat(64)}`;
const IMAGES = `web:2 web=shop web=shop:3 web=*:4 web=shop:* proxy@${DIGEST} proxy=web:5 web=proxy registry:5000/tool:3
  web:$ARGOCD_APP_NAME absent:1 web:1.20 web=shop:6@${DIGEST}`.split(/\s+/);

function kustomize(chance: Chance) {
  const pairs = () => ({
    [chance.pick(['team', 'tier'])]: chance.pick(['a', '$ARGOCD_APP_NAME', '"quoted"', '1', '']),
  });
  const patch = (value: string) => ({
    target: { kind: 'Deployment' },
    patch: dump([{ op: 'add', path: '/spec/template/spec/hostname', value }]),
  });
  const own = {
    namePrefix: 'own-',
    namespace: 'own',
    commonLabels: { team: 'own' },
    commonAnnotations: { team: 'own' },
    labels: chance
      .some([{}, { includeTemplates: true }, { includeSelectors: true }], 2)
      .map((how) => ({ pairs: { tier: 'own' }, ...how })),
    images: chance.some(
      [
        { name: 'web', newTag: '7' },
        { name: 'web', newName: 'proxy' },
        { name: 'proxy', newTag: '8' },
      ],
      3,
    ),
    replicas: [{ name: 'web', count: 2 }],
    patches: chance.pick([[patch('own')], [], null]),
    components: ['../extra'],
    configMapGenerator: [{ name: 'settings', literals: ['a=b'] }],
  };
  const slips = [
    { patchs: [] },
    { images: [{ name: 'web', newTag: 1.2 }] },
    { patches: ['web.yaml'] },
    { resources: ['web.yaml', '../outside.yaml'] },
    { resources: ['web.yaml', 'linked.yaml'] },
    { configMapGenerator: [{ name: 'outer', files: ['../outside.yaml'] }] },
  ];
  const edits = {
    namePrefix: 'pre-',
    nameSuffix: '-post',
    namespace: 'edited',
    images: chance.some(IMAGES, 3).map((image) => chance.mostly([image], ['web'])),
    replicas: [{ name: chance.mostly(['web'], ['absent']), count: chance.mostly([0, 3, '4'], ['many']) }],
    commonAnnotations: pairs(),
    patches: [patch('edited')],
    components: chance.some(['../extra', '../extra', '../extra/', '../absent'], 2),
  };
  const flags = {
    forceCommonLabels: true,
    forceCommonAnnotations: true,
    commonAnnotationsEnvsubst: true,
    ignoreMissingComponents: true,
  };
  const labels = chance.mostly(
    [{}, { labelWithoutSelector: true }, { labelWithoutSelector: true, labelIncludeTemplates: true }],
    [{ labelIncludeTemplates: true }],
  );
  const block = {
    ...chance.part(edits, 3),
    ...chance.part(flags, 2),
    ...labels,
    ...chance.part({ commonLabels: pairs() }, 2),
  };
  const kustomization = { resources: ['web.yaml'], ...chance.part(own, 3), ...chance.mostly([{}], slips) };
  return {
    block: chance.once(8) ? {} : { kustomize: block },
    files: {
      [`app/${chance.pick(['kustomization.yaml', 'kustomization.yml', 'Kustomization'])}`]: kustomization,
      'app/web.yaml': DEPLOYMENT,
      'outside.yaml': configMap('outside'),
      'extra/kustomization.yaml': {
        apiVersion: 'kustomize.config.k8s.io/v1alpha1',
        kind: 'Component',
        commonAnnotations: { extra: 'yes' },
      },
    },
    links: { 'app/linked.yaml': '../outside.yaml' },
  };
}

const TEMPLATE = `apiVersion: v1
kind: ConfigMap
metadata: {name: values}
data:
  release: {{ .Release.Name }} in {{ .Release.Namespace }}
  values: {{ toJson .Values | quote }}
  type: {{ kindOf .Values.a }}
`;
const VALUE_FILES = ['one.yaml', 'env/z.yaml', 'env/a.yaml', 'env/prod/b.yaml', 'env/prod/deep/a.yaml', 'env/prod.yml'];
const VALUE_GLOBS = [
  'env/*.yaml',
  'env/**/*.yaml',
  'env/*/*.yaml',
  '**/a.yaml',
  'env/{z,a}.y*',
  'env/[a-m].yaml',
  './env/../one.yaml',
];
const PARAMETERS = [
  '1',
  'true',
  'null',
  '',
  'x,y',
  'x\\,y',
  '{x,y}',
  '$ARGOCD_APP_NAME',
  '$$HOME',
  '${UNSET}x',
  '007',
  '1.50',
  'x=y',
];

function helm(chance: Chance, name: string, refs: string[]) {
  const starts = ['', '', `/${name}/app/`, '../app/', ...refs.flatMap((ref) => Array(3).fill(`$${ref}/${name}/app/`))];
  const path = (usual: string[]) =>
    chance.mostly(
      [chance.pick(starts) + chance.pick(usual)],
      ['', 'absent.yaml', 'env', 'env/*', 'none/*.yaml', '$ARGOCD_APP_NAME.yaml', `$other/${name}/app/one.yaml`],
    );
  const values = (from: string) => ({
    a: from,
    ...chance.part({ b: chance.pick([null, from, { from }]), nested: { [from]: 1 } }, 2),
  });
  // Argo CD passes parameters in no fixed order, so no two may lead into one another.
  const parameter = (key: string) => ({
    name: key,
    value: chance.pick(PARAMETERS),
    ...chance.part({ forceString: true }, 3),
  });
  const options = {
    releaseName: chance.mostly(['shop', '{{ "SHOP" | lower }}', 'a.b'], ['Shop', '{{ name }}', '{{ .Release.Name }}']),
    namespace: 'elsewhere',
    values: chance.mostly([dump(values('text')), '# none\n'], ['- a\n', 'a: [\n']),
    valuesObject: chance.pick([values('object'), {}]),
    parameters: chance.some(['a', 'a', 'nested.key', 'list[1]', 'dotted\\.key'], 3).map(parameter),
    fileParameters: [{ name: chance.pick(['a', 'file']), path: path(VALUE_FILES) }],
    ...{ ignoreMissingValueFiles: true, skipCrds: true, skipTests: true },
  };
  const valueFiles = chance.some([VALUE_FILES, VALUE_GLOBS], 3).map(path);
  const hook = (key: string, events: string) => configMap(key, {}, { annotations: { 'helm.sh/hook': events } });
  const dependency = { name: 'part', version: '1.0.0', repository: 'file://../part' };
  const slips = [
    { 'templates/stray.yaml': chance.pick(['data: {a: b}\n', '{}\n', 'kind: ConfigMap\nmetadata: {name: x}\n']) },
    { 'Chart.lock': { dependencies: [dependency], digest: DIGEST, generated: '2026-01-01T00:00:00Z' } },
  ];
  const chart = {
    'Chart.yaml': {
      apiVersion: 'v2',
      name: 'shop',
      version: '1.0.0',
      ...chance.part({ dependencies: [dependency] }, 3),
    },
    'values.yaml': { a: 'default', b: 'default', nested: { kept: true } },
    'templates/values.yaml': TEMPLATE,
    ...Object.fromEntries([...VALUE_FILES, `${name}.yaml`].map((file) => [file, values(file)])),
    ...chance.part({ 'crds/crd.yaml': configMap('among-crds'), 'templates/test.yaml': hook('test', 'test') }, 2),
    ...(chance.once(5) && chance.pick(slips)),
  };
  const part = {
    'Chart.yaml': { apiVersion: 'v2', name: 'part', version: '1.0.0' },
    'templates/part.yaml': configMap('part'),
  };
  return {
    block: chance.once(10) ? {} : { helm: { ...chance.part(options, 3), ...(!chance.once(4) && { valueFiles }) } },
    files: { ...under('app', chart), ...under('part', part) },
    links: chance.once(8) ? { [chance.pick(['app/dead.md', 'app/templates/dead.yaml', 'part/dead'])]: 'gone' } : {},
  };
}

/** One source. It may have the files of a second tool, an empty block, or a block in an `.argocd-source` file. */
function source(chance: Chance, name: string, refs: string[]) {
  const tools = [directory, kustomize, helm, helm];
  const tool = chance.pick(tools);
  const { block, files, links } = tool(chance, name, refs);
  const decoys = chance.once(6) ? chance.pick(tools)(chance, name, []).files : {};
  const empty = chance.once(8) && chance.pick([{ helm: {} }, { kustomize: {} }, { directory: { recurse: false } }]);
  const override = () =>
    chance.mostly([tool(chance, name, []).block], [{ path: 'absent' }, '', { helm: null, kustomize: null }]);
  const overrides = chance.part(
    { 'app/.argocd-source.yaml': override(), [`app/.argocd-source-${name}.yaml`]: override() },
    7,
  );
  const path = chance.pick([`${name}/app`, `./${name}/app/`]);
  return { fields: { path, ...empty, ...block }, files: { ...decoys, ...files, ...overrides }, links };
}

export function samplesOf(count: number, seed: number): Sample[] {
  const chance = new Chance(seed);
  return Array.from({ length: count }, (_, index) => {
    const name = `sample-${index}`;
    const isMultiple = chance.once(3);
    const { fields, files, links } = source(chance, name, isMultiple ? ['values'] : []);
    if (!isMultiple) return { name, spec: { source: fields }, files, links };
    const sources = chance.mostly(
      [
        [fields, { ref: 'values' }],
        [{ ref: 'values', path: `${name}/more` }, fields],
        [{ ...fields, ref: 'values' }, { path: `${name}/more` }],
      ],
      // A `ref` on the only source makes the controller panic, so that nothing is left to compare.
      [[fields]],
    );
    return {
      name,
      spec: { sources },
      files: { ...files, 'more/values.yaml': configMap('values', { from: 'more' }) },
      links,
    };
  });
}

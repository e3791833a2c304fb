/** Awkward ApplicationSets, made at random, and the repository and clusters that they read. */
import fc from 'fast-check';
import { ORIGIN } from '../support/repository.ts';

export const FILES = {
  'apps/shop/app.yaml': 'env: prod\nreplicas: 3\ncanary: yes\nteam: {name: Web, size: 1200000}\n',
  'apps/Cart_2/app.yaml': 'env: dev\nteam: {name: "a<b>", tags: [x, 1.5, null], none: {}}\npath: own\nnote: null\n',
  'apps/xray/app.yaml': 'env: dev\nvalues: {tier: file}\nmetadata: {labels: {env: file}}\n---\nenv: second\n',
  'apps/xray/eu/app.yaml': '',
  'apps/.hidden/app.yaml': 'env: hidden\n',
  'envs/prod/config.json': '[{"env": "prod", "zone": "a"}, {"env": "qa", "zone": "b", "replicas": 0}]',
  'envs/dev/config.json': '{"env": "dev", "zone": "é", "list": [{"env": "x"}, {"env": "y"}]}',
  'envs/dev/notes.txt': 'only text\n',
  'top.json': '{"env": "top", "account": 123456789012, "octal": "010"}',
};

const secret = (name, server, labels, annotations, more = {}) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: {
    name: name.toLowerCase().replace('_', '-'),
    labels: { 'argocd.argoproj.io/secret-type': 'cluster', ...labels },
    annotations,
  },
  stringData: { name, server, config: '{}', ...more },
});

const HOME = 'https://kubernetes.default.svc';

/** One is Argo CD's own cluster, since synclint only guesses at that where no Secret has it. */
export const SECRETS = [
  secret('in-cluster', HOME, { env: 'dev' }, { owner: 'ops' }),
  secret('eu', 'https://127.0.0.1:1', { env: 'prod', tier: 'gold' }, { 'acme.io/zone': 'a b' }),
  secret('Lab_1', 'https://127.0.0.1:2', { env: 'qa', tier: '' }, { owner: '{{name}}' }, { project: 'default' }),
];

const DIRECTORIES =
  'apps/* apps/*/* */* * envs/* apps/[!x]* apps/[^x]* apps/[a-t]* apps/** apps/?ray apps/ ./apps/* /apps/* apps/{shop,xray} apps/.* apps/shop'.split(
    ' ',
  );
const FILE_PATTERNS =
  'apps/*/app.yaml apps/**/app.yaml **/config.json *.json envs/*/config.json ./envs/*/*.json /top.json top.json apps/[!x]*/app.yaml apps/[^x]*/app.yaml apps/{shop,xray}/app.yaml apps/shop/app.yaml apps/*/app.yaml envs/*/config.json envs/*/* apps/xray apps/shop/ apps/* envs/**.json'.split(
    ' ',
  );
const TEXTS = ['prod', 'dev', 'qa', '', 'Feature/Big_new..thing', 'a<b>&"c"', 'größe', '3', 'true', '{{env}}', ' x '];
const OTHERS = [true, false, 0, 3, 1.5, 1234567, null, [], ['a', 1], {}, { name: 'x', gone: null }];

/** In the order of a pipeline: `X` is a parameter. */
const CALLS =
  `X; X; X; X; X; X; X | default "d"; X | quote; X | toJson; X | toYaml; X | toString | upper; X | lower; X | normalize;
  X | slugify; X | slugify 9; X | slugify 9 false; len X; printf "%d" X; printf "%s-%v" X X; index X 0; index X "env";
  eq X "prod"; eq X true; gt X 1; gt X 1.0; ternary "y" "n" X; trunc X "abcdef"; X | trunc 3; int X; add X 1; empty X;
  dig "env" "d" X; hasKey X "env"; get X "env"; keys X | sortAlpha; join "," X; last X; has "apps" X; typeOf X; kindOf X;
  X | b64enc; X | replace "o" "0"; splitList "/" X | first; coalesce X "c"; X | toYaml | fromYaml; X | toJson | fromYamlArray;
  if X }}y{{ else }}n{{ end; with X }}{{ . }}{{ end; range X }}{{ . }},{{ end; or X "o"; not X; X | required "r"`.split(
    /;\s+/,
  );
const BRACES = [
  '{{{X}}}',
  '{{ X }}',
  '{{X}} {{',
  '{{\nX}}',
  '{{ a {{X}} }}',
  '{{}}{{X}}',
  '{{.X}}',
  '{"a":{"b":"{{X}}"}}',
  '}} {{X',
];

/** An item of `generators`, with parameters that it may give. `ids` tell its sets apart, and can stand in a name. */
interface Made {
  readonly item: object;
  readonly keys: string[];
  readonly ids: string[];
}

class Author {
  readonly #draw: fc.GeneratorValue;
  readonly #isGo: boolean;
  #lists = 0;

  constructor(draw: fc.GeneratorValue) {
    this.#draw = draw;
    this.#isGo = this.#percent(65);
  }

  set(name: string) {
    const made = this.#some(1, this.#percent(15) ? 2 : 1, () => this.#generator(0, []));
    const keys = made.flatMap((each) => each.keys);
    const nameOf = (ids) =>
      `${name}-${this.#isGo ? '{{ toJson . | sha1sum | trunc 8 }}' : ids.map((id) => `{{${id}}}`).join('-')}`;
    const generators = made.map(({ item, ids }, index) => {
      const [[kind, settings]] = Object.entries(item);
      const template = index || this.#percent(15) ? this.#ownTemplate(`${nameOf(ids)}-${index}`, keys) : undefined;
      return { ...item, [kind]: { ...settings, template } };
    });
    const options = this.#pick([[], [], [], ['zero'], ['error'], ['error', 'default'], ['invalid']]);
    const spec = {
      goTemplate: this.#isGo,
      goTemplateOptions: this.#percent(2) ? ['missingKey=error'] : options.map((value) => `missingkey=${value}`),
      generators,
      template: this.#template(nameOf(made[0].ids), keys),
      templatePatch: this.#maybe(25, () => this.#patch(keys)),
    };
    return { apiVersion: 'argoproj.io/v1alpha1', kind: 'ApplicationSet', metadata: { name }, spec };
  }

  #pick<T>(choices: readonly T[]): T {
    return choices[this.#draw(fc.nat, choices.length - 1)];
  }

  #percent(chance: number): boolean {
    return this.#draw(fc.nat, 99) < chance;
  }

  #maybe<T>(chance: number, make: () => T): T | undefined {
    return this.#percent(chance) ? make() : undefined;
  }

  #some<T>(min: number, max: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.#draw(fc.integer, { min, max }) }, (_, index) => make(index));
  }

  #tag(key: string): string {
    return this.#isGo ? `{{ .${key} }}` : `{{${key}}}`;
  }

  /** A string that reads one of `keys`, or one that no generator gives. */
  #text(keys: string[], awkwardness = 50): string {
    const key = this.#percent(5) || !keys.length ? 'absent' : this.#pick(keys);
    if (!this.#percent(awkwardness)) return this.#tag(key);
    return this.#isGo ? `{{ ${this.#pick(CALLS).replaceAll('X', `.${key}`)} }}` : this.#pick(BRACES).replace('X', key);
  }

  /** `outer` are the parameters of the matrices around it. */
  #generator(depth: number, outer: string[]): Made {
    const simple = [this.#list, this.#list, this.#directories, this.#files, this.#clusters];
    const combining =
      [
        [this.#matrix, this.#matrix, this.#matrix, this.#matrix, this.#merge, this.#merge],
        [this.#matrix, this.#merge],
        [],
      ][depth] ?? [];
    const made: Made = this.#pick(depth && this.#percent(50) ? simple : [...simple, ...combining]).call(
      this,
      outer,
      depth,
    );
    if (depth && this.#percent(2))
      return { ...made, item: this.#pick([{ cluster: {} }, {}, { ...made.item, clusters: {} }]) };
    return { ...made, item: { ...made.item, selector: this.#maybe(15, () => this.#selector(made.keys, outer)) } };
  }

  #selector(keys: string[], outer: string[]) {
    const key = this.#pick([...keys, 'env', 'env', 'path.segments.0']);
    const value = () =>
      outer.length && this.#percent(30) ? this.#tag('env') : this.#pick(['prod', 'dev', '3', 'apps']);
    if (this.#percent(25)) return { matchLabels: { [key]: value() } };
    const operator = this.#percent(4) ? 'in' : this.#pick(['In', 'NotIn', 'NotIn', 'Exists', 'DoesNotExist']);
    const hasValues = operator.endsWith('In') !== this.#percent(4);
    return { matchExpressions: [{ key, operator, values: hasValues ? this.#some(1, 2, value) : undefined }] };
  }

  #values(keys: string[]) {
    return this.#maybe(45, () => ({
      [this.#pick(['tier', 'v'])]: this.#some(1, 2, () => this.#text(keys, 15)).join('-'),
    }));
  }

  #list(outer: string[]): Made {
    const id = `id${this.#lists++}`;
    const own = `${id}x`;
    const value = () => {
      if (outer.length && this.#percent(25)) return this.#text(outer, 15);
      return this.#percent(this.#isGo ? 50 : 4) ? this.#pick(OTHERS) : this.#pick(TEXTS);
    };
    const [hasEnv, hasValues] = [this.#percent(60), this.#percent(30)];
    const elements = this.#some(this.#percent(3) ? 0 : 1, 3, (index) => ({
      [id]: `e${index}`,
      [own]: value(),
      env: hasEnv ? TEXTS[index] : undefined,
      values: hasValues ? { [this.#pick(['tier', 'v'])]: value() } : undefined,
    }));
    const written = this.#percent(15) ? { elementsYaml: JSON.stringify(elements) } : { elements };
    const list = this.#percent(4) ? { elements: [{}] } : written;
    return {
      item: { list },
      keys: [own, own, ...(hasEnv ? ['env'] : []), ...(hasValues ? ['values', 'values.v'] : [])],
      ids: [id],
    };
  }

  #git(kind: string, patterns: string[], outer: string[], content: string[]): Made {
    const pathParamPrefix = this.#maybe(outer.length ? 60 : 15, () => `p${this.#lists++}`);
    const path = pathParamPrefix ? `${pathParamPrefix}.path` : 'path';
    const parts = ['', '.basename', '.basenameNormalized', ...(this.#isGo ? ['.path', '.segments'] : ['[1]'])];
    const keys = [...[...parts, ...(content.length ? ['.filename'] : [])].map((part) => path + part), ...content];
    const entries = this.#some(1, 2, (index) => ({
      path:
        outer.includes('env') && this.#percent(20)
          ? `envs/${this.#tag('env')}${content.length ? '/*.json' : ''}`
          : this.#pick(patterns),
      exclude: index > 0 && this.#percent(50),
    }));
    const values = this.#values([...keys, ...outer]);
    const git = { repoURL: ORIGIN, revision: 'main', [kind]: entries, pathParamPrefix, values };
    return {
      item: { git },
      keys: [...keys, ...(values ? ['values', 'values.v'] : [])],
      ids: [`${path}.basenameNormalized`, ...content.slice(0, 1)],
    };
  }

  #directories(outer: string[]): Made {
    return this.#git('directories', DIRECTORIES, outer, []);
  }

  #files(outer: string[]): Made {
    const content = [
      'env',
      'env',
      'replicas',
      'canary',
      'team',
      'team.size',
      'note',
      'account',
      this.#isGo ? 'list' : 'team.tags.2',
    ];
    return this.#git('files', FILE_PATTERNS, outer, content);
  }

  #clusters(outer: string[]): Made {
    const keys = [
      'name',
      'server',
      'project',
      'metadata.labels',
      'metadata.labels.env',
      'metadata.labels.tier',
      'metadata.annotations.owner',
    ];
    const selector = this.#pick([
      {},
      {},
      { matchLabels: { env: 'prod' } },
      { matchExpressions: [{ key: 'tier', operator: this.#pick(['Exists', 'DoesNotExist']) }] },
      { matchExpressions: [{ key: 'env', operator: 'In', values: ['qa', outer.length ? this.#tag('env') : 'dev'] }] },
    ]);
    const values = this.#values([...keys, ...outer]);
    // The order of a flat list is by chance, so it has one cluster.
    if (this.#isGo && 'matchLabels' in selector && this.#percent(30))
      return { item: { clusters: { selector, values, flatList: true } }, keys: ['clusters'], ids: [] };
    return {
      item: { clusters: { selector, values } },
      keys: [...keys, ...(values ? ['values', 'values.v'] : [])],
      ids: ['nameNormalized'],
    };
  }

  #matrix(outer: string[], depth: number): Made {
    const first = this.#generator(depth + 1, outer);
    const second = this.#generator(depth + 1, [...outer, ...first.keys]);
    const item = { matrix: { generators: [first.item, second.item] } };
    return { item, keys: [...first.keys, ...second.keys], ids: [...first.ids, ...second.ids] };
  }

  #merge(outer: string[], depth: number): Made {
    const byName = this.#percent(35);
    const base = byName ? this.#clusters(outer) : this.#generator(depth + 1, outer);
    const others = this.#some(1, 2, () => (byName ? this.#byName(outer) : this.#generator(depth + 1, outer)));
    const mergeKeys = byName ? ['name'] : this.#pick([['env'], ['env'], ['env', 'env', 'path'], base.ids.slice(0, 1)]);
    const all = [base, ...others];
    const item = { merge: { mergeKeys, generators: all.map((each) => each.item) } };
    return { item, keys: all.flatMap(({ keys }) => keys), ids: base.ids };
  }

  #byName(outer: string[]): Made {
    if (this.#percent(40)) return this.#clusters(outer);
    const override = this.#pick([
      { values: { v: 'own' } },
      { 'values.v': 'own' },
      { server: '' },
      { values: {} },
      { metadata: { more: 'x' } },
    ]);
    return {
      item: { list: { elements: [{ name: this.#pick(['eu', 'Lab_1', 'other']), ...override }] } },
      keys: [],
      ids: [],
    };
  }

  #helm(keys: string[]) {
    const valuesObject = {
      text: this.#text(keys, 0),
      gone: null,
      nested: { a: 1, gone: null },
      list: [null, { gone: null }],
    };
    return { valuesObject: { ...valuesObject, [`key-${this.#text(keys, 0)}`]: true }, valueFiles: ['a.yaml'] };
  }

  /** Under `goTemplate`, one annotation shows all the parameters. Nothing asks for the chart. */
  #template(name: string, keys: string[]) {
    const read = this.#isGo
      ? ['{{ toJson . }}', this.#text(keys, 80)]
      : [keys.map((key) => this.#tag(key)).join(), this.#text(keys)];
    const source = {
      repoURL: 'https://127.0.0.1:1',
      chart: 'shop',
      targetRevision: '1.0.0',
      helm: this.#maybe(60, () => this.#helm(keys)),
    };
    return {
      metadata: {
        name,
        annotations: { all: read[0], one: read[1] },
        labels: { team: 'web' },
        finalizers: this.#maybe(30, () => ['acme.io/a']),
      },
      spec: {
        project: 'default',
        destination: { server: HOME, namespace: 'shop' },
        ...(this.#percent(80) ? { source } : { sources: [source] }),
        syncPolicy: { automated: { prune: true }, syncOptions: ['PruneLast=true'] },
      },
    };
  }

  #ownTemplate(name: string, keys: string[]) {
    const more = this.#pick([
      {
        source: { repoURL: '', targetRevision: '2.0.0', helm: { valuesObject: { nested: { b: 2 } }, valueFiles: [] } },
      },
      { syncPolicy: { automated: { prune: false, selfHeal: true }, syncOptions: ['Validate=false'] } },
      { info: [{ name: 'own', value: this.#text(keys, 0) }] },
    ]);
    return {
      metadata: { name, labels: { team: this.#pick(['', 'own']) } },
      spec: { project: '', destination: {}, ...more },
    };
  }

  #patch(keys: string[]): string {
    const text = this.#text(keys, 20);
    const helm = (block) => `spec:\n  source:\n    helm: ${block}\n`;
    return this.#pick([
      `metadata:\n  annotations:\n    patched: '${text}'\n    one: null\n`,
      `metadata:\n  annotations:\n    patched: ${text}\n`,
      `metadata:\n  finalizers: [acme.io/b]\n`,
      `spec:\n  project: other\n  syncPolicy:\n    automated:\n      selfHeal: ${this.#pick([text, 'yes', '"true"'])}\n`,
      'spec:\n  syncPolicy:\n    automated: null\n    syncOptions: [Validate=false]\n',
      helm(`{valueFiles: [b.yaml], valuesObject: {text: null, more: {a: null, b: [{c: null}]}}}`),
      helm(`{valuesObject: {${this.#pick(['nested: {b: 2}', 'list: [1]', 'nested: 1', 'text: {a: null}'])}}}`),
      'spec:\n  sources: [{repoURL: "https://127.0.0.1:1", chart: a, targetRevision: "1", helm: {valuesObject: {a: null}}}]\n',
      '{"spec": {"revisionHistoryLimit": 3}}',
      '{spec: {revisionHistoryLimit: 3}}',
      'spec:\n  misspelt: 1\n',
      this.#isGo
        ? `{{- if ${this.#tag(this.#pick(keys)).slice(3, -3)} }}\nspec: {revisionHistoryLimit: 1}\n{{- end }}\n`
        : '# nothing\n',
    ]);
  }
}

/** The same `seed` gives the same sets, named `set-0` and so on. */
export const awkwardSets = (count: number, seed: number) =>
  fc
    .sample(fc.gen(), { seed, numRuns: count, unbiased: true })
    .map((draw, index) => JSON.parse(JSON.stringify(new Author(draw).set(`set-${index}`))));

/** Makes awkward helmfiles over two local charts. Most are valid, and a few have one of the faults that helmfile refuses. */
import fc from 'fast-check';
import { stringify } from 'yaml';

const chart = (name, defaults) => ({
  [`charts/${name}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`,
  [`charts/${name}/values.yaml`]: defaults,
  [`charts/${name}/templates/all.yaml`]: `apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name | quote }}}
data:
  release: {{ printf "%s in %s" .Chart.Name .Release.Namespace }}
  values: {{ toJson .Values | quote }}
{{- if .Values.a }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ .Release.Name | quote }}}
{{- end }}
`,
});

export const CHARTS = { ...chart('shop', 'a: 0\nmap: {a: chart, kept: 1}\n'), ...chart('db', 'list: [chart]\n') };

/** Written without quotes, so that each reader decides what it is. */
const bare = (text) => `<bare ${text}>`;
const yaml = (value) =>
  stringify(value, { lineWidth: 0, singleQuote: true, aliasDuplicateObjects: false }).replace(/<bare (.*?)>/g, '$1');

const SCALARS = [
  'x',
  'w',
  '',
  0,
  7,
  12345678,
  1.5,
  true,
  false,
  null,
  '5',
  'a,b',
  bare('yes'),
  bare('off'),
  bare('010'),
];
const SET_VALUES = ['x', 'a,b', '{x}', '', 5, true, 'null', bare('yes'), bare('1.10'), bare('007')];
const STATE_ACTIONS = [
  '{{ .Environment.Name }}',
  '{{ .Values | get "a" "none" }}',
  '{{ .StateValues | get "map.a" "none" }}',
  '{{ .Values | getOrNil "b" | kindOf }}',
  '{{ .Values | get "list" list | toJson | b64enc }}',
  '{{ .Environment.Values | get "map.b" "none" }}',
];
const RELEASE_ACTIONS = [
  '{{ .Release.Name }}',
  '{{ .Release.Namespace }}',
  '{{ .Release.Chart | base }}',
  '{{ range $key, $value := .Release.Labels }}{{ $key }}.{{ $value }}.{{ end }}',
  '{{ index .Release.Labels "tier" | upper }}',
  '{{ .Release.Labels | get "team" "none" }}',
  '{{ .Release.ChartVersion }}',
  '{{ .Namespace }}',
];

class Generator {
  files = {};
  #draw;
  #count = 0;

  constructor(draw) {
    this.#draw = draw;
  }

  below = (limit) => this.#draw(() => fc.noBias(fc.nat(limit - 1)));
  chance = (percent) => this.below(100) < percent;
  pick = (choices) => choices[this.below(choices.length)];
  some = (most, make) => Array.from({ length: 1 + this.below(most) }, make);
  /** A mapping from `key: [percent, make]`. */
  keys = (table) =>
    Object.fromEntries(
      Object.entries(table).flatMap(([key, [percent, make]]) => (this.chance(percent) ? [[key, make()]] : [])),
    );

  /** Writes a file, and gives its path from `directory`. */
  file(directory, suffix, text) {
    const name = `f${this.#count++}${suffix}`;
    this.files[directory + name] = text;
    return name;
  }

  values() {
    const scalar = () => this.pick(SCALARS);
    return {
      [this.pick(['a', 'b'])]: scalar(),
      ...this.keys({
        map: [50, () => (this.chance(4) ? scalar() : this.keys({ a: [60, scalar], b: [60, scalar] }))],
        list: [30, () => this.pick([[], ['p'], ['q', 'r'], [null, 's'], [{ a: 1 }]])],
      }),
    };
  }

  stateValues(directory) {
    const values = () => ({
      ...this.values(),
      ...this.keys({ part: [30, () => ({ enabled: this.pick([true, false, 'true']) })] }),
    });
    return this.some(2, () =>
      this.pick([
        values,
        () => this.file(directory, '.yaml', yaml(values())),
        () => this.file(directory, '.yaml.gotmpl', `${this.pick(['a', 'b'])}: 'v-${this.pick(STATE_ACTIONS)}'\n`),
      ])(),
    );
  }

  environments(directory) {
    const strategy = () => this.keys({ mergeStrategy: [10, () => 'fallback'] });
    const environment = () => ({ values: this.stateValues(directory), ...strategy() });
    return this.keys({ default: [70, environment], prod: [97, environment] });
  }

  releaseValues(directory, { later }) {
    const action = () => this.pick([...STATE_ACTIONS, ...RELEASE_ACTIONS]);
    const template = () =>
      this.pick([
        () => `${this.pick(['a', 'b'])}: 'v-${action()}'\n`,
        () => 'state:\n  {{- toYaml .Values | nindent 2 }}\n',
        () => 'state: {{ toJson .Values }}\n',
        () => `{{ if .Values | get "a" false }}b: set{{ end }}\n`,
        () => `b: {{ readFile "${this.file(directory, '.txt', 'read')}" }}\n---\na: second\n`,
        () => `b: {{ .Values | getOrNil "a" | required "a is needed" | toJson }}\n`,
        () => '{{- range $key, $value := .Values }}\n{{ $key }}: {{ $value | toString | quote }}\n{{- end }}\n',
        () => `b: {{ readFile "${this.file(directory, '.yaml', yaml(this.values()))}" | fromYaml | toJson }}\n`,
        () => 'b: |\n  {{- toYaml .Values | nindent 2 }}\n',
        () => `b: {{ tpl "{{ .Release.Name }}" . }}\n`,
      ])();
    return this.some(3, () => {
      if (this.chance(1)) return 'missing.yaml';
      if (this.chance(8)) {
        const path = this.file(directory, '-default.yaml', yaml(this.values()));
        this.files[directory + path.replace('default', 'prod')] = yaml(this.values());
        return path.replace('default', later('{{ .Environment.Name }}'));
      }
      return this.pick([
        () => this.values(),
        () => this.file(directory, '.yaml', yaml(this.values())),
        () => this.file(directory, '.yaml.gotmpl', template()),
        () => this.file(directory, '.yaml.gotmpl', template()),
      ])();
    });
  }

  settings(directory, { later }, flag) {
    const name = () => this.pick(['a', 'b', 'map.a', 'list[1]', 'dot\\.ted']);
    return this.some(3, () => {
      if (this.chance(15)) return { name: name(), values: ['p', 'q,r', 3] };
      if (flag === 'set' && this.chance(15)) return { name: name(), file: this.file(directory, '.txt', 'a,b\n') };
      return { name: name(), value: this.chance(12) ? later('{{ .Release.Name }}') : this.pick(SET_VALUES) };
    });
  }

  switches(percent) {
    const flag = () => this.pick([true, true, false, bare('yes')]);
    return this.keys({
      wait: [percent, flag],
      waitForJobs: [percent, flag],
      timeout: [percent, () => this.pick([0, 60, 900])],
    });
  }

  /** The keys that a release and a template share. */
  shared(directory, writer) {
    const { later } = writer;
    const action = () => later(this.pick([...STATE_ACTIONS, ...RELEASE_ACTIONS]));
    return {
      ...this.switches(15),
      ...this.keys({
        namespace: [40, () => this.pick(['one', 'two', later('{{ .Release.Name }}-ns')])],
        labels: [
          35,
          () => ({ [this.pick(['tier', 'team'])]: this.pick(['front', 'back', later('{{ .Release.Name }}')]) }),
        ],
        values: [70, () => this.releaseValues(directory, writer)],
        valuesTemplate: [15, () => [{ [this.pick(['a', 'c'])]: `v-${action()}` }]],
        set: [30, () => this.settings(directory, writer, 'set')],
        setString: [15, () => this.settings(directory, writer, 'setString')],
        setTemplate: [12, () => [{ name: this.pick(['a', 'd']), value: `v-${action()}` }]],
        missingFileHandler: [15, () => 'Warn'],
        version: [15, () => '1.0.0'],
        installed: [10, () => this.chance(50)],
      }),
    };
  }

  inherit(names) {
    const except = () => [this.pick(['values', 'set', 'labels', 'valuesTemplate'])];
    return this.some(2, () => ({
      template: this.chance(1) ? 'missing' : this.pick(names),
      ...this.keys({ except: [20, except] }),
    }));
  }

  templates(directory, writer) {
    const first = this.shared(directory, writer);
    return {
      first,
      second: { ...this.shared(directory, writer), ...this.keys({ inherit: [30, () => this.inherit(['first'])] }) },
    };
  }

  releases(directory, writer, hasTemplates) {
    const made = [];
    for (const name of this.some(2, () => `r${this.#count++}`)) {
      const other = made.at(-1);
      const isProd = writer.later('{{ eq .Environment.Name "prod" }}');
      made.push({
        name: this.chance(10) ? `${name}-${writer.now('{{ .Environment.Name }}')}` : name,
        chart: `${directory ? '../' : './'}charts/${this.pick(['shop', 'db'])}`,
        ...this.shared(directory, writer),
        ...this.keys({
          inherit: [hasTemplates ? 70 : 0, () => this.inherit(['first', 'second'])],
          condition: [12, () => 'part.enabled'],
          installedTemplate: [6, () => isProd],
          waitTemplate: [6, () => isProd],
          needs: [
            other && !other.inherit ? 25 : 1,
            () => [other ? `${other.namespace?.replace(/\{.*\}/, other.name) ?? ''}/${other.name}` : 'missing'],
          ],
        }),
      });
      if (this.chance(25))
        made.at(-1).values = [...(made.at(-1).values ?? []), { now: `v-${writer.now(this.pick(STATE_ACTIONS))}` }];
    }
    return made;
  }

  /** Gives its path from the root. */
  helmfile(directory) {
    const isTemplate = this.chance(60);
    const writer = isTemplate ? TEMPLATE : PLAIN;
    const hasTemplates = this.chance(55);
    const base = (content) => this.file(directory, '.yaml', yaml(content));
    const templateBase = (make) => this.file(directory, '.yaml.gotmpl', yaml(make(TEMPLATE)));
    const setup = (each) =>
      this.keys({
        helmDefaults: [35, () => this.switches(50)],
        commonLabels: [15, () => ({ tier: 'common' })],
        templates: [hasTemplates ? 25 : 0, () => ({ first: this.shared(directory, each) })],
      });
    const state = () =>
      this.keys({
        values: [30, () => this.stateValues(directory)],
        environments: [60, () => this.environments(directory)],
      });
    const layer = (each) => ({ ...setup(each), releases: this.releases(directory, each, hasTemplates) });
    const parts = [
      {
        ...this.keys({ bases: [30, () => this.some(2, () => base({ values: [{}], ...state(), ...setup(PLAIN) }))] }),
        values: [{ part: { enabled: this.chance(80) } }, ...(state().values ?? [])],
        ...this.keys({ environments: [96, () => this.environments(directory)] }),
        ...(hasTemplates && { templates: this.templates(directory, writer) }),
      },
      ...(this.chance(25) ? [{ values: [{}], ...state(), ...setup(writer) }] : []),
      ...(this.chance(4) ? [{ releases: this.releases(directory, writer, false) }] : []),
      {
        ...this.keys({
          bases: [25, () => [this.chance(50) ? base(layer(PLAIN)) : templateBase(layer)]],
          namespace: [6, () => 'all'],
          missingFileHandler: [10, () => 'Warn'],
          defaultInherit: [hasTemplates ? 15 : 0, () => this.pick(['first', ['second', 'first']])],
          helmfiles: [directory ? 0 : 35, () => [this.listed()]],
        }),
        ...setup(writer),
        releases: this.releases(directory, writer, hasTemplates),
      },
    ];
    const path = `${directory}helmfile.yaml${isTemplate ? '.gotmpl' : ''}`;
    const text = parts.map(yaml).join('---\n') + (this.chance(25) ? this.moreReleases(directory, isTemplate) : '');
    this.files[path] = this.chance(8) ? text.replaceAll('\n', '\r\n') : text;
    return path;
  }

  /** More items for the list that ends the file, made with a loop or an anchor. */
  moreReleases(directory, isTemplate) {
    const [name, chart] = [`r${this.#count++}`, `${directory ? '../' : './'}charts/db`];
    const loop = `{{- range $index, $_ := until 2 }}\n  - {name: ${name}-{{ $index }}, chart: ${chart}, wait: {{ eq $index 1 }}}\n{{- end }}\n`;
    const first = `  - &first {name: ${name}, chart: ${chart}, wait: true, set: [{name: a, value: 1.10}]}\n`;
    const second = this.pick([
      `<<: *first, name: ${name}b, wait: false`,
      `name: ${name}b, <<: *first`,
      '<<: *first, namespace: two',
    ]);
    return isTemplate && this.chance(50) ? loop : `${first}  - {${this.chance(5) ? '<<: *first' : second}}\n`;
  }

  listed() {
    const path = this.helmfile('sub/');
    const selectors = () =>
      this.some(2, () => this.pick(['tier=front', 'tier!=front', 'chart=shop', 'namespace=one,tier!=back']));
    if (this.chance(30)) return this.pick([path, 'sub/helmfile.*']);
    return { path, ...this.keys({ values: [60, () => this.stateValues('')], selectors: [35, selectors] }) };
  }

  flags() {
    const flags = this.keys({
      '--environment': [60, () => 'prod'],
      '--namespace': [8, () => 'given'],
      '--state-values-set': [20, () => this.pick(['a=cli', 'map.a=5,b=true', 'list[1]=cli', 'part.enabled=false'])],
      '--state-values-file': [12, () => this.file('', '.yaml', yaml(this.values()))],
    });
    return Object.entries({ '--environment': 'default', ...flags }).flat();
  }
}

/** How a file writes an action that runs as it is read, and one that runs for each release. */
const TEMPLATE = { now: (action) => action, later: (action) => `{{\`${action}\`}}` };
const PLAIN = { now: () => 'plain', later: (action) => action };

/** The files beside `CHARTS`, and the global flags of the command that deploys them. */
export const helmfiles = fc.gen().map((draw) => {
  const generator = new Generator(draw);
  generator.helmfile('');
  const flags = generator.flags();
  return { files: generator.files, flags };
});

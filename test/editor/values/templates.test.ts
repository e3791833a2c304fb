import { describe, expect, it } from 'vitest';
import { editorOn } from '../support.ts';
import { application, chartFile, configMap, definitions, hover, offered } from './support.ts';

const FILE = 'shop/templates/config.yaml';
const template = (data, more = {}) => ({ [FILE]: configMap(data), ...more });
const helpers = (text) => ({ 'shop/templates/_helpers.tpl': text });
const TAG = 'shop/values.yaml:5 tag';

const READS = [
  'a: {{ .Values.image.ta‸g }}',
  '{{- range list 1 }}\na: {{ $.Values.image.ta‸g }}\n{{- end }}',
  '{{- with .Values.image }}\na: {{ .ta‸g }}\n{{- end }}',
  '{{- $image := .Values.image }}\na: {{ $image.ta‸g }}',
  '{{- $image := deepCopy .Values.image }}\na: {{ $image.ta‸g }}',
  'a: {{ (.Values.image).ta‸g }}',
  'a: {{ index .Values "image" "ta‸g" }}',
  'a: {{ dig "ta‸g" "latest" .Values.image }}',
];

describe('a value in a template', () => {
  it.each(READS)('leads to its default in %j', async (data) => {
    expect(await definitions(template(data))).toEqual([TAG]);
  });

  it.each(READS)('is found from its default in %j', async (data) => {
    const found = await definitions(template(data.replace('‸', ''), { 'shop/values.yaml': 'image: {ta‸g: v1}' }));
    expect(found).toEqual([expect.stringMatching(/config.yaml:\d "?tag"?$/)]);
  });

  it('is followed into a helper', async () => {
    const call = 'a: {{ include "tag" (dict "of" .Values.image) }}';
    expect(await definitions(template(call, helpers('{{ define "tag" }}{{ .of.ta‸g }}{{ end }}')))).toEqual([TAG]);
  });

  it('is known in a helper that nothing calls, and in a broken file', async () => {
    expect(await definitions(helpers('{{ define "tag" }}{{ .Values.image.ta‸g }}{{ end }}'))).toEqual([TAG]);
    expect(await definitions(template('{{ if .Values.image.ta‸g }}'))).toEqual([TAG]);
  });

  it('leads to the line that wins in each release', async () => {
    const files = template('a: {{ .Values.image.ta‸g }}', {
      'a.yaml': application('valueFiles: [../loses.yaml]\nvaluesObject: {image: {tag: v2}}', 'a'),
      'b.yaml': application('parameters: [{name: image.tag, value: v3}]', 'b'),
      'loses.yaml': 'image: {tag: v0}',
    });
    expect(await definitions(files)).toEqual([TAG, 'a.yaml:12 tag', 'b.yaml:11 value']);
  });

  it('leads to each item of a range', async () => {
    const files = template('{{- range .Values.ports }}\n{{ .na‸me }}: a\n{{- end }}', {
      'shop/values.yaml': 'ports:\n  - name: a\n  - name: b\n',
    });
    expect(await definitions(files)).toEqual(['shop/values.yaml:2 name', 'shop/values.yaml:3 name']);
  });

  it.each([
    'a: {{ .Release.Na‸me }}',
    'a: .Values.repli‸cas',
    '{{/* .Values.repli‸cas */}}',
    'a: {{ " .Values.repli‸cas" }}',
  ])('is not seen in %j', async (data) => {
    expect(await definitions(template(data))).toEqual([]);
    expect(await hover(template(data))).toBeUndefined();
  });
});

describe('a value that no template spells out', () => {
  it('leads to where its parent is taken whole', async () => {
    const data = '{{- if .Values.labels }}\n{{- toYaml .Values.labels | nindent 2 }}\n{{- end }}';
    expect(await definitions(template(data, { 'shop/values.yaml': 'labels: {te‸am: a}' }))).toEqual([
      `${FILE}:7 labels`,
    ]);
  });

  it('leads to the range that prints each entry', async () => {
    const data = '{{- range $name, $job := .Values.jobs }}\n{{ $name }}: {{ toJson $job | quote }}\n{{- end }}';
    const values = 'jobs: {a: {cr‸on: daily}}';
    expect(await definitions(template(data, { 'shop/values.yaml': values }))).toEqual([`${FILE}:6 jobs`]);
  });

  it('leads to the text that tpl runs', async () => {
    const values = 'ho‸st: a\nurl: "https://{{ .Values.host }}"\n';
    expect(await definitions(template('a: {{ tpl .Values.url . }}', { 'shop/values.yaml': values }))).toEqual([
      'shop/values.yaml:2 host',
    ]);
  });

  it('leads nowhere if it is never read', async () => {
    expect(await definitions({ 'shop/values.yaml': 'image: {dig‸est: a}' })).toEqual([]);
  });
});

describe('with a subchart under an alias', () => {
  const withCache = (files) => ({
    'shop/Chart.yaml': chartFile(
      'shop',
      'dependencies:\n  - {name: redis, alias: cache, version: 1.0.0, condition: cache.enabled}\n',
    ),
    'shop/values.yaml': 'global: {zone: a}\ncache:\n  size: 2\n',
    'shop/charts/redis/Chart.yaml': chartFile('redis'),
    'shop/charts/redis/values.yaml': '# In gigabytes\nsize: 1\nport: 6379\n',
    'shop/charts/redis/templates/a.yaml': configMap('a: {{ .Values.size }}G\nb: {{ .Values.global.zone }}'),
    ...files,
  });
  const inCache = (data) => withCache({ 'shop/charts/redis/templates/a.yaml': configMap(data) });
  const values = (text) => withCache({ 'shop/values.yaml': text });

  it("leads from the parent's values into it", async () => {
    expect(await definitions(values('cache: {si‸ze: 2}'))).toEqual(['shop/charts/redis/templates/a.yaml:6 size']);
    expect(await definitions(values('global: {zo‸ne: a}'))).toEqual(['shop/charts/redis/templates/a.yaml:7 zone']);
    expect(await definitions(values('cache: {enab‸led: true}'))).toEqual(['shop/Chart.yaml:5 cache.enabled']);
  });

  it('leads from its templates to both defaults, and to a global', async () => {
    expect(await definitions(inCache('a: {{ .Values.si‸ze }}G'))).toEqual([
      'shop/values.yaml:3 size',
      'shop/charts/redis/values.yaml:2 size',
    ]);
    expect(await definitions(inCache('a: {{ .Values.global.zo‸ne }}'))).toEqual(['shop/values.yaml:1 zone']);
  });

  it('has its comments and keys', async () => {
    expect(await hover(values('cache: {si‸ze: 2}'))).toContain('In gigabytes');
    expect(await offered(values('cache:\n  size: 2\n  ‸'))).toEqual(['port: ', 'enabled: ', 'global:']);
    expect(await offered(values('global:\n  ‸'))).toEqual(['zone: ']);
  });
});

describe('completion in a template', () => {
  it.each([
    'a: {{ .Values.image.‸',
    'a: {{ .Values.image.x‸ }}',
    '{{- if and .Values.debug (eq $.Values.image.‸ }}\na: b\n{{- end }}',
    '{{- if .Values.debug }}\n{{- else if .Values.image.‸ }}\n{{- end }}',
    '{{- with .Values.image }}\na: {{ .‸ }}\n{{- end }}',
    '{{- with .Values.image }}\na: {{ .t‸',
    '{{- range .Values.image.‸ }}\na: {{ .name }}\n{{- end }}',
    '{{- $image := .Values.image }}\na: {{ quote $image.‸ }}',
  ])('offers the keys in %j', async (data) => {
    expect(await offered(template(data))).toEqual(['repository', 'tag']);
  });

  it('offers no values on the root context', async () => {
    expect(await offered(template('a: {{ .‸ }}'))).toEqual([]);
  });
});

describe('the name of a helper', () => {
  const LIBRARY = {
    'shop/Chart.yaml': chartFile('shop', 'dependencies: [{name: lib, version: 1.0.0, repository: "file://../lib"}]\n'),
    'lib/Chart.yaml': chartFile('lib', 'type: library\n'),
    'lib/templates/_names.tpl':
      '{{/* The short name */}}\n{{ define "name" }}a{{ end }}\n{{ define "both" }}a{{ end }}',
    ...helpers('{{/* {{ define "old" }} */}}\n{{ define "both" }}b{{ end }}{{ define "name" }} {{ end }}'),
  };

  it('leads to the definition that wins', async () => {
    expect(await definitions(template('a: {{ include "bo‸th" . }}', LIBRARY))).toEqual([
      'shop/templates/_helpers.tpl:2 both',
    ]);
    expect(await definitions(template('a: {{ template "na‸me" }}', LIBRARY))).toEqual([
      'lib/templates/_names.tpl:2 name',
    ]);
  });

  it('is explained and completed', async () => {
    expect(await hover(template('a: {{ include "na‸me" . }}', LIBRARY))).toBe('The short name');
    expect(await offered(template('a: {{ include "‸', LIBRARY))).toEqual(['both', 'name']);
  });

  it('is found in a library that nothing uses', async () => {
    const editor = await editorOn({
      'lib/Chart.yaml': LIBRARY['lib/Chart.yaml'],
      'lib/templates/_names.tpl': LIBRARY['lib/templates/_names.tpl'],
      'lib/templates/_labels.tpl': '{{ define "labels" }}{{ include "na‸me" . }}{{ end }}',
    });
    expect(await editor.definitions()).toEqual(['lib/templates/_names.tpl:2 name']);
  });
});

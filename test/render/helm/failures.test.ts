import { expect, it } from 'vitest';
import { unknownValue } from '../../../src/model/unknown.ts';
import { configMap, describeHelms, metadata, setFlag } from './support.ts';

const reasons = ({ gaps }) => gaps.map(({ reason }) => reason);
const NEEDS =
  'dependencies: [{name: db, version: 1.0.0, repository: "https://charts.example.com", condition: db.enabled}]';

describeHelms('a chart that does not render', (render) => {
  it.each([
    ['{{ nope }}', 'app/templates/a.yaml:7 function "nope" is not defined'],
    ['{{-end }}', 'app/templates/a.yaml:7 {{- needs a space after it'],
    ['{{ print “a” }}', "app/templates/a.yaml:7 an action cannot hold the character U+201C '“' here"],
    ['{{ .Values.a.b }}', 'app/templates/a.yaml:7 .Values.a.b: b is looked up in a, which has no value'],
    ['{{ include "deep" . }}', 'app/templates/_a.tpl:2 .Values.x.y: y is looked up in x, which has no value'],
    ['{{ include "nope" . }}', 'app/templates/a.yaml:7 no template is named "nope"'],
    ['{{ required "give a" .Values.a }}', 'app/templates/a.yaml:7 give a'],
    [
      '{{ upper .Values.a }}',
      'app/templates/a.yaml:7 upper needs a string, and gets no value, as the value a is not set',
    ],
    [
      '{{ $p := .Values.db }}{{ b64enc $p.port }}',
      'app/templates/a.yaml:7 b64enc needs a string, and gets a number, from the value db.port',
    ],
    [
      '{{ tpl .Values.db.url . }}',
      'app/templates/a.yaml:7 tpl cannot parse its text: the action is never closed, from the value db.url',
    ],
    [
      '{{ with .Values.db }}{{ .Values.a }}{{ end }}',
      "app/templates/a.yaml:7 .Values.a: a is looked up in Values, which has no value; the dot is not the chart's root here, which is $",
    ],
    ['x: y', 'app/templates/a.yaml:7 the template does not write a valid manifest: bad indentation of a mapping entry'],
  ])('fails at the line of %s', async (text, failure) => {
    const files = {
      'values.yaml': 'db: {port: 5432, url: "{{ .Release.Name"}',
      'templates/_a.tpl': '{{ define "deep" }}\n{{ .Values.x.y }}{{ end }}',
      'templates/a.yaml': configMap(`a: b\nc: ${text}`),
    };
    expect((await render(files)).failure).toBe(failure);
  });

  it.each([
    [{ 'values.yaml': 'a: b\nc: d: e' }, {}, /^app\/values.yaml:2 /],
    [{ 'Chart.yaml': 'apiVersion: v2\nname: app\nversion: one' }, {}, /^app\/Chart.yaml#version .*invalid/],
    [{ '.helmignore': '# x\n**/a' }, {}, /^app\/.helmignore:2 .*\*\*/],
    [
      { 'Chart.yaml': metadata('app', 'kubeVersion: "<1.20"') },
      { kubeVersion: '1.30.1' },
      /^app\/Chart.yaml#kubeVersion /,
    ],
    [{}, { release: '--post-renderer=x' }, /^deploy.sh:1 Helm refuses the release name/],
    [{}, { chart: { kind: 'local', path: 'nope' } }, /^deploy.sh:1 there is no chart at nope/],
  ])('fails at the cause for %j %j', async (files, request, failure) => {
    expect((await render(files, request)).failure).toMatch(failure);
  });

  it('leads from the template to the line that sets the value at fault', async () => {
    const files = { 'templates/a.yaml': configMap('a: {{ upper .Values.port }}'), '../prod.yaml': 'port: 80' };
    const { failures, show } = await render(files, { valueFiles: ['prod.yaml'] });
    expect(failures[0].related.map(({ at, label }) => `${show(at)} ${label}`)).toEqual([
      'prod.yaml#port the value port',
    ]);
  });

  it('points at the value that breaks the schema, without repeating it', async () => {
    const schema = JSON.stringify({ properties: { db: { properties: { key: { pattern: '^x' } } } } });
    const { failure } = await render(
      { 'values.schema.json': schema, '../prod.yaml': 'db: {key: hunter2}' },
      { valueFiles: ['prod.yaml'] },
    );
    expect(failure).toMatch(/^prod.yaml#db.key the values break the chart's schema at db.key: .*does not match/i);
    expect(failure).not.toContain('hunter2');
  });

  const withSchema = (image, values) => ({
    'values.schema.json': JSON.stringify({ properties: { image } }),
    'values.yaml': `image: ${values}`,
    'templates/a.yaml': configMap('a: b'),
  });

  it.each([
    ['one of two keys', { anyOf: [{ required: ['digest'] }, { properties: { tag: { minLength: 1 } } }] }, '{tag: ""}'],
    ['two keys', { properties: { name: { minLength: 1 }, tag: { minLength: 1 } } }, '{name: "", tag: ""}'],
    ['a pattern in an empty default', { properties: { tag: { pattern: '^v' } } }, '{tag: ""}'],
  ])('takes a schema that wants %s for a gap only in open input', async (_, image, values) => {
    const open = await render(withSchema(image, values), { open: true });
    expect([open.failure, open.gaps.length]).toEqual(['', 1]);
    expect((await render(withSchema(image, values))).failure).toMatch(/schema at image\b/);
  });

  it('names the same broken value, in whatever order Helm lists them', async () => {
    const keys = [...'hgfedcba'];
    const image = { properties: Object.fromEntries(keys.map((key) => [key, { type: 'integer' }])) };
    const { failure } = await render(withSchema(image, `{${keys.map((key) => `${key}: x`).join(', ')}}`), {
      open: true,
    });
    expect(failure).toMatch(/^app\/values.yaml#image.a the values break the chart's schema at image.a: .*integer/);
  });

  const demanding = {
    'templates/a.yaml': configMap('a: {{ required "give a" .Values.a }}', 'a'),
    'templates/b.yaml': configMap('b: c', 'b'),
  };

  it.each([{ open: true }, { valuesUnseen: true }])(
    'leaves out a template that lacks a value, with %j',
    async (request) => {
      const chart = await render(demanding, request);
      expect([chart.failure, ...chart.objects.map(({ name }) => name)]).toEqual(['', 'b']);
      expect(reasons(chart)).toEqual(['templates/a.yaml of chart app is left out: give a']);
    },
  );

  it.each([
    ['{{ index .Values "a" "b" }}', {}, 1],
    ['{{ .Values.a | replace "x" "y" }}', {}, 1],
    ['{{ .Values.a.b }}', { 'values.yaml': 'a:' }, 1],
    ['{{ .Values.a.b }}', {}, 1],
    ['{{ .Values.a.b }}', { 'values.yaml': 'x: 1' }, 1],
    ['{{ $values := .Values }}{{ $values.global.region }}', {}, 1],
    ['{{ .values.image.tag }}', { 'values.yaml': 'image: {tag: a}' }, 0],
    ['{{ .Values.images.b }}', { 'values.yaml': 'image: 1' }, 0],
    ['{{ .Values.images.b }}', { 'values.yaml': 'image: 1\n# images:\n#   b: c' }, 1],
    ['{{ .Values.images.b }}', { 'values.yaml': 'image: 1', 'ci/a.yaml': 'images: {b: c}' }, 1],
    ['{{ .Values.image.name }}:{{ .Values.image.tag }}', { 'values.yaml': 'image: {}' }, 1],
    ['{{ include "outer" . }}', {}, 0],
    ['{{ include "outer" . }}', { '../Chart.yaml': '', '../templates/_a.tpl': '{{ define "outer" }}{{ end }}' }, 1],
    ['shop:{{ .Values.tag }}', { 'values.yaml': 'tag: ""' }, 1],
    ['shop: {{ .Values.tag }}', { 'values.yaml': 'tag: a' }, 0],
    ['shop: {{ .Values.tag }}', { 'values.yaml': 'tag: a', 'values-prod.yaml': 'tag: ""' }, 1],
    ['{{ .Values.imgae.tag }}', { 'values.yaml': 'image: {tag: a}' }, 0],
  ])('tells a value left to the user from a slip in an open chart: %s with %j', async (text, files, gaps) => {
    const chart = await render({ ...files, 'templates/a.yaml': configMap(`a: ${text}`) }, { open: true });
    expect([chart.gaps.length, chart.failures.length]).toEqual([gaps, 1 - gaps]);
  });

  it('never fails on output that Helm accepts', async () => {
    const chart = await render({ 'templates/a.yaml': configMap('a: "x\ny"\nb: [\nc,\n]\nd: "e"#f') });
    expect([chart.failure, chart.objects.length + chart.gaps.length]).toEqual(['', 1]);
  });

  it('blames an unknown value for a refusal, but not for a missing value', async () => {
    const values = [setFlag(`mode=${unknownValue('$MODE')}`)];
    const picky = await render(
      { 'templates/a.yaml': '{{ if ne .Values.mode "a" }}{{ fail "bad mode" }}{{ end }}' },
      { values },
    );
    expect([picky.failure, picky.gaps.length]).toEqual(['', 1]);
    expect((await render(demanding, { values })).failure).toMatch(/give a/);
  });

  it('takes a refusal that may depend on the cluster as a gap', async () => {
    const files = { 'templates/a.yaml': '{{ if not (lookup "v1" "Secret" "a" "b") }}{{ fail "no Secret" }}{{ end }}' };
    expect((await render(files)).failure).toBe('');
    expect((await render(files, { mode: 'template' })).failure).toMatch(/no Secret/);
    const unguarded = { 'templates/a.yaml': '{{ (lookup "v1" "Secret" "a" "b").data.key }}' };
    expect([
      (await render(unguarded)).failure,
      (await render(unguarded, { mode: 'template' })).failures.length,
    ]).toEqual(['', 1]);
    const addOn = '{{ if not (.Capabilities.APIVersions.Has "cert-manager.io/v1") }}{{ fail "no API" }}{{ end }}';
    expect((await render({ 'templates/a.yaml': addOn }, { mode: 'template' })).failure).toBe('');
  });

  it('renders without a missing dependency, its helpers and its defaults', async () => {
    const chart = await render({
      'Chart.yaml': metadata('app', NEEDS),
      'templates/a.yaml': configMap(
        'host: {{ include "db.host" . }}\n{{- include "db.more" . | nindent 2 }}\nown: {{ include "own" . }}',
      ),
      'templates/b.yaml': '{{ define "own" }}kept{{ end }}{{ .Values.db.auth.user }}',
    });
    expect([chart.data.at('host').unknown, chart.data.at('own').value]).toEqual([true, 'kept']);
    expect(reasons(chart).sort()).toEqual([
      expect.stringContaining('without the helpers of its dependencies'),
      'chart db comes from https://charts.example.com',
      expect.stringContaining('templates/b.yaml of chart app is left out'),
    ]);
    expect(chart.charts[0].missingDependencies).toMatchObject([{ name: 'db' }]);
    expect([chart.gaps[0].hides({ group: '' }), chart.gaps[0].hides({ group: 'helm.toolkit.fluxcd.io' })]).toEqual([
      true,
      false,
    ]);
  });

  it('gives up a helper that needs a missing dependency, and not every template that calls it', async () => {
    const callers = Array.from({ length: 12 }, (_, index) => [
      `templates/${index}.yaml`,
      configMap('port: {{ include "port" . }}', `c${index}`),
    ]);
    const chart = await render({
      'Chart.yaml': metadata('app', NEEDS),
      'templates/_a.tpl': '{{ define "port" }}{{ .Values.db.service.port }}{{ end }}',
      ...Object.fromEntries(callers),
    });
    expect([chart.objects.length, chart.data.at('port').unknown]).toEqual([12, true]);
    expect(reasons(chart).slice(1)).toEqual([expect.stringContaining('is rendered without its helper port')]);
  });

  it("leaves to --fetch what an open chart lacks of a dependency's defaults, but not of its own values", async () => {
    const files = {
      'Chart.yaml': metadata('app', NEEDS),
      'templates/a.yaml': '{{ .Values.db.auth.user }}',
      'templates/b.yaml': '{{ required "give a host" .Values.host }}',
    };
    const { gaps } = await render(files, { open: true });
    const downloadOf = (file) => gaps.filter(({ reason }) => reason.startsWith(file)).map(({ download }) => download);
    expect(['templates/a.yaml', 'templates/b.yaml'].map(downloadOf)).toEqual([['needed'], [undefined]]);
  });

  it('keeps a template that only takes the checksum of one that is left out', async () => {
    const sum = configMap('sum: {{ include (print $.Template.BasePath "/a.yaml") . | sha256sum }}', 'b');
    const chart = await render({ ...demanding, 'templates/b.yaml': sum }, { open: true });
    expect(chart.objects.map(({ name }) => name)).toEqual(['b']);
    expect(reasons(chart)).toEqual(['templates/a.yaml of chart app is left out: give a']);
  });

  it.each(['', '{{ $_ := set .Values "seen" "from b" }}'])(
    'keeps what ran before a template that is left out, but not what that one did: %j',
    async (change) => {
      const chart = await render(
        {
          'templates/c.yaml': `{{ $_ := set .Values "seen" "from c" }}\n${configMap('c: d', 'c')}`,
          'templates/b.yaml': `${change}{{ required "give b" .Values.b }}`,
          'templates/a.yaml': configMap('seen: {{ .Values.seen }}', 'a'),
        },
        { open: true },
      );
      expect(chart.objects.map(({ name }) => name)).toEqual(['a', 'c']);
      expect(chart.data.at('seen').value).toBe('from c');
    },
  );

  it('leaves out the lines of a missing helper that is wrapped, or printed under `with`', async () => {
    const chart = await render({
      'Chart.yaml': metadata('app', NEEDS),
      'templates/_a.tpl': '{{ define "own" }}\n{{- include "db.labels" . }}\n{{- end }}',
      'templates/a.yaml': configMap(
        'a: b\n{{- include "own" . | nindent 2 }}\n{{- with (include "db.notes" .) }}\n{{- . | nindent 2 }}\n{{- end }}',
      ),
    });
    expect(chart.data.value).toEqual({ a: 'b' });
  });

  it('keeps a missing helper that gives a name unknown, though it is assigned, or passed to one that writes lines', async () => {
    const chart = await render({
      'Chart.yaml': metadata('app', NEEDS),
      'templates/_a.tpl': '{{ define "own" }}\n{{- include "db.name" . }}\n{{- end }}',
      'templates/b.yaml': '{{ include "db.lines" (include "db.name" .) | nindent 2 }}',
      'templates/a.yaml': `{{- $name := include "own" . }}\n${configMap('a: {{ $name }}', '{{ include "own" . }}')}`,
    });
    expect([chart.objects[0].at('metadata', 'name').unknown, chart.data.at('a').unknown]).toEqual([true, true]);
  });

  it('lets a missing dependency that is switched off hide and excuse nothing', async () => {
    const chart = await render({
      'Chart.yaml': metadata('app', NEEDS),
      'values.yaml': 'db: {enabled: false}',
      'templates/a.yaml': '{{ .Values.a.b }}',
    });
    expect([chart.gaps.map(({ hides }) => hides), chart.charts[0].missingDependencies]).toEqual([[undefined], []]);
    expect(chart.failure).toMatch(/which has no value/);
  });
});

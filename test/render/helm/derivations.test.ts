import { expect, it } from 'vitest';
import { showStandIns } from '../../../src/model/chart.ts';
import { unknownValue } from '../../../src/model/unknown.ts';
import { configMap, describeHelms, job, metadata, setFlag } from './support.ts';

const UNSTABLE = {
  now: 'now | date "2006"',
  nowField: 'now.Unix',
  nowArgument: 'date "01" now | sha256sum',
  modified: 'now | dateModify "-1h" | htmlDate',
  releaseTime: '.Release.Time | date "02"',
  zone: 'dateInZone "15" "" "UTC"',
  ago: 'ago (toDate "2006" "2020")',
  alpha: '4 | randAlpha | upper',
  ascii: 'randAscii 1',
  numeric: 'randNumeric 3',
  bytes: 'randBytes 8',
  int: 'add (randInt 1 9) 1',
  uuid: 'print uuidv4',
  shuffle: 'shuffle "abc"',
  bcrypt: 'bcrypt "a"',
  htpasswd: 'htpasswd "a" "b"',
  aes: 'encryptAES "k" "text"',
  key: 'genPrivateKey "rsa"',
  certificate: '(genSignedCert "a" nil (list "a") 1 (genCA "ca" 1)).Cert',
  literal: 'tpl "{{ randAlpha 4 }}" .',
  escaped: 'tpl "{{ date \\"2006\\" now }}" .',
  keys: 'keys (dict "a" 1 "b" 2) | join ","',
};

const STABLE = {
  fixed: 'toDate "2006-01-02" "2020-05-06" | date "Jan 2006"',
  epoch: 'date "2006" 1700000000',
  length: 'randAlphaNum 7 | len',
  roundTrip: 'encryptAES "k" "text" | decryptAES "k"',
  oneKey: 'keys (dict "a" 1) | first',
  noKeys: 'keys dict | join ","',
  hasKey: 'has "a" (keys (dict "a" 1 "b" 2))',
};

const lines = (calls) =>
  Object.entries(calls)
    .map(([key, call]) => `${key}: {{ ${call} | quote }}`)
    .join('\n');

describeHelms('what a field derives from', (render) => {
  it('runs no program, and passes over the calls in NOTES.txt', async () => {
    const chart = await render({
      'templates/a.yaml': configMap('a: now'),
      'templates/NOTES.txt': '{{ now }} {{ .Release.Revision }}',
    });
    expect(chart.runs()).toBe(0);
    expect(chart.objects[0].derivation).toBeUndefined();
  });

  it('blames each call of the clock or chance for its own field', async () => {
    const { data, show, failure } = await render({ 'templates/a.yaml': configMap(lines({ ...UNSTABLE, ...STABLE })) });
    expect(failure).toBe('');
    const blamed = Object.keys(UNSTABLE).map((key) =>
      data.at(key).derivation?.unstable.calls.map(({ origin }) => show(origin)),
    );
    expect(blamed).toEqual(Object.keys(UNSTABLE).map((_, index) => [`app/templates/a.yaml:${index + 6}`]));
    expect(Object.keys(STABLE).filter((key) => data.at(key).derivation)).toEqual([]);
    expect(data.value).toMatchObject({
      fixed: 'May 2020',
      epoch: '2023',
      length: '7',
      roundTrip: 'text',
      oneKey: 'a',
      noKeys: '',
    });
  });

  it('gives pinned values the length of real ones', async () => {
    const lengths = {
      alpha: 4,
      ascii: 1,
      numeric: 3,
      bytes: 12,
      uuid: 36,
      shuffle: 3,
      bcrypt: 60,
      htpasswd: 62,
      nowField: 10,
    };
    const calls = Object.keys(lengths).map((key) => [key, `${UNSTABLE[key]} | toString | len`]);
    const { data } = await render({ 'templates/a.yaml': configMap(lines(Object.fromEntries(calls))) });
    expect(Object.fromEntries(data.entries().map(([key, { value }]) => [key, Number(value)]))).toEqual(lengths);
  });

  it('follows a call through a subchart, its helper and a hash, and names the value that selects it', async () => {
    const { data, show } = await render({
      'values.yaml': 'sub: {fresh: true}',
      'charts/sub/Chart.yaml': metadata('sub'),
      'charts/sub/templates/_a.tpl':
        '{{ define "id" }}{{ if .Values.fresh }}\n{{ uuidv4 }}{{ else }}\n{{ now }}{{ end }}{{ end }}',
      'charts/sub/templates/a.yaml': configMap('a: {{ include "id" . | sha256sum }}'),
    });
    const calls = data.at('a').derivation.unstable.calls.map((call) => [call.origin, ...call.selectedBy].map(show));
    expect(calls).toEqual([['app/charts/sub/templates/_a.tpl:2', 'app/values.yaml#sub.fresh']]);
  });

  it('pins a call in a value only where `tpl` runs it', async () => {
    const { data, show } = await render({
      'values.yaml': 'run: "{{ randAlpha 3 }}"\nkept: "at {{ now }}"',
      'templates/a.yaml': configMap('run: {{ tpl .Values.run . }}\nkept: {{ .Values.kept | quote }}'),
    });
    expect(show(data.at('run').derivation.unstable.calls[0].origin)).toBe('app/values.yaml#run');
    expect([data.at('kept').value, data.at('kept').derivation]).toEqual(['at {{ now }}', undefined]);
  });

  const guarded = {
    'templates/a.yaml': `{{ $old := lookup "v1" "ConfigMap" "default" "config" }}
${configMap('kept: {{ dig "data" "kept" (randAlpha 5) $old }}\nlost: {{ randAlpha 5 }}')}`,
  };

  it('sees that `lookup` guards a field under Helm', async () => {
    const { data } = await render(guarded);
    expect(['kept', 'lost'].map((key) => data.at(key).derivation)).toMatchObject([
      { unstable: { guarded: true }, revision: false },
      { unstable: { guarded: false }, revision: false },
    ]);
  });

  it('sees that it does not where the chart is only printed', async () => {
    const { data, charts, show } = await render(guarded, { mode: 'template' });
    expect(data.at('kept').derivation.unstable.guarded).toBe(false);
    expect(show(charts[0].unansweredLookup.origin)).toBe('app/templates/a.yaml:1');
  });

  it('sets the revision in subcharts too, and keeps the objects of both actions', async () => {
    const { objects, charts } = await render({
      'templates/a.yaml': `{{ if .Release.IsInstall }}\n${configMap('a: b')}{{ end }}`,
      'templates/b.yaml': `{{ if .Release.IsUpgrade }}\n${job('up-{{ .Release.Revision }}')}{{ end }}`,
      'charts/sub/Chart.yaml': metadata('sub'),
      'charts/sub/templates/deep/a.yaml': job('sub-{{ with .Release }}{{ .Revision }}{{ end }}'),
    });
    expect(
      objects.map((object) => [
        object.name,
        object.provenance.only,
        object.at('metadata', 'name').derivation?.revision,
      ]),
    ).toEqual([
      ['config', 'install', undefined],
      ['sub-1', undefined, true],
      ['up-2', 'upgrade', true],
    ]);
    expect(charts[0].jobNames.get('sub-1').atRevision100).toBe('sub-100');
  });

  it('sees a version through a hash and an alias', async () => {
    const pod = '  template: {spec: {containers: [{image: "shop:{{ .Values.tag }}"}]}}\n';
    const named = (name) => job(name).replace('  template: {}\n', pod);
    const { objects } = await render({
      'Chart.yaml': metadata('app', 'dependencies: [{name: sub, alias: other, version: 1.0.0}]'),
      'charts/sub/Chart.yaml': metadata('sub'),
      'charts/sub/values.yaml': 'tag: v2.1',
      'charts/sub/templates/a.yaml': [
        named('a{{ sha1sum .Values.tag }}'),
        named('b{{ sha1sum .Chart.Version }}'),
        named('{{ .Chart.Name }}'),
      ].join('---\n'),
    });
    expect(objects.map((object) => object.at('metadata', 'name').derivation?.version)).toEqual([true, true, undefined]);
  });

  it('keeps an object that Helm drops for its hook, and traces it', async () => {
    const { objects, trace } = await render({
      'templates/a.yaml': job('a\n  annotations:\n    helm.sh/hook: preinstall'),
    });
    expect(objects[0].annotation('helm.sh/hook').value).toBe('preinstall');
    expect(await trace(objects[0].annotation('helm.sh/hook'))).toEqual(['app/templates/a.yaml:6']);
  });

  it('takes an upgrade that fails as a gap', async () => {
    const chart = await render({
      'templates/a.yaml': `${configMap('a: b')}{{ if .Release.IsUpgrade }}{{ fail "never" }}{{ end }}`,
    });
    expect([chart.objects.length, chart.failure, ...chart.gaps.map(({ reason }) => reason)]).toEqual([
      1,
      '',
      'chart app does not render as an upgrade: never',
    ]);
  });
});

describeHelms('stand-ins', (render) => {
  it('are spelt as what they stand for in names', async () => {
    const chart = await render({
      'templates/a.yaml': job('a-{{ now | date "2006-01-02-15-04" }}-x'),
      'templates/b.yaml': job('b{{ now | unixEpoch }}'),
      'templates/c.yaml': job('c-{{ randAlpha 5 }}'),
      'templates/d.yaml': job('d-2030'),
    });
    const names = chart.objects.map(({ name }) => showStandIns(name, chart.charts));
    expect(names).toEqual(['a-<time>-x', 'b<time>', 'c-<random>', 'd-2030']);
  });

  it('are each blamed for their own field, in a text that `tpl` runs too', async () => {
    const chart = await render({
      'templates/a.yaml': configMap(lines({ a: 'randAlpha 9', b: 'uuidv4', c: 'tpl `{{ randAlpha 30 }}` .' })),
    });
    const calls = (key) => chart.data.at(key).derivation.unstable.calls.map(({ name }) => name);
    expect(['a', 'b', 'c'].map(calls)).toEqual([['randAlpha'], ['uuidv4'], ['randAlpha']]);
  });
});

describeHelms('the marks on a value', (render) => {
  const callsAt = (data, key) => data.at(key).derivation?.unstable.calls.map(({ name }) => name);

  it('follow it through maps, lists and YAML', async () => {
    const data =
      '{{- dict "a" (randAlpha 4) "b" (list uuidv4 1 | first) "c" "fixed" | toYaml | fromYaml | toYaml | nindent 2 }}';
    const chart = await render({ 'templates/a.yaml': configMap(data) });
    expect([...'abc'].map((key) => callsAt(chart.data, key))).toEqual([['randAlpha'], ['uuidv4'], undefined]);
  });

  it('leave out a default that is not used, and keys that are sorted', async () => {
    const helper =
      '{{ define "x" }}{{ default (randAlpha 4) "a" }}{{ keys (dict "a" 1 "b" 2) | sortAlpha }}{{ uuidv4 }}{{ end }}';
    const chart = await render({
      'templates/_a.tpl': helper,
      'templates/a.yaml': configMap('a: {{ include "x" . | sha1sum }}'),
    });
    expect(callsAt(chart.data, 'a')).toEqual(['uuidv4']);
  });

  it('give way to the calls of the template where only a condition reads one', async () => {
    const chart = await render({
      'templates/a.yaml': configMap('a: {{ if eq (randInt 0 2) 0 }}x{{ else }}z{{ end }}'),
    });
    expect(callsAt(chart.data, 'a')).toEqual(['randInt']);
  });

  it('keep what is made from an unknown value unknown', async () => {
    const values = [setFlag(`n=${unknownValue('$N')}`)];
    const text = lines({ number: 'add 1 (int .Values.n)', encoded: 'b64enc .Values.n', known: 'upper "a"' });
    const { data } = await render({ 'templates/a.yaml': configMap(`${text}\nbare: {{ int .Values.n }}`) }, { values });
    expect(data.entries().map(([, field]) => field.unknown)).toEqual([true, true, false, true]);
  });
});

describeHelms('a helper that is included again with the same dot', (render) => {
  const twice = async (helper, between = '') => {
    const { objects } = await render({
      'values.yaml': 'a: old\nlist: [b, a]',
      'templates/_a.tpl': `{{ define "inner" }}own{{ end }}{{ define "x" }}${helper}{{ end }}`,
      'templates/b.yaml': configMap(`first: {{ include "x" . | quote }}${between}`, 'b'),
      'templates/a.yaml': configMap('first: {{ include "x" . | quote }}', 'a'),
    });
    return objects.map((object) => object.at('data', 'first').value).reverse();
  };

  it.each([
    ['{{ .Values.a }}', '', ['old', 'old']],
    ['{{ .Values.a }}', '{{ $_ := set .Values "a" "new" }}', ['old', 'new']],
    ['{{ .Values.a }}', '{{ $_ := mergeOverwrite .Values (dict "a" "new") }}', ['old', 'new']],
    ['{{ $_ := set .Values "a" (print .Values.a "+") }}{{ .Values.a }}', '', ['old+', 'old++']],
    ['{{ index . "Template" "Name" | base }}', '\nagain: {{ include "x" . }}', ['b.yaml', 'a.yaml']],
    [
      '{{ include "inner" . }}',
      '\nother: {{ tpl `{{ define "inner" }}new{{ end }}{{ include "x" . }}` . }}',
      ['own', 'own'],
    ],
  ])('writes what it would anew: %s, then %j', async (helper, between, texts) => {
    expect(await twice(helper, between)).toEqual(texts);
  });
});

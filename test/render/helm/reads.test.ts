import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Field } from '../../../src/model/field.ts';
import { startOf } from '../../../src/model/origin.ts';
import { removeIn } from '../../../src/model/write.ts';
import { metadata, render } from './support.ts';

const fieldOf = (values) => new Field(values, startOf('prod.yaml'));

const renderWith = (template, values, files = {}) =>
  render({ 'templates/a.yaml': template, ...files }, { values: [{ kind: 'values', values: fieldOf(values) }] });

const unusedOf = ({ charts }) => charts[0].values.unused.filter(({ isDefault }) => !isDefault);
const unread = async (...args) => unusedOf(await renderWith(...args)).map(({ path }) => path);

describe('what a template can read', () => {
  const VALUES = { a: { x: 1, y: 2 }, b: { x: 3, y: 4 } };

  it.each([
    ['{{ if .Values.a }}{{ end }}', 'a.x a.y b'],
    ['{{ if false }}{{ .Values.a.x }}{{ else }}{{ toYaml .Values.b }}{{ end }}', 'a.y'],
    ['{{ with .Values.a }}{{ .x }}{{ $.Values.b.y }}{{ end }}', 'a.y b.x'],
    ['{{ range .Values }}{{ .x }}{{ end }}', 'a.y b.y'],
    ['{{ $v := .Values.a }}{{ if 1 }}{{ $v = .Values.b }}{{ end }}{{ $v.x }}', 'a.y b.y'],
    ['{{ index .Values "a" "x" }}{{ dig "b" "y" "" .Values.AsMap }}', 'a.y b.x'],
    ['{{ hasKey .Values.a "x" }}{{ pluck "y" .Values.b }}', 'a.y b.x'],
    ['{{ (index .Values .Release.Name).x }}', 'a.y b.y'],
    ['{{ (.Values.a | default .Values.b).x }}', 'a.y b.y'],
    ['{{ (mergeOverwrite (deepCopy .Values.a) .Values.b).x }}', 'a.y b.y'],
    ['{{ $_ := merge .Values.a .Values.b }}{{ .Values.a.x }}', 'a.y'],
    ['{{ $_ := merge (dict "in" .Values.a) (dict "in" .Values.b) }}{{ .Values.a.x }}', 'a.y b.y'],
    ['{{ (toYaml .Values.a | fromYaml).x }}', 'a.y b'],
    ['{{ toYaml (omit .Values.a "x") }}{{ toYaml (pick .Values.b "x") }}', 'a.x b.y'],
    ['{{ sha256sum (toString .Values.a) }}{{ keys .Values.b }}', ''],
    ['{{ $v := .Values }}{{ range splitList "." "a.x" }}{{ $v = index $v . }}{{ end }}{{ $v }}', 'a.y b'],
    [
      '{{ $v := 0 }}{{ range list 1 2 }}{{ $v = $.Values.a }}{{ break }}{{ $v = $.Values.b }}{{ end }}{{ $v.x }}',
      'a.y b.y',
    ],
    [
      '{{ $v := dict }}{{ $w := dict }}{{ range until 2 }}{{ $v = $w }}{{ $w = $.Values.a }}{{ end }}{{ $v.x }}',
      'a.y b',
    ],
    ['{{ define "h" }}{{ (index . 1).x }}{{ end }}{{ include "h" (list $ .Values.a) }}', 'a.y b'],
    [
      '{{ define "h" }}{{ $_ := set .to "v" .v }}{{ end }}{{ $d := dict }}{{ template "h" dict "to" $d "v" .Values.a }}{{ $d.v.x }}',
      'a.y b',
    ],
    [
      '{{ define "h.1" }}{{ .a.x }}{{ end }}{{ define "g" }}{{ .b }}{{ end }}{{ include (printf "h.%v" now) .Values }}',
      'a.y b',
    ],
    ['{{ define "key" }}a{{ end }}{{ (get .Values (include "key" .)).x }}', 'a.y b'],
    ['{{ define "r" }}{{ range . }}{{ include "r" . }}{{ end }}{{ end }}{{ include "r" .Values.a }}', 'b'],
    ['{{ tpl "{{ .x }}" .Values.a }}', 'a.y b'],
    ['{{ tpl (printf "{{ .Values.a.%s }}" "x") . }}', 'b'],
  ])('%s', async (template, paths) => {
    expect((await unread(template, VALUES)).join(' ')).toBe(paths);
  });

  it('follows what one template leaves in the root context for another', async () => {
    const files = { 'templates/z.yaml': '{{ $_ := set $ "shared" .Values.a }}' };
    expect(await unread('{{ .shared.x }}', VALUES, files)).toEqual(['a.y', 'b']);
  });

  it('follows a file that is included by its path', async () => {
    const template = '{{ include (print $.Template.BasePath "/_part.tpl") .Values.a }}';
    expect(await unread(template, VALUES, { 'templates/_part.tpl': '{{ .x }}' })).toEqual(['a.y', 'b']);
  });

  it('follows subcharts, their globals, and what Helm reads for them', async () => {
    const dependency =
      '{name: db, version: 1.0.0, alias: store, condition: on.db, tags: [data], import-values: [{child: out, parent: in}]}';
    const files = {
      'Chart.yaml': metadata('app', `dependencies: [${dependency}]`),
      'charts/db/Chart.yaml': metadata('db'),
      'charts/db/templates/a.yaml': '# {{ .Values.global.x }}',
    };
    const both = { x: 1, y: 2 };
    const values = {
      store: { ...both, out: both, global: both },
      global: both,
      on: { db: true, web: true },
      tags: { data: true },
    };
    expect(await unread('# {{ .Subcharts.store.Values.x }}', values, files)).toEqual([
      'store.y',
      'store.global.y',
      'global.y',
      'on.web',
    ]);
  });

  it('takes a helper that is out of view to read all that it is given', async () => {
    const files = { 'Chart.yaml': metadata('app', 'dependencies: [{name: common, version: 1.0.0}]') };
    expect(await unread('{{ include "common.image" .Values.a }}', VALUES, files)).toEqual(['b']);
  });

  it('says nothing of a chart that is too intricate', async () => {
    const helper = (level) =>
      `{{ define "h${level}" }}${['l', 'r'].map((key) => `{{ include "h${level + 1}" (dict "${key}" .) }}`).join('')}{{ end }}`;
    const helpers = Array.from({ length: 40 }, (_, level) => helper(level)).join('');
    expect(await unread(`${helpers}{{ if false }}{{ include "h0" . }}{{ end }}`, VALUES)).toEqual([]);
  });
});

it('renders the same without each key that it calls unread', async () => {
  const key = fc.constantFrom('a', 'b', 'c');
  const spell = (...parts) => fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)));
  const text = (...parts) => spell(...parts).map((all) => all.join(''));
  const { body } = fc.letrec((tie) => {
    const [map, inner] = [tie('map'), tie('body')];
    const name = fc.oneof(text('"', key, '"'), fc.constant('$k'));
    return {
      map: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('.', '$v', '$d', '$.Values.a', '$.Values.b', '$.Values.c.a'),
        text('(', map, ').', key),
        text('(get ', map, ' ', name, ')'),
        text('(dict ', name, ' ', map, ')'),
        text('(default ', map, ' ', map, ')'),
        text(
          '(',
          fc.constantFrom('merge', 'mergeOverwrite'),
          ' ',
          fc.oneof(map, text('(deepCopy ', map, ')')),
          ' (deepCopy ',
          map,
          '))',
        ),
        text('(', fc.constantFrom('omit', 'pick'), ' ', map, ' ', name, ')'),
        text('(toYaml ', map, ' | fromYaml)'),
        text('(last (append (list ', map, ') ', map, '))'),
      ),
      statement: fc.oneof(
        { maxDepth: 3 },
        text('{{ toJson (', map, ').', key, ' }}'),
        text('{{ $v = ', map, ' }}'),
        text('{{ $k = "', key, '" }}'),
        text('{{ $_ := set ', fc.constantFrom('$d', '$v'), ' ', name, ' (deepCopy ', map, ') }}'),
        text('{{ include "h" (dict "to" $d "from" ', map, ') }}'),
        text('{{ ', fc.constantFrom('if', 'with', 'range'), ' ', map, ' }}', inner, '{{ end }}'),
        text('{{ range $k = list "a" "b" }}', inner, '{{ end }}'),
      ),
      body: fc.array(tie('statement'), { minLength: 1, maxLength: 4 }).map((all) => all.join('')),
    };
  });
  const tree = (path) =>
    path.length > 3 ? path : { id: path, a: tree(`${path}a`), b: tree(`${path}b`), c: tree(`${path}c`) };
  // A mapping is never emptied, since a test of it would tell.
  const values = tree('');
  const helper = '{{ define "h" }}{{ $_ := set .to "c" (deepCopy .from) }}{{ end }}';
  let compared = 0;
  for (const sample of fc.sample(body, { seed: 1, numRuns: Number(process.env.RUNS ?? 150) })) {
    const start = '{{ $v := .Values.c }}{{ $d := dict }}{{ $k := "a" }}';
    const template = `${helper}${start}apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: '{{ with .Values.b }}${sample}{{ end }}{{ toJson $v.a }}'`;
    const whole = await renderWith(template, values);
    if (!whole.data) continue;
    const removable = unusedOf(whole).filter(({ keys }) => keys.at(-1) !== 'id');
    const kept = removable.reduce((field, { keys }) => removeIn(field, keys), fieldOf(values));
    expect((await renderWith(template, kept.value)).data?.value, sample).toEqual(whole.data.value);
    if (removable.length) compared++;
  }
  expect(compared).toBeGreaterThan(50);
});

import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { isUnknown, showUnknowns } from '../../src/model/unknown.ts';
import { functionsWith } from '../../src/render/gotemplate-old/functions.ts';
import { renderTemplate } from '../../src/render/gotemplate-old/index.ts';
import { TemplateError } from '../../src/render/gotemplate-old/syntax.ts';
import { OPEN, STRINGS } from '../../src/render/gotemplate-old/values.ts';
import { makeDirectory } from '../support/repository.ts';
import { describeWith, PROGRAM_TIMEOUT, toolPath } from '../support/tools.ts';

const functions = functionsWith({ shout: (text) => `${text}!` });
const data = {
  name: 'Shop',
  empty: '',
  count: 3,
  ids: [999999, 1e6, 123456789012, 0.00002],
  tags: ['a', 'b', 'c'],
  team: { name: 'retail', lead: 'kim' },
};
const render = (text, values = data, strictKeys = false) => renderTemplate(text, values, { functions, strictKeys });

function errorOf(...args) {
  try {
    render(...args);
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw error;
  }
}

const SAMPLES = [
  ['{{ .name }}-{{.team.name}}', 'Shop-retail'],
  ['a  {{- .count -}} \n b {{/* gone */}}c {{- /* too */ -}} d', 'a3b cd'],
  ['{{`{{ x }}`}} {{ "}}\\t" }} {{ -3 }} {{ 0x10 }}', '{{ x }} }}\t -3 16'],
  ['{{ if .empty }}a{{ else if .tags }}b{{ else }}c{{ end }}', 'b'],
  ['{{ with .team }}{{ .lead }}@{{ $.name }}{{ end }}{{ with .empty }}x{{ else }}-{{ end }}', 'kim@Shop-'],
  ['{{ range $key, $value := .team }}{{ $key }}={{ $value }};{{ end }}', 'lead=kim;name=retail;'],
  ['{{ range .tags }}{{ if eq . "a" }}{{ continue }}{{ end }}{{ . }}{{ break }}{{ end }}', 'b'],
  ['{{ range $tag := .tags }}{{ $tag }}{{ end }}{{ range list }}x{{ else }}none{{ end }}', 'abcnone'],
  ['{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ $x := 3 }}{{ end }}{{ $x }}', '2'],
  ['{{ and .name .empty }}|{{ or .empty .count }}|{{ not .tags }}|{{ .name | and 1 }}', '|3|false|Shop'],
  ['{{ .ids }}', '[999999 1e+06 1.23456789012e+11 2e-05]'],
  ['{{ or .name (index .tags 9) }}', 'Shop'],
  ['{{ eq .name "a" "Shop" }} {{ ne 1 2 }} {{ lt 1 2 }} {{ ge "a" "b" }} {{ len .team }}', 'true true true false 2'],
  ['{{ index .tags 1 }} {{ index . "team" "lead" }} {{ (index . "team").name }}', 'b kim retail'],
  ['{{ printf "%s-%03d|%-3s|%q %v%% %.2s" .name 7 "a" "b" true .name }}', 'Shop-007|a  |"b" true% Sh'],
  ['{{ .none | default "x" }} {{ default 1 0 }} {{ coalesce .empty .name }} {{ empty .tags }}', 'x 1 Shop false'],
  ['{{ dig "team" "lead" "-" . }} {{ dig "team" "size" "-" . }} {{ get .team "x" }}|', 'kim - |'],
  ['{{ hasKey .team "lead" }} {{ hasKey . "x" }} {{ ternary "y" "n" false }}', 'true false n'],
  ['{{ list 1 "a" }} {{ dict "b" 1 "a" (list) }} {{ cat "a" 1 }}', '[1 a] map[a:[] b:1] a 1'],
  ['{{ .name | lower | replace "o" "$&" | upper }} {{ trim " a " }}', 'SH$&P a'],
  ['{{ trimPrefix "S" .name }} {{ trimSuffix "p" .name }} {{ trunc 2 .name }} {{ trunc -2 .name }}', 'hop Sho Sh op'],
  ['{{ contains "ho" .name }} {{ hasPrefix "h" .name }} {{ hasSuffix "p" .name }}', 'true false true'],
  ['{{ splitList "/" "a/b" | join "," }} {{ first .tags }} {{ last .tags }}', 'a,b a c'],
  ['{{ base "a/b/" }} {{ dir "a/b/c" }} {{ dir "a" }} {{ dir "/a" }} {{ base "" }}', 'b a/b . / .'],
  ['{{ quote .name }} {{ squote .count }} {{ toString .tags }}', '"Shop" \'3\' [a b c]'],
  [
    '{{ toJson .team }}{{ dict "tags" .tags | toYaml | nindent 2 }}',
    '{"lead":"kim","name":"retail"}\n  tags:\n  - a\n  - b\n  - c',
  ],
];

describe('a Go template', () => {
  it.each(SAMPLES)('%s', (template, text) => expect(render(template).text).toBe(text));

  it('calls the functions of its caller', () => expect(render('{{ .name | shout }}').text).toBe('Shop!'));

  it('says which action wrote each piece', () => {
    expect(render('a{{ .name }}').pieces).toEqual([
      { text: 'a', span: { start: 0, end: 1 } },
      { text: 'Shop', span: { start: 1, end: 12 } },
    ]);
  });

  it.each([
    ['{{ .a', 'syntax'],
    ['{{ .my-key }}', 'syntax'],
    ['{{ .path[0] }}', 'syntax'],
    ["{{ default 'ab' .a }}", 'syntax'],
    ['{{ $labels.pod }}', 'syntax'],
    ['{{ if .a }}', 'syntax'],
    ['{{ end }}', 'syntax'],
    ['{{ }}', 'syntax'],
    ['{{ (.a }}', 'syntax'],
    ['{{ if false }}{{ path.basename }}{{ end }}', 'function'],
    ['{{ .name.first }}', 'execution'],
    ['{{ .none | lower }}', 'execution'],
    ['{{ index .tags 3 }}', 'execution'],
    ['{{ range .name }}{{ end }}', 'execution'],
  ])('refuses %s', (template, kind) => expect(errorOf(template)?.kind).toBe(kind));
});

describeWith('helm', "Go's engine and Sprig, as Helm has them", () => {
  it('give the same for every sample', () => {
    const chart = makeDirectory({
      'Chart.yaml': 'apiVersion: v2\nname: samples\nversion: 1.0.0\n',
      'values.yaml': JSON.stringify({ data, samples: SAMPLES.map(([template]) => template) }),
      'templates/all.yaml': 'texts:\n{{ range .Values.samples }}- {{ tpl . $.Values.data | toJson }}\n{{ end }}',
    });
    const output = execFileSync(toolPath('helm'), ['template', chart], { encoding: 'utf8', timeout: PROGRAM_TIMEOUT });
    expect(load(output).texts).toEqual(SAMPLES.map(([, text]) => text));
  });
});

describe('a missing key', () => {
  it('is printed, and named', () => {
    expect(render('{{ .team.size.max }}')).toMatchObject({
      text: '<no value>',
      remarks: [{ is: 'no-value', subject: 'team.size.max' }],
    });
  });

  it('fails under missingkey=error, even in a test', () => {
    expect(errorOf('{{ .size | default 1 }}', data, true)).toMatchObject({ kind: 'execution', subject: 'size' });
    expect(render('{{ index . "size" | default 1 }}', data, true).text).toBe('1');
  });

  it('is empty for index in a map of strings', () => {
    expect(render('{{ index .labels "a" }}', { labels: { [STRINGS]: true } }).text).toBe('');
  });
});

describe('an unknown value', () => {
  const open = { [OPEN]: true, env: 'prod' };

  it('is what an open mapping has for any other key', () => {
    expect(showUnknowns(render('{{ .env }}/{{ .cluster.name | lower }}', open, true).text)).toBe(
      'prod/{{.cluster.name}}',
    );
  });

  it.each([
    '{{ .a | trunc 3 }}',
    '{{ .a | default "x" }}',
    '{{ hasKey . "a" }}',
    '{{ dig "a" "b" "x" . }}',
    '{{ eq .a "x" }}',
    '{{ indent (add 1 1) .env }}',
    '{{ $d := dict }}{{ $_ := set $d "k" 1 }}{{ $d.k }}',
    '{{ if .a }}x{{ end }}',
    '{{ range .a }}x{{ end }}',
    '{{ $x := 1 }}{{ if .a }}{{ $x = 2 }}{{ end }}{{ $x }}',
  ])('spreads through %s', (template) => expect(isUnknown(render(template, open).text)).toBe(true));

  it('is the result of a function that is not implemented', () => {
    const { text, remarks } = render('{{ .name | sha256sum }}');
    expect(isUnknown(text)).toBe(true);
    expect(remarks).toMatchObject([{ is: 'unevaluated', subject: 'sha256sum' }]);
  });
});

describe('hostile input', () => {
  it.each([
    '{{ range 100000 }}{{ range 100000 }}{{ end }}{{ end }}',
    '{{ range 100000 }}01234567890123456789{{ end }}',
    '{{ $x := "a" }}{{ range 99 }}{{ $x = cat $x $x }}{{ end }}',
    '{{ $x := list }}{{ range 99 }}{{ $x = list $x $x }}{{ end }}{{ $x }}',
    '{{ indent 999999 "a\\nb" }}',
    `{{ ${'('.repeat(500)}1${')'.repeat(500)} }}`,
    '{{ if 1 }}'.repeat(500),
  ])('meets a limit: %#', (template) => expect(errorOf(template)?.kind).toBe('limit'));

  it('cannot reach a prototype', () => expect(render('{{ .constructor }}').text).toBe('<no value>'));

  it('gives text or a TemplateError, whatever the actions', () => {
    const names = [...functions].filter(([, call]) => call !== 'unevaluated').map(([name]) => name);
    const operand = fc.constantFrom(
      ...'. $ .name .tags .team .none.x .count "a" "%5.2f" "" -1 1e99 nil (list) (now)'.split(' '),
    );
    const call = fc
      .tuple(fc.constantFrom(...names), fc.array(operand, { maxLength: 4 }))
      .map((parts) => parts.flat().join(' '));
    const noise = fc.constantFrom(
      ...'{{ }} {{- -}} ( ) | if else end range with $x := = , " ` /* */ define'.split(' '),
    );
    const soup = fc.array(fc.oneof(noise, operand, call), { maxLength: 6 }).map((words) => words.join(' '));
    const template = fc
      .array(fc.oneof(call, soup), { maxLength: 3 })
      .map((all) => all.map((one) => `{{ ${one} }}`).join(''));
    fc.assert(
      fc.property(template, (text) => errorOf(text) !== undefined || typeof render(text).text === 'string'),
      { seed: 1, numRuns: 3000 },
    );
  });

  it('leaves text without actions alone', () => {
    const plain = fc.string().filter((text) => !text.includes('{{'));
    fc.assert(
      fc.property(plain, (text) => render(text).text === text),
      { seed: 1 },
    );
  });
});

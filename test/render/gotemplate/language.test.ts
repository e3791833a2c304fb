import { expect, test } from 'vitest';
import { describeWith } from '../../support/tools.ts';
import { expectAsHelm, runEngine } from './oracle.ts';

const DATA = { s: 'text', n: 2, no: false, null: null, list: ['a', null, 3], none: [], map: { b: { c: 1 }, a: 'x' } };

/** Each template with its text, or with the kind of its error. */
const fails = (kind) => ({ kind });
const [SYNTAX, EXECUTION] = [fails('syntax'), fails('execution')];

const CASES = {
  'trim marks and comments': [
    ['a \n\t{{- 1 -}}\r\n b', 'a1b'],
    ['a {{-3}} {{-\n3\t-}} b', 'a -33b'],
    ['a\u00a0{{- 1 -}}\fb', 'a\u00a01\fb'],
    ['a {{- /* }} \n */ -}} b {{/**/}} c', 'ab  c'],
    ['}} { {{ "}}" }}}', '}} { }}}'],
    ['{{-.s}}', SYNTAX],
    ['{{ .s-}}', SYNTAX],
    ['{{ /* a */ }}', SYNTAX],
    ['{{/* a */ }}', SYNTAX],
    ['{{ }}', SYNTAX],
  ],
  literals: [
    ['{{ 0x1F }} {{ 0o17 }} {{ 017 }} {{ 0b11 }} {{ 1_000 }} {{ +1 }} {{ -0 }}', '31 15 15 3 1000 1 0'],
    ['{{ 1.0 }} {{ .5 }} {{ 1e6 }} {{ 1e-5 }} {{ 08.5 }} {{ typeOf 1.0 }}', '1 0.5 1e+06 1e-05 8.5 float64'],
    [`{{ 'a' }} {{ '\\n' }} {{ 'é' }} {{ '\\'' }}`, '97 10 233 39'],
    ['{{ "\\u00e9\\xc3\\xa9\\101\\"" }} {{ `a\\n\r\nb` }}', 'ééA" a\\n\nb'],
    ['{{ if false }}{{ 18446744073709551615 }}{{ end }}', ''],
    ['{{ 9223372036854775808 }}', EXECUTION],
    ['{{ or 9223372036854775808 }}', EXECUTION],
    ['{{ nil }}', EXECUTION],
    ['{{ 08 }}', SYNTAX],
    ['{{ "\\d" }}', SYNTAX],
    [`{{ 'ab' }}`, SYNTAX],
    ['{{ "a\nb" }}', SYNTAX],
  ],
  variables: [
    ['{{ $a := 1 }}{{ if 1 }}{{ $a := 2 }}{{ $a }}{{ end }}{{ $a }}', '21'],
    ['{{ $a:=1 }}{{ range .list }}{{ $a = . }}{{ end }}{{ $a }}', '3'],
    ['{{ if $a := 0 }}{{ else }}{{ $a }}{{ end }}', '0'],
    ['{{ with .map }}{{ $.s }}{{ .a }}{{ end }}', 'textx'],
    ['{{ print ($a := 1) $a }}{{ $ = 2 }}{{ $ }}', '1 12'],
    ['{{ if 1 }}{{ $a := 1 }}{{ end }}{{ $a }}', SYNTAX],
    ['{{ $a := 1 }}{{ $a=2 }}', SYNTAX],
    ['{{ $a, $b := 1 }}', SYNTAX],
    ['{{ $a = 1 }}', EXECUTION],
    ['{{ if 0 }}{{ $a := 1 }}{{ else }}{{ $a }}{{ end }}', EXECUTION],
  ],
  conditions: [
    ['{{ if .no }}a{{ else if .none }}b{{ else if .n }}c{{ else }}d{{ end }}', 'c'],
    ['{{ with .null }}a{{ else with $a := .s }}{{ . }}{{ $a }}{{ end }}', 'texttext'],
    ['{{ and 1 0 (fail "a") }} {{ or .no .s (fail "a") }} {{ 5 | and 1 }}', '0 text 5'],
    ['{{ if 1 }}{{ else with 1 }}{{ end }}', SYNTAX],
    ['{{ if 1 }}{{ else }}{{ else }}{{ end }}', SYNTAX],
    ['{{ if 0 }}{{ nothing }}{{ end }}', fails('undefined-function')],
  ],
  range: [
    ['{{ range $i, $v := .list }}{{ $i }}={{ $v }} {{ end }}', '0=a 1=<no value> 2=3 '],
    ['{{ range $k, $v := .map }}{{ $k }}={{ . }} {{ end }}', 'a=x b=map[c:1] '],
    ['{{ range 3 }}{{ . }}{{ end }}{{ range -1 }}{{ else }}none{{ end }}', '012none'],
    ['{{ range .null }}{{ else }}a{{ end }}{{ range .missing }}{{ else }}b{{ end }}', 'ab'],
    ['{{ $i := 0 }}{{ $v := 0 }}{{ range $i, $v = .list }}{{ end }}{{ $i }}{{ $v }}', '23'],
    ['{{ range $v, $.list }}{{ $v }}{{ end }}', 'a<no value>3'],
    ['{{ range 9 }}{{ if eq . 1 }}{{ continue }}{{ else if eq . 3 }}{{ break }}{{ end }}{{ . }}{{ end }}', '02'],
    ['{{ range 2 }}{{ range 0 }}{{ else }}{{ break }}{{ end }}a{{ end }}', 'aa'],
    ['{{ range 2 }}{{ range 0 }}{{ else }}{{ continue }}{{ end }}a{{ end }}', ''],
    ['{{ $m := dict "a" 1 }}{{ range $m }}{{ $_ := set $m "b" 2 }}{{ . }}{{ end }}', '1'],
    ['{{ range .n }}{{ end }}', EXECUTION],
    ['{{ range .s }}{{ end }}', EXECUTION],
    ['{{ range $i, $v := 2 }}{{ end }}', EXECUTION],
    ['{{ range 0 }}{{ else }}{{ break }}{{ end }}', SYNTAX],
  ],
  'named templates': [
    ['{{ template "a" 1 }}{{ define "a" }}{{ . }}{{ $ }}{{ end }} {{ template "a" }}', '11 <no value><no value>'],
    ['{{ block "b" .s }}{{ . }}{{ end }}{{ include "b" 1 | printf "%q" }}', 'text"1"'],
    ['{{ define "c" }} {{ end }}{{ define "c" }}a{{ end }}{{ define "c" }}{{ end }}{{ template "c" }}', 'a'],
    ['{{ define "d" }}{{ .a.b }}{{ end }}{{ include "d" .null }}', '<no value>'],
    ['{{ tpl "{{ .a }}{{ .z }}" .map }}{{ tpl "" . }}', 'x'],
    ['{{ define "e" }}1{{ end }}{{ tpl `{{ define "e" }}2{{ end }}{{ include "e" . }}` . }}{{ include "e" . }}', '21'],
    ['{{ define "f" }}a{{ end }}{{ define "f" }}b{{ end }}', SYNTAX],
    ['{{ $a := 1 }}{{ define "g" }}{{ $a }}{{ end }}', SYNTAX],
    ['{{ if 1 }}{{ define "h" }}{{ end }}{{ end }}', SYNTAX],
    ['{{ template .s }}', SYNTAX],
    ['{{ include "i" . }}', fails('undefined-template')],
    ['{{ include "a" }}', EXECUTION],
  ],
  'nil and missing values': [
    ['{{ .missing }} {{ .null }} {{ print .null }} {{ .list }}', '<no value> <no value> <nil> [a <nil> 3]'],
    ['{{ (.missing).a.b }} {{ $a := .null }}{{ $a.b }}', '<no value> <no value>'],
    ['{{ hasKey (.missing) "a" }} {{ .null | keys }}', 'false []'],
    ['{{ .missing.a }}', EXECUTION],
    ['{{ .null.a }}', EXECUTION],
    ['{{ .s.a }}', EXECUTION],
    ['{{ range rest .list }}{{ .a }}{{ break }}{{ end }}', EXECUTION],
    ['{{ hasKey .missing "a" }}', EXECUTION],
    ['{{ .missing | upper }}', EXECUTION],
  ],
  'methods and arguments': [
    ['{{ (semver "1.2.3").IncMinor.Minor }} {{ "a" | (semver "1").SetMetadata }}', '3 1.0.0+a'],
    [`{{ repeat 2.0 "a" }} {{ repeat '\\x01' "a" }} {{ "a" | upper | }}`, 'aa a A'],
    ['{{ (semver "1").Major 1 }}', EXECUTION],
    ['{{ .s 1 }}', EXECUTION],
    ['{{ 1 | .s }}', EXECUTION],
    ['{{ repeat .n "a" }}', EXECUTION],
    ['{{ repeat (2.0) "a" }}', EXECUTION],
    ['{{ repeat (add 1 1) "a" }}', EXECUTION],
    ['{{ derivePassword -1 "" "" "" "" }}', EXECUTION],
    ['{{ upper 1 }}', EXECUTION],
    ['{{ 1 | "a" }}', SYNTAX],
    ['{{ .a-b }}', SYNTAX],
    ['{{ print "a""b" }}', SYNTAX],
  ],
};

test.for(Object.entries(CASES))('%s', ([, cases]) => {
  const outcomeOf = (result) => (typeof result === 'string' ? result : fails(result.kind));
  expect(cases.map(([template]) => [template, outcomeOf(runEngine(template, DATA))])).toEqual(cases);
});

test.for(['1i', '1+2i', '0x1p999'])('the number %s is declined', (number) => {
  expect(runEngine(`{{ ${number} }}`).kind).toBe('declined');
});

describeWith('helm', 'Helm agrees', () => {
  test('on floats in hexadecimal', () => {
    const numbers = ['0x1p60', '-0x1.8p-1', '+0X.fP+4', '0xe.p0', '-0x0p0', '0xfffffffffffffp-99', '0x1p', '0x.p1'];
    const templates = numbers.map((number) => `{{ ${number} }} {{ typeOf ${number} }}`);
    expect(expectAsHelm([...templates, '{{ repeat 0x1p2 "a" }}', '{{ divf 3 0x1p20 }}'])).toEqual([]);
  });

  test.for(Object.entries(CASES))('on %s', ([, cases]) => {
    const templates = cases.map(([template]) => template);
    expect(expectAsHelm(templates, DATA)).toEqual([]);
  });
});

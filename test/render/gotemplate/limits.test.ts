import { expect, test } from 'vitest';
import { runEngine } from './oracle.ts';

const FOREVER = '{{ range 9000000000000 }}';
const BIG = '{{ $big := repeat 8000000 "é" }}';
const forever = (body, prelude = '') => `${prelude}${FOREVER}${body}{{ end }}`;

test.for(
  Object.entries({
    'an endless loop': forever(''),
    'endless output': forever('some text'),
    'huge output': forever('{{ $big }}', BIG),
    'recursion by template': '{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}',
    'recursion by include': '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}',
    'recursion by tpl': '{{ tpl "{{ tpl . . }}" "{{ tpl . . }}" }}',
    'recursion within deep blocks': `{{ define "a" }}${'{{ if 1 }}'.repeat(190)}{{ template "a" }}${'{{ end }}'.repeat(191)}{{ template "a" }}`,
    'calls that double':
      '{{ define "a" }}{{ range $n := . }}{{ template "a" $n }}{{ end }}{{ end }}{{ template "a" 60 }}',
    'a text that doubles': forever('{{ $a = print $a $a }}', '{{ $a := "a" }}'),
    'a list that doubles': forever('{{ $a = concat $a $a }}', '{{ $a := list 1 }}'),
    'a tree that doubles': '{{ $a := list }}{{ range 60 }}{{ $a = list $a $a }}{{ end }}{{ $a }}',
    'a map that holds itself': '{{ $a := dict }}{{ set $a "a" $a }}',
    'too many actions': '{{ 1 }}'.repeat(300_000),
    'deep blocks': '{{ if 1 }}'.repeat(50_000),
    'deep parentheses': `{{ ${'('.repeat(50_000)} }}`,
    'a long chain of else if': `{{ if 0 }}${'{{ else if 0 }}'.repeat(50_000)}{{ end }}`,
    'many arguments in a loop': forever(`{{ $_ := and${' 1'.repeat(50_000)} }}`),
    'many variables in a loop': forever('{{ $_ := $ }}', '{{ $a := 1 }}'.repeat(20_000)),
    'tpl of a long text in a loop': forever('{{ $_ := tpl $big . }}', BIG),
    'tpl of ever new actions': forever('{{ $_ := tpl (print . $a) . }}', '{{ $a := repeat 9000 "{{if 0}}{{end}}" }}'),
    'tpl of very many comments': '{{ tpl (repeat 1500000 "a{{/**/}}") . }}',
    'sorting a map in a loop': forever(
      '{{ range $map }}{{ break }}{{ end }}',
      '{{ $map := dict }}{{ range 20000 }}{{ $_ := set $map (print .) 1 }}{{ end }}',
    ),
    'slow hashing in a loop': forever('{{ derivePassword 1 "pin" "" "" "" }}'),
    'a huge random text': '{{ randAlpha 9000000000 }}',
  }),
)('%s meets a limit', ([, template]) => {
  expect(runEngine(template)).toMatchObject({ kind: 'limit', message: expect.stringContaining('limit of') });
});

test('tpl of megabytes of plain text meets none', () => {
  expect(runEngine('{{ tpl (print (repeat 5000000 "a") "{{ 1 }}") . }}')).toHaveLength(5_000_001);
});

test('a long but honest template meets none', () => {
  const chain = `{{ if 0 }}${'{{ else if 0 }}'.repeat(400)}{{ else }}a{{ end }}`;
  expect(runEngine(`${chain}{{ range 100000 }}{{ if . }}{{ print . | trunc 1 }}{{ end }}{{ end }}`)).toHaveLength(
    100_000,
  );
});

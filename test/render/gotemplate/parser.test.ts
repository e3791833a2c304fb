import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeWith } from '../../support/tools.ts';
import { joined, named, template } from './generated-templates.ts';
import { expectAsHelm, runEngine } from './oracle.ts';
import { SCALE, sample } from './sample.ts';

const token = fc.constantFrom(
  ...`{{ }} {{- -}} - + /* */ ( ) | , = := : . .a .1 $ $a $.a 0 1 e _ x " "a" \` ' 'a' \\ é ٣ # nil true print
    if else end with range break template block define "@"`.split(/\s+/),
  ...[' ', ' ', ' ', ' ', ' ', ' ', '\n', '\r', '\f'],
);
const textOf = (part, maxLength) => fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(''));

const INPUTS = {
  'mutated templates': fc
    .tuple(template, fc.nat(), fc.nat(2), fc.oneof(fc.constant(''), token))
    .map(([text, place, cut, added]) => {
      // The first definition stays whole, since a damaged name could be that of another case.
      const at = 35 + (place % (text.length - 35));
      return text.slice(0, at) + added + text.slice(at + cut);
    }),
  'token soup': fc.oneof(
    joined('{{', textOf(token, 5), '}}'),
    joined('{{', fc.constantFrom('range', 'if', 'range $a,', 'with $a'), textOf(token, 4), '}}{{ end }}'),
  ),
  numbers: joined('{{ ', textOf(fc.constantFrom(...'0001789._-+exXob'), 5), ' }}'),
  escapes: fc
    .tuple(fc.constantFrom('"', "'"), textOf(fc.constantFrom(...`\\\\\\"'0347xnaé`, 'u00e', 'ud80', 'U0011000'), 4))
    .map(([quote, text]) => `{{ ${quote}${text}${quote} }}`),
};

test.for(Object.entries(INPUTS))('%s give a text or a TemplateError', ([, input]) => {
  const outcomes = named(sample(input, 1500)).map((text) => runEngine(text).kind ?? 'text');
  expect(outcomes).toEqual(expect.arrayContaining(['text', 'syntax']));
});

describeWith('helm', 'the parser accepts what Helm accepts', () => {
  test.for(Object.entries(INPUTS))('of %s', ([name, input]) => {
    // Nothing of a mutated template is run, so that only its syntax counts.
    const wrap = (text) =>
      name === 'mutated templates' ? `${text.slice(0, 35)}{{ if 0 }}${text.slice(35)}{{ end }}` : text;
    const templates = named([...new Set(sample(input, 600))].map(wrap));
    expect(expectAsHelm(templates, {}, { maxFailures: 10 * SCALE })).toEqual([]);
  });
});

/** A parser that took quadratic time on any of these would run into the timeout. */
test.for([
  ['variables', Array.from({ length: 60_000 }, (_, at) => `{{$v${at}:=$v${at}}}`).join('')],
  ['spaces', `{{ 1${' '.repeat(2e6)}`],
  ['keys', `{{ ${'.a'.repeat(15e4)}`],
  ['braces', '{'.repeat(2e6)],
  ['comments', '{{/*'.repeat(5e5)],
  ['escapes', `{{ "${'\\\\'.repeat(1e6)}`],
  ['digits', `{{ ${'1'.repeat(2e6)} }}`],
])('a long run of %s is read to its end', ([, text]) => {
  expect(runEngine(`${text}{{ end }}`).kind).toBe('syntax');
});

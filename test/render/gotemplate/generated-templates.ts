/** Templates that follow Go's grammar, with small functions and few names, so that their parts often meet. */
import fc from 'fast-check';

export const DATA = {
  s: 'a',
  e: '',
  n: 2,
  t: true,
  z: null,
  l: [1, null, { s: 'b' }],
  m: { s: 'c', m: { z: null }, l: [] },
};

/** Each argument is a text or an arbitrary one. */
export const joined = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((texts) => texts.join(''));

const oneOf = (words) => fc.constantFrom(...words.split(/\s+/));
const optional = (arbitrary) => fc.oneof(fc.constant(''), arbitrary);
const several = (arbitrary, maxLength) => fc.array(arbitrary, { maxLength }).map((texts) => texts.join(''));

const open = fc.constantFrom('{{', '{{ ', '{{- ', '{{-\n');
const close = fc.constantFrom('}}', ' }}', ' -}}', '\n\t-}}');
const action = (...parts) => joined(open, ...parts, close);

const variable = oneOf('$a $b');
const atom =
  oneOf(`. . $ $a $a $b $b $.s $.e $.n $.t $.z $.l $.m $.x $.m.m $.m.l $.m.m.z $.m.x .s .m $a.s (.z).s ($.x).s
  0 1 2 1.5 "" "s" \`m\` 'a' true false list dict`);

function pipelineOf(depth) {
  const operand = depth
    ? fc.oneof(
        { weight: 3, arbitrary: atom },
        joined('(', pipelineOf(depth - 1), ')', fc.constantFrom('', '', '', '', '.s')),
      )
    : atom;
  const argument = joined(' ', fc.oneof({ weight: 15, arbitrary: operand }, fc.constant('nil')));
  const unary = fc.constantFrom(
    ...['not', 'typeOf', 'toJson', 'empty', 'quote', 'print', 'and 1', 'or 0', 'default 7', 'dict "s"', 'list', 'len'],
    ...['include "@"', 'tpl "{{ . }}"', 'concat', 'upper', 'eq 1', 'index $.m'],
  );
  const command = fc.oneof(
    { weight: 5, arbitrary: operand },
    joined(unary, argument),
    joined(oneOf('and or print list coalesce'), argument, several(argument, 2)),
  );
  return joined(
    command,
    fc.oneof({ weight: 3, arbitrary: fc.constant('') }, joined(fc.constantFrom('|', ' | '), unary)),
  );
}

const pipeline = pipelineOf(2);
const binding = joined(variable, fc.constantFrom(':=', ' := ', ' = '));
const tested = joined(' ', optional(binding), pipeline);
const ranged = joined(
  fc.oneof(optional(binding), joined('$a, $b', fc.constantFrom(' := ', ' = '))),
  fc.oneof({ weight: 6, arbitrary: oneOf('$.l $.l $.m $.m.l $.z $.x 0 3') }, pipeline),
);

function bodyOf(depth, isInRange) {
  const nodes = [
    fc.constantFrom('a', ' ', ' b\n', '\n', '}', '-'),
    action(pipeline),
    action(oneOf('$a $b .')),
    action(binding, pipeline),
    fc.oneof(action('template "@"', optional(joined(' ', pipeline))), fc.constantFrom('{{/* a */}}', '{{- /**/ -}}')),
  ];
  if (isInRange) nodes.push(action(oneOf('break continue')));
  if (depth) {
    const body = bodyOf(depth - 1, isInRange);
    const end = joined(optional(joined(action('else'), body)), action('end'));
    const chain = (keyword) =>
      joined(action(keyword, tested), body, several(joined(action('else ', keyword, tested), body), 1), end);
    nodes.push(chain('if'), chain('with'), joined(action('range ', ranged), bodyOf(depth - 1, true), end));
  }
  return several(fc.oneof(...nodes), 4);
}

/** `@` stands for the name of a template, which `named` makes unique. */
export const template = joined('{{ define "@" }}<{{ . }}>{{ end }}{{ $a := .m }}{{ $b := 1 }}', bodyOf(3, false));

/** All the templates of one run of Helm share their definitions. */
export const named = (templates) => templates.map((text, at) => text.replaceAll('@', `t${at}`));

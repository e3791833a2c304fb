/** Spoils YAML in the ways that templates do. */
import fc from 'fast-check';

const VALUES = [
  ...`* *.a.com & &a *a ! !a !!str % @a \`a - ? : , = ~ << | > |- >+ |2 [ ] { } [] {} " ' "a 'a a" "a"b "a"# "\\d" "\\/" "\\'" ""a""
  map[] map[a:b] [a] [a,] [,] [a?b] [a:] [:a] [a:b] [?a] [-] [http://a/b?c=d] {a} {a:b} {a:} {"a":1} {{a}} \${A} [\${A}] <nil> %!s(<nil>)
  .inf .nan 1e3 0x1F 010 1_0 yes null a: :a -a ?a a#b # --- ... 2024-01-02 12345678901234567890 [[a]] [{}] "\\ud83d"`.split(
    /\s+/,
  ),
  ...[
    '',
    'a: b',
    '- a',
    '[a b]',
    '[map[a:b c:d]]',
    '{{ a }}',
    'a #b',
    '"a" "b"',
    '{a: b}',
    '{a: , b}',
    '[a, "b"',
    '{} a',
    '[]: a',
  ],
];
const LINES = [
  ...[
    '',
    ' ',
    '\t',
    '# a',
    '---',
    '--- a',
    '---a: b',
    '--- # a',
    '----',
    '...',
    'a',
    '- a',
    '-',
    'a: b',
    'a:',
    ': a',
    '? a',
  ],
  ...[
    '{}',
    '[]',
    'null',
    '""',
    '|',
    '<<: {a: b}',
    '<<:',
    '~: a',
    '1.0: a',
    'y: a',
    '%a',
    '}',
    ']',
    '```',
    'name: []',
    'Metadata: a',
  ],
];
const CHARACTERS = [...'\t\t\t"\'  :-#,\r\0\x07\x1b\x7f\x85\xa0\u2028\ufeffé😀'];

const indentOf = (line) => /^ */.exec(line)[0];
const pick = (list, number) => list[number % list.length];

/** Each gives what stands in place of a line and the one after it. */
const MUTATIONS = [
  (line, next, n) => [' '.repeat(1 + (n % 4)) + line, next],
  (line, next, n) => [line.slice(Math.min(1 + (n % 4), indentOf(line).length)), next],
  (line, next) => [line.trimStart(), next],
  (line, next, n) => [line + pick([next, next.trimStart(), ` ${next.trimStart()}`], n)],
  (line, next, n) => [line.replace(/(: |- (?!.*: )).*|:$/, (_, lead = ': ') => lead + pick(VALUES, n)), next],
  (line, next, n) => [line.replace(/(: |- (?!.*: )).*|:$/, (_, lead = ': ') => lead + pick(VALUES, n)), next],
  (line, next, n) => [line.replace(/[\w./-]+(?=:)/, () => pick(VALUES, n)), next],
  (line, next, n) => [line, indentOf(line) + pick(LINES, n), next],
  (line, next, n) => [line, pick(['', '  ', `${indentOf(line)}  `], n >> 8) + pick(LINES, n), next],
  (line, next, n) => [line.replace(/: /, `:\n${pick(['', indentOf(line), `${indentOf(line)} `], n)}`), next],
  (line, next, n) => [
    pick([`\t${line}`, `${line}\t`, line.replace(/ (?! )/, '\t'), line.replace(/ (?! )/, ' \t')], n),
    next,
  ],
  (line, next, n) => {
    const at = (n >> 8) % (line.length + 1);
    return [line.slice(0, at) + pick(CHARACTERS, n) + line.slice(at), next];
  },
  (line, next) => [line, line, next],
  (line, next) => [`${line}\r`, `${next}\r`],
  (_, next) => [next],
];

const number = fc.noBias(fc.nat(1 << 24));

/** One of `texts`, with up to three mutations that lie close together. */
export const mutated = (texts) =>
  fc
    .tuple(number, number, fc.array(fc.tuple(number, number, number), { minLength: 1, maxLength: 3 }))
    .map(([which, around, steps]) => {
      const lines = pick(texts, which).split('\n');
      for (const [kind, shift, n] of steps) {
        const at = (around + (shift % 3)) % lines.length;
        lines.splice(at, 2, ...pick(MUTATIONS, kind)(lines[at] ?? '', lines[at + 1] ?? '', n));
      }
      return lines.join('\n').toWellFormed();
    });

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isUnknown, showUnknowns } from '../../src/model/unknown.ts';
import { Excerpt } from '../../src/scripts/shell/excerpt.ts';
import { commandsIn } from '../../src/scripts/shell/script.ts';

const commands = (text) =>
  commandsIn(Excerpt.ofFile('ci/run.sh', text), { script: 'ci/run.sh', directories: ['.', 'ci'] }).filter(
    ({ program }) => program === 'helm',
  );
const show = ({ text }) => (isUnknown(text) ? `?${showUnknowns(text)}` : text);
const words = (text) => commands(text).map(({ args }) => args.map(show));

describe('words', () => {
  it.each([
    [`helm 'a b' "c d" e\\ f "" $'g\\th'`, ['a b', 'c d', 'e f', '', 'g\th']],
    ['helm a \\\n  b # c', ['a', 'b']],
    ['helm a \\\r\n  b\r\n', ['a', 'b']],
    ['true && helm a | tee log; true', ['a']],
    ['A=1 sudo -E -u ci env B=2 timeout 5m /usr/bin/helm a >log 2>&1', ['a']],
    ['time exec helm a', ['a']],
    ['out=$(helm a)', ['a']],
    ['if ! helm a; then exit 1; fi', ['a']],
    ['X="a  b"; helm $X "$X" c$X', ['a', 'b', 'a  b', 'ca', 'b']],
    ['X=; helm $X a', ['a']],
    ['X=(a "b c"); helm "${X[@]}" ${X[1]} $X', ['a', 'b c', 'b', 'c', 'a']],
    ['X=(); helm "${X[@]}" a', ['a']],
    ['export X=a; readonly Y=$X/b; helm $Y', ['a/b']],
    ['helm ${X:-a b} "${Y:-c d}"', ['a', 'b', 'c d']],
    ['X=${X:-a}; f() { helm $X; }', ['a']],
    ['f() { local X=${X:-a}; helm $X; }', ['a']],
    ['X=a; helm ${X:-b} ${X:+c}', ['a', 'c']],
    ['H=helm; $H a', ['a']],
    ['helm a[0]=b c={d,e}', ['a[0]=b', 'c={d,e}']],
    ['helm $1 "$@" a=$(date) $HOME ${X:-} *.tgz', ['?$1', '?$@', '?a=$(date)', '?$HOME', '?${X:-}', '?*.tgz']],
    ['X=a; X=b; helm $X', ['?$X']],
    ['X=(a); X+=(b); helm "${X[@]}"', ['?${X[@]}']],
    ['X=a; read -r X; helm $X', ['?$X']],
    ['for X in a b; do helm $X; done', ['?$X']],
    ['X=a; f() { helm $X; }; X=b; f', ['?$X']],
    ['f() { helm ${X:-a}; }; X=b; f', ['?${X:-a}']],
    ['X=a helm $X', ['?$X']],
    ['X=a; helm ${X^^}', ['?${X^^}']],
  ])('%s', (script, expected) => expect(words(script)).toEqual([expected]));

  it.each(['echo helm a', '# helm a', 'cat <<E\nhelm a\nE', 'command -v helm', 'X="helm a"'])(
    '%s is no command',
    (script) => expect(words(script)).toEqual([]),
  );

  it('points at a definition for what comes wholly from it, and else at the use', () => {
    const script = 'T=60\nF="--wait --atomic"\nhelm $F --timeout=${T}s';
    const [{ args }] = commands(script);
    expect(args.map(({ origin }) => [origin.start, script.slice(origin.start, origin.end)])).toEqual([
      [8, '--wait'],
      [15, '--atomic'],
      [33, '--timeout=${T}s'],
    ]);
  });

  it('takes a command that cannot be parsed to the end to have more arguments', () => {
    expect(words('helm a "b')[0].at(-1)).toBe('?…');
  });

  it('gives up on variables that double each other', () => {
    const doubling = Array.from({ length: 60 }, (_, n) => `X${n + 1}="$X${n}$X${n}"`).join('\n');
    const [[word]] = words(`X0=a\n${doubling}\nhelm "$X60"`);
    expect(word).toMatch(/^\?/);
  });
});

describe('directories', () => {
  it.each([
    ['helm', ['.', 'ci']],
    ['cd deploy; helm', ['deploy', 'ci/deploy']],
    ['cd "$(dirname "$0")"; helm', ['ci']],
    ['cd "${0%/*}/.."; helm', ['.']],
    ['D="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"; cd "$D/x"; helm', ['ci/x']],
    ['cd "$(git rev-parse --show-toplevel)"; helm', ['.']],
    ['(cd a); helm', ['.', 'ci']],
    ['pushd a; popd; helm', ['.', 'ci']],
    ['cd "$1"; helm', []],
    ['cd /opt; helm', []],
    ['cd ../..; helm', []],
  ])('%s', (script, expected) => expect(commands(script)[0].directories).toEqual(expected));
});

describe('properties', () => {
  const options = { seed: 20, numRuns: 400 };

  it('gives back each word, however it is quoted or passed', () => {
    const word = fc.string({ unit: fc.constantFrom(...`ab-=,. $"'\\#;|&(*é`), minLength: 1 });
    const single = (text) => `'${text.replaceAll("'", "'\\''")}'`;
    const spellings = [
      (text) => ['', single(text)],
      (text) => ['', `"${text.replace(/["$\\]/g, '\\$&')}"`],
      (text) => ['', text.replace(/\W/g, '\\$&')],
      (text, n) => [`V${n}=${single(text)}\n`, `"$V${n}"`],
      (text, n) => [`V${n}=(${single(text)})\n`, `"\${V${n}[@]}"`],
    ];
    const spelt = fc.array(fc.tuple(word, fc.constantFrom(...spellings), fc.constantFrom(' ', ' \\\n  ', '\t')));
    const property = fc.property(spelt, (parts) => {
      const written = parts.map(([text, spell], n) => spell(text, n));
      const line = written.map(([, use], n) => parts[n][2] + use).join('');
      expect(words(`${written.map(([set]) => set).join('')}helm${line}`)).toEqual([parts.map(([text]) => text)]);
    });
    fc.assert(property, options);
  });

  it('never throws, and points only into the script', () => {
    const tokens = [
      'helm',
      ' ',
      '\n',
      'X=',
      '$X',
      '${X',
      ':-',
      '}',
      '"',
      "'",
      '`',
      '$(',
      '(',
      ')',
      '\\',
      'cd',
      '<<E',
      'E',
      '[@]',
      '{',
      ';',
      'if',
      'for',
      '&&',
      '\r\n',
      '$((',
    ];
    const property = fc.property(
      fc.string({ unit: fc.constantFrom(...tokens), maxLength: 30, size: 'max' }),
      (rest) => {
        const script = `helm ${rest}`;
        for (const { origin } of commands(script).flatMap(({ args }) => args)) {
          expect(0 <= origin.start && origin.start <= origin.end && origin.end <= script.length).toBe(true);
        }
      },
    );
    fc.assert(property, { ...options, numRuns: 500 });
  });
});

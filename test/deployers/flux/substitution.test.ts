import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expand } from '../../../src/deployers/flux/substitution/expand.ts';
import { expressionsIn, parseTemplate } from '../../../src/deployers/flux/substitution/parse.ts';
import { NOT_YAML, placeOf, reprint } from '../../../src/deployers/flux/substitution/reprint.ts';
import { isUnknown, unknownValue } from '../../../src/model/unknown.ts';

const VARIABLES = { image: 'ghcr.io/acme/web.tar.gz', two: '2', name: 'Web', empty: '', hidden: unknownValue('x') };

const run = (text, variables = VARIABLES) => expand(parseTemplate(text).parts, ({ name }) => variables[name] ?? '');

describe('expressions', () => {
  test.each([
    ['a ${name} b', 'a Web b'],
    ['$name $ $$ $${name} $$${name}', '$name $ $ ${name} $Web'],
    ['${missing}', ''],
    ['${missing:=a} ${missing:-a} ${missing=a} ${missing:?a} ${missing:+a}', 'a a a a a'],
    ['${empty:-a} ${name:+a}', 'a Web'],
    ['${missing:-<${other:-${name}}>}', '<Web>'],
    ['${missing:-$$}', '$$'],
    ['${name,} ${name,,} ${name^^} ${image^}', 'web web WEB Ghcr.io/acme/web.tar.gz'],
    ['${#name}', '3'],
    ['${image#*/} ${image##*/}', 'acme/web.tar.gz web.tar.gz'],
    ['${image%.*} ${image%%.*}', 'ghcr.io/acme/web.tar ghcr'],
    ['${name#[!a]} ${name#[!-a]} ${name#[^a]}', 'Web eb eb'],
    ['${name#[\\]W]} ${name#[[W]} ${name#[V\\-X]}', 'eb eb Web'],
    ['${name#[W-]} ${name#[^]} ${name%[a-z]}', 'Web Web Web'],
    ['${name:1} ${name:0:${two}} ${name:9} ${name:x}', 'eb We  Web'],
    ['${image/./-} ${image//./}', 'ghcr-io/acme/web.tar.gz ghcrio/acme/webtargz'],
    ['${image//\\//$$}', 'ghcr.io$acme$web.tar.gz'],
    ['${name/#W/w} ${name/%b/p} ${name/#e/x}', 'web Wep Web'],
  ])('%s', (text, expected) => {
    expect(parseTemplate(text).faults).toEqual([]);
    expect(run(text)).toBe(expected);
  });

  test.each([
    '${a.b}',
    '${a-b}',
    '${a[@]}',
    '${@}',
    '${!a}',
    '${{ a }}',
    '${ a }',
    '${}',
    '${a',
    '${a:}',
    '${a/b}',
    '${a#x${b}}',
  ])('%s does not parse', (text) => expect(parseTemplate(`ok ${text}`).faults).toEqual([3]));

  test('the innermost fault is blamed, and parsing goes on after it', () => {
    const { faults, parts } = parseTemplate('${a:-${b.c}} ${name} ${}');
    expect(faults).toEqual([5, 21]);
    expect(expressionsIn(parts).map(({ name }) => name)).toEqual(['name']);
  });

  test.each(['${hidden}', '${hidden:-a}', '${hidden:0:2}', '${#hidden}', '${name#${hidden}}'])(
    '%s is unknown',
    (text) => {
      expect(isUnknown(run(text))).toBe(true);
    },
  );

  test('hostile input is bounded', () => {
    expect(parseTemplate('${a:-'.repeat(50_000)).faults.length).toBeGreaterThan(0);
    const big = { big: 'x'.repeat(1_000_000) };
    for (const text of ['${big}'.repeat(1000), '${big//x/${big}}', '${big##*x*x*x*y}']) {
      expect(isUnknown(run(text, big))).toBe(true);
    }
  });
});

describe('fuzzing', () => {
  const options = { seed: 20_240_131, numRuns: 2000 };
  const pieces = [
    '${',
    '${name',
    '${two',
    '}',
    '$',
    '$$',
    ':',
    ':-',
    '=',
    '#',
    '%',
    '/',
    '\\',
    '^',
    ',',
    '*',
    '[',
    'x',
    '1',
    ' ',
    '\n',
    'é',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: 'max' }).map((chosen) => chosen.join(''));

  test('every fault is at a `${`, and every expression parses alone as itself', () => {
    const property = fc.property(texts, (text) => {
      const { parts, faults } = parseTemplate(text);
      for (const offset of faults) expect(text.slice(offset, offset + 2)).toBe('${');
      for (const expression of expressionsIn(parts)) {
        expect(text.slice(expression.offset, expression.offset + expression.text.length)).toBe(expression.text);
        expect(parseTemplate(expression.text).faults).toEqual([]);
        expect(run(expression.text)).toBe(expand([expression], ({ name }) => VARIABLES[name] ?? ''));
      }
    });
    fc.assert(property, options);
  });

  test('doubling each `$` protects any text', () => {
    const property = fc.property(texts, (text) => {
      expect(run(text.replaceAll('$', '$$$$'))).toBe(text);
    });
    fc.assert(property, options);
  });

  test('a string with a variable reads back as itself when nothing changes', () => {
    const property = fc.property(
      fc.string(),
      fc.string({ unit: 'binary', maxLength: 3 }),
      fc.boolean(),
      (before, after, inList) => {
        const text = `${before}\${a}${after}`;
        expect(reprint(text, (printed) => printed, placeOf(['data', inList ? 0 : 'a'], false))).toBe(text);
      },
    );
    fc.assert(property, options);
  });
});

// The expected values are those of Flux's envsubst between sigs.k8s.io/yaml's printer and parser.
test.each([
  ['${a}', '8080', 8080],
  ['${a}', 'no', false],
  ['${a}', '0644', 420],
  ['${a}', '', null],
  ['${a}', '1.2.3', '1.2.3'],
  ['${a}', '"8080"', '8080'],
  ['${a}', 'a #b', 'a'],
  ['${a}', '{"a":1}', { a: 1 }],
  ['${a}', '*.a.com', NOT_YAML],
  ['${a}', 'a: b', NOT_YAML],
  ['x${a}', '*.a.com', 'x*.a.com'],
  ['"${a}"', '8080', '"8080"'],
  ['x: ${a}', 'a: b', 'x: a: b'],
  ['x: ${a}', "it's", NOT_YAML],
  ['x\n${a}\n', '*.a.com', 'x\n*.a.com\n'],
])('%j with %j reads back as %o', (text, a, expected) => {
  expect(reprint(text, (printed) => run(printed, { a }), placeOf(['data', 'a'], false))).toEqual(expected);
});

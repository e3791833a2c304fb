import { expect, it } from 'vitest';
import { yamlCursorAt } from '../../src/yaml/cursor.ts';
import { tryParse } from '../../src/yaml/try-parse.ts';

const at = (marked) => yamlCursorAt(marked.replace('‸', ''), marked.indexOf('‸'));

const CASES = [
  ['a:\n  name: we‸b\n', 'value a.name', 'web'],
  ['a:\n  na‸me: web\n', 'key a.name', 'name'],
  ['a:\n  name: ‸\n  b: 1\n', 'value a.name', ''],
  ['a:\n  name: ‸ # why\n', 'value a.name', ''],
  ['a: ‸', 'value a', ''],
  ['a:\n- na‸\n', 'item a.0', 'na'],
  ['a:\n- b\n- ‸\nc: 1\n', 'item a.1', ''],
  ['a:\n- na‸\n  b: 1\n', 'key a.0.na', 'na'],
  ['a:\n  b: 1\n  rep‸\n  c: 1\n', 'key a.rep', 'rep'],
  ['a:\n  b: 1\n  r‸ep\n', 'key a.rep', 'rep'],
  ['a:\n  rep‸\nb: 1\n', 'key a.rep', 'rep'],
  ['a:\n  rep‸\n  b: 1\n', 'key a.rep', 'rep'],
  ['a:\n  b:\n    c: 1\n  ‸\nd: 1\n', 'key a.', ''],
  ['a:\n  b:\n    c: 1\n    ‸\nd: 1\n', 'key a.b.', ''],
  ['a:\n- b: 1\n  ‸\n', 'key a.0.', ''],
  ['‸', 'key ', ''],
  ['a: "we‸\nb: "c"\n', 'value a', 'we'],
  ["a: '‸\nb: c\n", 'value a', ''],
  ['a: "‸"\n', 'value a', ''],
  ['a: "web"‸\n', 'value a', 'web'],
  ['a: {name: w‸, b: 1}\n', 'value a.name', 'w'],
  ['a: {name: ‸}\n', 'value a.name', ''],
  ['a: { b: 1, na‸ }\n', 'key a.na', 'na'],
  ['a: [{name: "w‸\nb: 1\n', 'value a.0.name', 'w'],
  ['a: [b, ‸]\n', 'item a.1', ''],
  ['a: [\n  b,\n  c‸\n  ]\n', 'item a.1', 'c'],
  ['a: &x w‸eb\n', 'value a', 'web'],
  ['a: |\n  text\n‸b: 1\n', 'key b', 'b'],
];

it.each(
  CASES.flatMap(([text, ...rest]) => [
    [text, ...rest],
    [text.replaceAll('\n', '\r\n'), ...rest],
  ]),
)('reads %j', (marked, place, word) => {
  const cursor = at(marked);
  expect(`${cursor.on} ${cursor.path.join('.')}`).toBe(place);
  expect([cursor.word, marked.replace('‸', '').slice(cursor.span.start, cursor.span.end)]).toEqual([word, word]);
  expect(tryParse(cursor.repaired)).toBeDefined();
});

it.each(['a: 1 # no‸te\n', '# ‸\na: 1\n', 'a:\n ‸ b: 1\n'])('finds nothing in %j', (marked) => {
  expect(at(marked)).toBeUndefined();
});

it('counts documents, and gives the one at the cursor as data', () => {
  expect(at('---\na: 1\n---\nkind: A\nname: ‸\n')).toMatchObject({ document: 1, root: { kind: 'A', name: '' } });
});

it('reads an alias as its value', () => {
  expect(at('a: &x web\nb: *‸x\n').word).toBe('web');
});

it('blanks a key that has no colon', () => {
  expect(at('a: 1\nrep‸\nb: 1\n')).toMatchObject({ isBare: true, repaired: 'a: 1\n   \nb: 1\n' });
  expect(at('a‸: 1\n')).toMatchObject({ isBare: false, repaired: 'a: 1\n' });
});

it('sees into a literal block', () => {
  const marked = 'p:\n- patch: |\n    a: 1\n    ---\n    spec:\n      re‸\n      b: 1\n  target: {}\n';
  const { path, inner, repaired } = at(marked);
  expect(path).toEqual(['p', 0, 'patch']);
  expect(inner).toMatchObject({ document: 1, path: ['spec', 're'], on: 'key', span: { end: marked.indexOf('‸') } });
  expect(repaired).toBe(marked.replace('re‸', '  '));
  expect(at('a: |\n  b:\n    ‸\nc: 1\n').inner.path).toEqual(['b', '']);
  expect(at('a: |\n  b: ‸').inner.path).toEqual(['b']);
});

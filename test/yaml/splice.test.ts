import { describe, expect, it } from 'vitest';
import { YamlText } from '../../src/yaml/locate.ts';
import { addEntries, isShared, removeEntries, replaceValue } from '../../src/yaml/splice.ts';

const apply = (source, edits) =>
  edits
    ?.toSorted((a, b) => b.start - a.start || b.end - a.end)
    .reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), source);

function set(source, path, value) {
  const located = new YamlText(source).find(0, path);
  return apply(
    source,
    located.missing.length
      ? addEntries(source, located, [[located.missing, value]])
      : replaceValue(source, located, value),
  );
}

const remove = (source, path, ...indexes) =>
  apply(source, removeEntries(source, new YamlText(source).find(0, path), indexes));

describe('set', () => {
  it.each([
    ['keeps a comment', 'a: v1 # why\n', ['a'], 'batch/v1', 'a: batch/v1 # why\n'],
    ['keeps single quotes', "a: 'v1'\n", ['a'], 'batch/v1', "a: 'batch/v1'\n"],
    ['quotes what would not be a string', 'a: 1\n', ['a'], 'no', 'a: "no"\n'],
    ['fills an empty value', 'a:\nb: 1\n', ['a'], 'x', 'a: x\nb: 1\n'],
    [
      'adds after the last entry',
      'a:\n  b: 1\n\n# next\nc: 2\n',
      ['a', 'd'],
      true,
      'a:\n  b: 1\n  d: true\n\n# next\nc: 2\n',
    ],
    ['copies the indent', 'a:\n    b: 1', ['a', 'c', 'd'], 'x', 'a:\n    b: 1\n    c:\n        d: x'],
    ['adds after a block scalar', 'a: |\n  text\n', ['b'], 1, 'a: |\n  text\nb: 1\n'],
    ['adds to an item', 'a:\n- b: 1\n', ['a', 0, 'c'], 2, 'a:\n- b: 1\n  c: 2\n'],
    ['appends to a list', 'a:\n  - x\n', ['a', 1], 'z', 'a:\n  - x\n  - z\n'],
    ['nests under an empty key', 'a: # none\nb: 1\n', ['a', 'c'], 2, 'a: # none\n  c: 2\nb: 1\n'],
    ['adds in flow style', 'a: { b: 1 }\n', ['a', 'c'], 'x,z', 'a: { b: 1, c: "x,z" }\n'],
    ['fills empty braces', 'a: {}\n', ['a', 'c'], 'x', 'a: {c: x}\n'],
    ['keeps JSON valid', '{\n  "a": 1\n}\n', ['b', 'c'], 'x', '{\n  "a": 1,\n  "b": {"c": "x"}\n}\n'],
    ['refuses to go below a scalar', 'a: text\n', ['a', 'b'], 1, undefined],
  ])('%s', (_, source, path, value, expected) => {
    expect(set(source, path, value)).toBe(expected);
  });
});

describe('remove', () => {
  it.each([
    ['takes the whole line', 'a: 1\nb: 2\nc: 3\n', [], [1], 'a: 1\nc: 3\n'],
    ['takes the first line', 'a: 1\nb: 2\n', [], [0], 'b: 2\n'],
    ['adds no final newline', 'a: 1\r\nb: 2', [], [1], 'a: 1'],
    ['keeps comments', 'a:\n  # above\n  b: 2 # beside\n  c: 3\n', ['a'], [0], 'a:\n  # above\n  # beside\n  c: 3\n'],
    ['moves the next key up to the dash', '- a: 1\n  b: 2\n', [0], [0], '- b: 2\n'],
    ['leaves an emptied mapping a mapping', 'a:\n  b: 1\n  c: 2\nd: 3\n', ['a'], [0, 1], 'a: {}\nd: 3\n'],
    ['takes a comma in flow style', '{a: 1, b: 2, c: 3}', [], [0, 2], '{b: 2}'],
    ['takes an item', 'a:\n  - x\n  - z\n', ['a'], [0], 'a:\n  - z\n'],
  ])('%s', (_, source, path, indexes, expected) => {
    expect(remove(source, path, ...indexes)).toBe(expected);
  });
});

it('knows what an alias shares', () => {
  const yaml = new YamlText('a: &x {b: 1}\nc: *x\nd: {<<: *x, e: 2}\n');
  const paths = [
    ['a', 'b'],
    ['c', 'b'],
    ['d', 'b'],
    ['d', 'e'],
  ];
  expect(paths.map((path) => isShared(yaml.find(0, path)))).toEqual([true, true, true, false]);
});

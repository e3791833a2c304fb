import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { commentsIn } from '../../src/yaml/comments.ts';
import { parseValues, YamlError } from '../../src/yaml/parse.ts';

const read = (text, dialect) => parseValues(`key: ${text}\n`, dialect)[0].key;

describe('scalars are read as the deployer reads them', () => {
  it.each([
    ['yes', 'yes', true],
    ['Off', 'Off', false],
    ['n', 'n', false],
    ['True', true, true],
    ['0644', 420, 420],
    ['0o644', 420, 420],
    ['0x1F', 31, 31],
    ['089', 89, 89],
    ['1_000', 1000, 1000],
    ['1e3', 1000, 1000],
    ['-0', 0, 0],
    ['1:30', '1:30', '1:30'],
    ['1.2.3', '1.2.3', '1.2.3'],
    ['2024-01-02', '2024-01-02T00:00:00Z', '2024-01-02'],
    ['2024-13-02', '2024-13-02', '2024-13-02'],
    ['~', null, null],
    ['!!str 12', '12', '12'],
    ['!vault text', 'text', 'text'],
  ])('%s', (text, kustomize, kubectl) => {
    expect([read(text, 'kustomize'), read(text, 'kubectl')]).toEqual([kustomize, kubectl]);
  });

  it('lets the last of two keys win, except under kustomize', () => {
    expect(parseValues('a: 1\na: 2\n', 'kubectl')).toEqual([{ a: 2 }]);
    expect(() => parseValues('a: 1\na: 2\n', 'kustomize')).toThrow('duplicated mapping key');
  });

  it('adds no line break to a block scalar that ends the text', () => {
    expect(parseValues('a: |\n  one\n  two', 'kubectl')).toEqual([{ a: 'one\ntwo' }]);
  });

  it('lets a plain value in brackets run on without indent, as Go does', () => {
    const text = 'a:\n  b: [one\n  two, three\n  four]\n  c: d\n';
    expect(parseValues(text, 'kubectl')).toEqual([{ a: { b: ['one two', 'three four'], c: 'd' } }]);
    expect(() => parseValues('a:\n  b: [one\n  c: d\n', 'kubectl')).toThrow('missed comma');
  });

  it('reads the merge keys that yq writes', () => {
    expect(parseValues('a: &a {x: 1}\nb: &b\n  !!merge <<: *a\n  z: 2\n', 'kubectl')[0].b).toEqual({ x: 1, z: 2 });
  });
});

it('gives values or a YamlError for any text', () => {
  const pieces = [
    'a',
    ': ',
    '\n',
    '  ',
    '- ',
    '&x ',
    '*x',
    '[',
    ']',
    '{',
    '}',
    '"',
    "'",
    '|',
    '<<',
    '---',
    '!!',
    '#',
    '\t',
    '? ',
    '%',
  ];
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30 }), (parts) => {
    try {
      return Array.isArray(parseValues(parts.join(''), 'kustomize'));
    } catch (error) {
      return error instanceof YamlError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

it('finds comments, but not in quotes or block scalars', () => {
  const text = '# one\na: "x # no" # two\nb: |\n  # no\nc: x#no\nd:\n  - |\n    # no\n  - e # three\n';
  expect(commentsIn(text, 'f').map((comment) => comment.value)).toEqual(['one', 'two', 'three']);
});

it('takes repeated annotations as kustomize does, and no other repeat', () => {
  const text =
    'metadata:\n  annotations:\n    a: x\n    "a": first\n  name: n\n  annotations:\n    a: second\n    b: y\n';
  expect(parseValues(text, 'kustomize')).toEqual([{ metadata: { name: 'n', annotations: { a: 'first', b: 'y' } } }]);
  expect(() => parseValues(text.replaceAll('annotations', 'labels'), 'kustomize')).toThrow('duplicated');
  expect(() => parseValues(text.replace('metadata', 'spec'), 'kustomize')).toThrow('duplicated');
});

it('lets `<<` overwrite the keys before it for kubectl and Helm, but not for kustomize', () => {
  const text =
    'b: &b {x: 2, z: 2}\nc: &c {x: 3}\none:\n  x: 1\n  <<: *b\nlist: {x: 1, <<: [*b, *c], z: 9}\ntwo:\n  <<: *b\n  <<: *c\n';
  expect(parseValues(text, 'kubectl')[0]).toMatchObject({
    one: { x: 2, z: 2 },
    list: { x: 2, z: 9 },
    two: { x: 3, z: 2 },
  });
  expect(parseValues(text, 'kustomize')[0]).toMatchObject({ one: { x: 1, z: 2 }, list: { x: 1, z: 9 } });
});

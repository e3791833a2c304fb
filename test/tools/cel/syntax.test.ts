import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readCel } from '../../../src/tools/cel/syntax.ts';

describe('readCel', () => {
  it.each([
    ['a = b', '"=" is not expected at character 3'],
    ['a &&', 'it ends too early'],
    ['has(a.?b)', 'has() takes a field, as in has(status.phase)'],
    ['a and b', '"and" is not expected at character 3'],
    ["a == 'b", 'unterminated string'],
    ['has(status)', 'has() takes a field, as in has(status.phase)'],
  ])('refuses %s', (source, reason) => expect(readCel(source)).toEqual({ is: 'invalid', reason }));

  it.each([
    '[?a.?b] == []',
    '{?"k": a.?b} == {}',
    'a.`b-c`',
    '.5 < a',
    '.a.b',
    `${'('.repeat(999)}a${')'.repeat(999)}`,
  ])('passes no judgement on what only Go parses (%#)', (source) =>
    expect(readCel(source)).toEqual({ is: 'unsupported' }),
  );

  it.each([
    ['status.conditions.exists(obj, obj.type == kind)', ['status', 'kind']],
    ['obj.items.all(obj, obj.ok)', ['obj']],
    ['type(a) == string && sets.contains(b, [1])', ['a', 'b']],
    ['a.?b.optMap(x, x.y).orValue(false)', ['a']],
  ])('finds the free variables of %s', (source, variables) => expect(readCel(source)).toMatchObject({ variables }));

  it.each([
    ['true', true],
    ['(1 + 1) * 2 == 4', true],
    ['x || true', true],
    ['!(x && false)', true],
    ['x ? true : true', true],
    ['"a" == "b"', false],
    ['x && true', undefined],
    ['1 / 0 == 1', undefined],
  ])('folds %s to %s', (source, constant) => expect(readCel(source)).toMatchObject({ constant }));

  it.each([
    ['a.filter(x, x.ok)', 'a list'],
    ['"Ready"', 'a string'],
    ['size(a)', 'a number'],
    ['status.?ready', 'an optional'],
    ['a.filter(x, x.ok).all(x, x.up)', undefined],
    ['a.map(x, x.ok)[0]', undefined],
    ['a ? "yes" : b', undefined],
  ])('knows that %s gives %s', (source, nonBoolean) => expect(readCel(source)).toMatchObject({ nonBoolean }));

  it('never throws', () => {
    const token = fc.constantFrom(...'a . ? ( ) [ ] { } , : " \\ || ! 1 has all true'.split(' '));
    const property = fc.property(fc.array(token), (tokens) => typeof readCel(tokens.join('')).is === 'string');
    fc.assert(property, { seed: 1 });
  });
});

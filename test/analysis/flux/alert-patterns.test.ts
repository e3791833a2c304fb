import { describe, expect, it } from 'vitest';
import { readPattern } from '../../../src/analysis/flux/alert-patterns.ts';

describe('readPattern', () => {
  it.each(['*x*', '(?=a)', '(?<!a)b', '(a)\\1', 'a{1001}', '[z-a]', '(a', 'a\\Z'])(
    'refuses %s, as Go does',
    (source) => {
      expect(readPattern(source).error).toBeTruthy();
    },
  );

  it.each(['(?i)a', '(?P<name>a)', '(?<name>a)', '\\Q*\\E', '[[:alpha:]]', '\\pL', '\\p{letter}', 'a\\z', 'a{'])(
    'accepts %s, as Go does',
    (source) => {
      expect(readPattern(source).error).toBeUndefined();
    },
  );

  it.each([
    ['^.*Upgrade.*$', ['Upgrade']],
    ['(?i)(Install|Upgrade)Failed|\\bdrift\\b', ['InstallFailed', 'UpgradeFailed', 'drift']],
    ['Health\\scheck (?:passed|failed)', ['Health check passed', 'Health check failed']],
    ['a[|]b\\|c', ['a\0b\0c']],
    ['(UpgradeFailed)?', ['\0']],
    ['(a|b)'.repeat(40), ['\0']],
  ])('finds what %s looks for', (source, phrases) => {
    expect(readPattern(source).phrases.toSorted()).toEqual(phrases.toSorted());
  });

  it.each([
    ['', 'messages'],
    ['.+', 'messages'],
    ['error|', 'messages'],
    ['^.*$', 'lines'],
    ['^$', undefined],
    ['[a-z]', undefined],
  ])('knows how much "%s" matches', (source, breadth) => expect(readPattern(source).matchesAll).toBe(breadth));
});

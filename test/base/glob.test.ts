import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ARGO_GLOB, DOUBLESTAR, fixedPartOf, globMatcher, PATH_GLOB, PATHSPEC } from '../../src/base/glob.ts';

const DIALECTS = { ARGO_GLOB, DOUBLESTAR, PATH_GLOB, PATHSPEC };

it.each([
  ['ARGO_GLOB', '*.yaml', 'a/b.yaml', true],
  ['ARGO_GLOB', '{a,b/*}.yaml', 'b/c/d.yaml', true],
  ['ARGO_GLOB', '{a.yaml, b.yaml}', 'b.yaml', false],
  ['ARGO_GLOB', '**/a.yaml', 'a.yaml', false],
  ['ARGO_GLOB', 'a/**/b.yaml', 'a/b.yaml', true],
  ['ARGO_GLOB', '{a/**/b.yaml,c}', 'a/b.yaml', true],
  ['ARGO_GLOB', '{a/*/b,a/*/c}', 'a/b', false],
  ['ARGO_GLOB', 'a/**/*.yaml', 'a/b.yaml', false],
  ['ARGO_GLOB', '[^a].yaml', 'a.yaml', true],
  ['ARGO_GLOB', '[!a].yaml', 'a.yaml', false],
  ['ARGO_GLOB', 'a,b', 'a,b', true],
  ['PATH_GLOB', 'apps/*', 'apps/a/b', false],
  ['PATH_GLOB', 'apps/**', 'apps/a/b', false],
  ['PATH_GLOB', 'apps/[^a-c]?', 'apps/dx', true],
  ['PATH_GLOB', '{a,b}', 'a', false],
  ['PATH_GLOB', 'a\\*', 'a*', true],
  ['PATHSPEC', 'envs/*/app.yaml', 'envs/a/b/app.yaml', true],
  ['PATHSPEC', 'envs/**/app.yaml', 'envs/app.yaml', false],
  ['DOUBLESTAR', 'envs/*/app.yaml', 'envs/a/b/app.yaml', false],
  ['DOUBLESTAR', 'envs/**/app.yaml', 'envs/app.yaml', true],
  ['DOUBLESTAR', 'envs/**/app.yaml', 'envs/a/b/app.yaml', true],
])('%s %s against %s is %s', (dialect, pattern, text, matches) => {
  expect(globMatcher(pattern, DIALECTS[dialect])(text)).toBe(matches);
});

it('agrees with a regular expression', () => {
  const word = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
  const agrees = (pattern, text) => {
    const expression = new RegExp(`^${pattern.replaceAll('?', '[^/]').replaceAll('*', '[^/]*')}$`);
    return globMatcher(pattern, PATH_GLOB)(text) === expression.test(text);
  };
  fc.assert(fc.property(word('ab/*?'), word('ab/'), agrees), { seed: 1, numRuns: 2000 });
});

it('ends on patterns that make a backtracking matcher hang', () => {
  expect(globMatcher(`${'*a'.repeat(200)}b`, ARGO_GLOB)('a'.repeat(400))).toBe(false);
  expect(globMatcher('{a,a}'.repeat(100), ARGO_GLOB)('a'.repeat(100))).toBe(true);
});

it('finds the part of a path before its first wildcard', () => {
  expect(['a/b*/c', '*', 'a/b'].map(fixedPartOf)).toEqual(['a', '', 'a/b']);
});

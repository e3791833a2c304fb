import { expect, it } from 'vitest';
import { EMBEDDED_WORKS } from '../../scripts/lib/embedded-works.mjs';
import { noticesOf } from '../../scripts/lib/notices.mjs';
import { projectFile } from '../support/project.ts';
import { makeDirectory } from '../support/repository.ts';

const npmPackage = (name, files, license = 'MIT') =>
  Object.entries({ 'package.json': JSON.stringify({ name, version: '1.0.0', license }), 'index.js': '', ...files }).map(
    ([file, text]) => [`node_modules/${name}/${file}`, text],
  );
const noticesFor = (input, ...packages) => noticesOf(makeDirectory(new Map(packages.flat())), ['src/own.ts', input]);
const BUNDLE_MAP = JSON.stringify({ sources: ['../src/own.ts', '../node_modules/@acme/inner/src/index.ts'] });

it("gives a package's licence and notice, and those of the directory that was bundled", () => {
  const files = { LICENSE: 'top', NOTICE: 'thanks', 'lib/LICENSE.md': 'lib', 'lib/a.js': '', 'test/LICENSE': 'unused' };
  expect(noticesFor('node_modules/a/lib/a.js', npmPackage('a', files))).toMatch(
    /=\na 1\.0\.0 \(MIT\)\n\ntop\n\nthanks\n\nlib\n$/,
  );
});

it('follows a source map to the packages that a package has bundled itself', () => {
  const outer = npmPackage('outer', { LICENSE: 'outer terms', 'index.js.map': BUNDLE_MAP });
  expect(noticesFor('node_modules/outer/index.js', outer, npmPackage('@acme/inner', { COPYING: 'terms' }))).toContain(
    '@acme/inner 1.0.0 (MIT)\n\nterms',
  );
  expect(() => noticesFor('node_modules/outer/index.js', outer)).toThrow('bundles @acme/inner, which is not installed');
});

it.each([
  ['no text', npmPackage('a', { 'README.md': '# License\n\nMIT\n', NOTICE: 'thanks' })],
  ['no name', npmPackage('a', { LICENSE: 'terms' }, '')],
])('refuses a package whose licence has %s', (_, files) => {
  expect(() => noticesFor('node_modules/a/index.js', files)).toThrow('a 1.0.0 has no licence');
});

it('has built notices for the WebAssembly files, and for what lies inside other packages', () => {
  const names = projectFile('dist/THIRD-PARTY-LICENSES').match(/(?<=={80}\n).*?(?=,| \d)/g);
  const inside = ['minipass', ...EMBEDDED_WORKS.map(({ name }) => name)];
  expect(names).toEqual(
    expect.arrayContaining(['web-tree-sitter', '@tree-sitter-grammars/tree-sitter-hcl', 'imurmurhash', ...inside]),
  );
  expect(new Set(names).size).toBe(names.length);
});

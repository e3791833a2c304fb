import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, it } from 'vitest';
import { groupBy } from '../src/base/collections.ts';
import { ROOT } from './support/fixture.ts';

const FACTS = ['base', 'model', 'kube', 'tools'];
const INPUT = ['host', 'yaml', 'snapshot'];

/** The other folders that each folder of src/ may import. */
const FOLDERS = {
  base: [],
  model: ['base'],
  kube: ['base', 'model'],
  tools: ['base', 'model', 'kube'],
  yaml: ['base', 'model'],
  host: ['base', 'model'],
  snapshot: ['base', 'model', 'host', 'yaml'],
  scripts: ['base', 'model', 'yaml', 'snapshot'],
  render: [...FACTS, ...INPUT],
  deployers: [...FACTS, ...INPUT, 'scripts', 'render'],
  world: [...FACTS, ...INPUT, 'render', 'deployers'],
  analysis: [...FACTS, 'yaml'],
  engine: [...FACTS, ...INPUT, 'render', 'deployers', 'world', 'analysis'],
  editor: [...FACTS, ...INPUT, 'render', 'deployers', 'world', 'analysis', 'engine'],
  workspace: [...FACTS, ...INPUT, 'deployers', 'world', 'engine', 'editor'],
  report: ['base', 'model', 'yaml'],
  lsp: ['base', 'model', 'yaml', 'host', 'engine', 'editor', 'workspace', 'report'],
  cli: ['base', 'model', 'host', 'analysis', 'engine', 'workspace', 'report', 'lsp', 'index.ts'],
  'index.ts': ['model', 'host', 'engine', 'workspace'],
};

/** The folders or files that may import each package. A package that is not listed is refused everywhere. */
const PACKAGES = {
  '@exodus/bytes': ['host'],
  '@marcbachmann/cel-js': ['tools/cel'],
  ajv: ['engine', 'render/helm'],
  chokidar: ['host'],
  commander: ['cli'],
  'damerau-levenshtein': ['base'],
  diff: ['analysis', 'report'],
  'fast-string-width': ['report'],
  handlebars: ['engine', 'report'],
  ignore: ['host', 'tools/git', 'deployers/flux'],
  'js-yaml': ['yaml'],
  'kubernetes-types': ['kube', 'analysis'],
  'p-limit': ['host', 'workspace'],
  picomatch: ['engine'],
  re2js: ['host/network', 'tools/cel', 'render/kustomize', 'render/gotemplate', 'render/helm', 'analysis', 'engine'],
  semver: ['tools/flux', 'render/helm'],
  'smol-toml': ['render/gotemplate'],
  tar: ['render/helm', 'host/network'],
  undici: ['host/network'],
  unbash: ['scripts/shell'],
  'vscode-languageserver': ['lsp'],
  'vscode-languageserver-textdocument': ['lsp'],
  'web-tree-sitter': ['scripts/terraform'],
  'write-file-atomic': ['host'],
  yaml: ['yaml'],
};

/** These of Node's own modules touch nothing outside the process. The others belong to host/ and cli/. */
const PURE = /^node:(buffer|crypto|events|path|timers\/promises|url|util|zlib)$/;

const files = ['src', 'rules'].flatMap((top) =>
  readdirSync(join(ROOT, top), { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => `${top}/${file}`),
);
const imports = files.flatMap((file) =>
  [...readFileSync(join(ROOT, file), 'utf8').matchAll(/(?:from |import\(?\s*)'([^'\s]+)'[;)\s]/g)].map(
    ([, specifier]) => ({
      file,
      target: specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : specifier,
    }),
  ),
);
const folderOf = (path) => /^src\/([^/]+)/.exec(path)?.[1];
const offenders = (isWrong) => imports.filter(isWrong).map(({ file, target }) => `${file} -> ${target}`);

it('lets each folder import only from the folders that are listed for it', () => {
  const isUnlisted = ({ file, target }) => {
    const [from, to] = [folderOf(file), folderOf(target)];
    return from && to && from !== to && !FOLDERS[from].includes(to);
  };
  expect(offenders(isUnlisted)).toEqual([]);
});

it('lets only the library entry and the commands that stay running import the rules', () => {
  expect(offenders(({ file, target }) => folderOf(file) && target.startsWith('rules/'))).toEqual([
    'src/index.ts -> rules/index.ts',
    'src/cli/built-in-rules.ts -> rules/index.ts',
  ]);
});

it('lets a rule import only the index of analysis/ and the files in its own folder', () => {
  const ruleOf = (path) => /^rules\/([^/]+\/[^/.]+)/.exec(path)?.[1];
  const isForeign = ({ file, target }) =>
    ruleOf(file) && target !== 'src/analysis/index.ts' && ruleOf(target) !== ruleOf(file);
  expect(offenders(isForeign)).toEqual([]);
});

it('keeps each package in the folders that are listed for it', () => {
  const isUnlisted = ({ file, target }) => {
    if (/^(src\/|rules\/|schemas\/|node:|package\.json$)/.test(target)) return false;
    const [name] = /^(@[^/]+\/)?[^/]+/.exec(target);
    return !PACKAGES[name]?.some((folder) => file.startsWith(`src/${folder}/`));
  };
  expect(offenders(isUnlisted)).toEqual([]);
});

it('keeps files, processes and the network in host/ and cli/', () => {
  const isIo = ({ file, target }) =>
    target.startsWith('node:') && !PURE.test(target) && !['host', 'cli'].includes(folderOf(file));
  expect(offenders(isIo)).toEqual([]);
});

it('has no files that import each other in a circle, even for a type or lazily', () => {
  const targetsOf = groupBy(imports, ({ file }) => file);
  const finished = new Set();
  const circlesFrom = (file, path) => {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file].join(' -> ')];
    if (finished.has(file)) return [];
    const circles = (targetsOf.get(file) ?? []).flatMap(({ target }) => circlesFrom(target, [...path, file]));
    finished.add(file);
    return circles;
  };
  expect(files.flatMap((file) => circlesFrom(file, []))).toEqual([]);
});

it('is the layout that docs/architecture.md describes', () => {
  const page = readFileSync(join(ROOT, 'docs/architecture.md'), 'utf8');
  const rows = [...page.matchAll(/^\| `src\/([\w.]+)\/?` \|.*\|([^|]*)\|$/gm)];
  const groups = { _facts_: FACTS, _input_: INPUT };
  const foldersIn = (cell) => (cell.match(/[\w.]+/g) ?? []).flatMap((word) => groups[word] ?? word);
  const described = rows.map(([, folder, cell]) => [folder, foldersIn(cell).sort()]);
  expect(Object.fromEntries(described)).toEqual(
    Object.fromEntries(Object.entries(FOLDERS).map(([folder, allowed]) => [folder, allowed.toSorted()])),
  );
  expect(readdirSync(join(ROOT, 'src')).sort()).toEqual(Object.keys(FOLDERS).sort());
});

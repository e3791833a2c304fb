import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, it } from 'vitest';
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
  workspace: [...FACTS, ...INPUT, 'render', 'deployers', 'world', 'analysis', 'engine'],
  report: ['base', 'model', 'yaml'],
  cli: ['base', 'model', 'host', 'analysis', 'engine', 'workspace', 'report', 'index.ts'],
  'index.ts': ['model', 'host', 'engine', 'workspace'],
};

const files = ['src', 'rules'].flatMap((top) =>
  readdirSync(join(ROOT, top), { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => `${top}/${file}`),
);
const imports = files.flatMap((file) =>
  [...readFileSync(join(ROOT, file), 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].map(([, specifier]) => ({
    file,
    target: specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : specifier,
  })),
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

it('keeps files, processes and the network in host/ and cli/', () => {
  const isIo = ({ file, target }) =>
    /^node:(fs|child_process|net|https?)/.test(target) && !/^src\/(host|cli)\//.test(file);
  expect(offenders(isIo)).toEqual([]);
});

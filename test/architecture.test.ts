import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from './support/fixture.ts';

const MAY_IMPORT = {
  model: [],
  kube: ['model'],
  host: ['model'],
  yaml: ['model'],
  repository: ['model', 'host', 'yaml'],
  analysis: ['model', 'kube'],
  render: ['model', 'kube', 'host', 'yaml', 'repository', 'analysis'],
  deploy: ['model', 'kube', 'host', 'yaml', 'repository', 'analysis', 'render'],
  rules: ['model', 'kube', 'analysis'],
  engine: ['model', 'kube', 'host', 'yaml', 'repository', 'analysis', 'render', 'deploy'],
  report: ['model'],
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
const layerOf = (path) => (path.startsWith('rules/') ? 'rules' : /^src\/([^/]+)/.exec(path)?.[1]);
const offenders = (isWrong) => imports.filter(isWrong).map(({ file, target }) => `${file} -> ${target}`);

it('lets each folder import only from the layers below it', () => {
  const isUpwards = ({ file, target }) => {
    const [from, to] = [layerOf(file), layerOf(target)];
    return to && from !== to && !['cli', 'index.ts'].includes(from) && !MAY_IMPORT[from].includes(to);
  };
  expect(offenders(isUpwards)).toEqual([]);
});

it('lets no rule import another', () => {
  expect(offenders(({ file, target }) => /^rules\/.*\//.test(file) && target.startsWith('rules/'))).toEqual([]);
});

it('keeps files, processes and the network in host/ and cli/', () => {
  const isIo = ({ file, target }) =>
    /^node:(fs|child_process|net|https?)/.test(target) && !/^src\/(host|cli)\//.test(file);
  expect(offenders(isIo)).toEqual([]);
});

it('has no file that nothing imports', () => {
  const used = new Set(['src/cli/main.ts', ...imports.map(({ target }) => target)]);
  expect(files.filter((file) => !used.has(file))).toEqual([]);
});

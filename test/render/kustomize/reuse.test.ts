import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { diskTree } from '../../../src/host/disk-tree.ts';
import { Scratch } from '../../../src/host/scratch.ts';
import { startOf } from '../../../src/model/origin.ts';
import { buildKustomization } from '../../../src/render/kustomize/index.ts';
import { Repository } from '../../../src/snapshot/repository.ts';
import { renderContext } from '../../support/render-context.ts';

const configMap = (name: string) => `{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}}}`;

const BASE = {
  'app/kustomization.yaml': 'resources: [current]',
  'app/current': '-> ../blue',
  'blue/kustomization.yaml': 'resources: [map.yaml]',
  'blue/map.yaml': configMap('blue'),
  'green/kustomization.yaml': 'resources: [map.yaml]',
  'green/map.yaml': configMap('green'),
};

function repositoryOf(files: Record<string, string>): Repository {
  const root = mkdtempSync(join(tmpdir(), 'synclint-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    if (text.startsWith('-> ')) symlinkSync(text.slice(3), join(root, file));
    else writeFileSync(join(root, file), text);
  }
  return new Repository({ tree: diskTree(root), files: [] });
}

async function buildBoth(change: Record<string, string>) {
  const run = renderContext(repositoryOf(BASE), new Scratch());
  const request = { directory: 'app', at: startOf('app/kustomization.yaml'), inflatesCharts: false };
  const before = await buildKustomization(run, request);
  return {
    before,
    after: await buildKustomization({ ...run, repository: repositoryOf({ ...BASE, ...change }) }, request),
  };
}

test('two revisions share a build whose inputs are the same', async () => {
  const { before, after } = await buildBoth({ 'green/map.yaml': configMap('other') });
  expect(after.objects).toHaveLength(1);
  expect(after.objects).toBe(before.objects);
});

test.each([
  ['an edited file', { 'blue/map.yaml': configMap('navy') }, ['navy']],
  ['a link with a new target', { 'app/current': '-> ../green' }, ['green']],
  ['a second kustomization file', { 'blue/kustomization.yml': 'resources: []' }, []],
])('%s is built anew', async (_, change, names) => {
  const { after } = await buildBoth(change);
  expect(after.objects.map(({ name }) => name)).toEqual(names);
});

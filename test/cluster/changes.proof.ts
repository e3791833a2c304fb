/** The fixtures of the `--base` rules that Helm deploys: the base is installed, and then upgraded to the change. */
import { expect, inject, test } from 'vitest';
import { readFixture } from '../support/fixture.ts';
import { git, makeRepository } from '../support/repository.ts';
import { ApiServer } from './api-server.ts';
import { helm } from './release.ts';

const api = new ApiServer(inject('cluster'));

async function upgrade(fixture: string) {
  const directory = makeRepository(readFixture(fixture).files);
  const namespace = await api.namespace();
  git(directory, 'checkout', '-q', 'HEAD~1');
  expect(await helm(directory, namespace, 'install', 'shop', './chart')).toMatchObject({ ok: true });
  git(directory, 'checkout', '-q', 'main');
  return { namespace, ...(await helm(directory, namespace, 'upgrade', 'shop', './chart', '--no-hooks')) };
}

test.each(['chart-version', 'chart-switch', 'chart-checksum'])('k8s/immutable-change: %s is refused', async (name) => {
  const { ok, output } = await upgrade(`k8s/immutable-change/${name}`);
  expect(ok).toBe(false);
  expect(output).toMatch(/"migrate" is invalid.*field is immutable/s);
});

test('k8s/prunes-data: a claim that leaves is deleted, unless it is kept', async () => {
  const { ok, namespace } = await upgrade('k8s/prunes-data/chart-switch');
  const isAlive = async (name: string) => {
    const claim = await api.get({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name, namespace } });
    return claim !== undefined && !claim.metadata.deletionTimestamp;
  };
  expect([ok, await isAlive('uploads'), await isAlive('kept')]).toEqual([true, false, true]);
});

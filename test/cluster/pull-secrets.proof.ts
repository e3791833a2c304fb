import { test } from 'vitest';
import { expectFailure, expectSuccess, prove } from './trial.ts';

const NO_MERGE_KEY = 'does not contain declared merge key: name';

async function upgrade(trial) {
  expectSuccess(await trial.deploy());
  trial.edit('shop:1.4.0', 'shop:1.5.0');
  return trial.deploy();
}

const pod = (image) =>
  JSON.stringify({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'web' },
    spec: { imagePullSecrets: [{ name: '' }], containers: [{ name: 'main', image }] },
  });

prove('k8s/empty-pull-secret', (open) => {
  test('only Helm 3 fails to upgrade', async () => {
    expectFailure(await upgrade(await open('wrong', 3)), NO_MERGE_KEY);
    expectSuccess(await upgrade(await open('wrong', 4)));
    expectSuccess(await upgrade(await open('right', 3)));
  });

  async function applyTwice(...flags) {
    const trial = await open('wrong');
    const apply = (image) => {
      trial.write({ 'pod.json': pod(image) });
      return trial.kubectl('apply', '--filename=pod.json', ...flags);
    };
    expectSuccess(await apply('shop:1.4.0'));
    return apply('shop:1.5.0');
  }

  test('only client-side apply fails to update', async () => {
    expectFailure(await applyTwice(), NO_MERGE_KEY);
    expectSuccess(await applyTwice('--server-side'));
  });
});

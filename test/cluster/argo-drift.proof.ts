/** The faults that the real Argo CD syncs once, and that show only afterwards. */
import { expect, test } from 'vitest';
import { useArgoCd } from './argo-cd.ts';
import { conditionsOf, proverOn } from './argo-trial.ts';
import { provision } from './kubelet.ts';
import { expectFailure, expectSuccess } from './trial.ts';

const argo = useArgoCd({ controllers: ['application'] });
const prove = proverOn(argo);

async function deployed(trial) {
  expectSuccess(await trial.deploy());
  return trial;
}

const replicasOf = async (trial) => (await trial.get('Deployment', 'web')).spec.replicas;

/**
 * Scales the Deployment, and gives the Application's state once Argo CD has seen that. The new pod never starts, so
 * the Application's health shows when it has.
 */
async function stateOnceScaled(trial) {
  await trial.withPods(({ status }) => status.health.status === 'Healthy');
  await trial.patch('Deployment', 'web', { spec: { replicas: 5 } });
  await trial.until(({ status }) => status.health.status === 'Progressing');
  return (await trial.refresh('shop', 'hard')).status.sync.status;
}

prove('argo/ignore-differences-unused', (open) => {
  test.each([
    ['wrong', 'OutOfSync'],
    ['right', 'Synced'],
  ])('after scaling, %s is %s', async (fixture, state) => {
    expect(await stateOnceScaled(await deployed(open(fixture)))).toBe(state);
  });
});

prove('argo/claim-template-drift', (open) => {
  /** The StatefulSet is healthy only once Argo CD has seen it live. */
  async function stateOnceHealthy(trial) {
    await trial.withPods(({ status }) => status.health.status === 'Healthy');
    return (await trial.refresh('shop', 'hard')).status.sync.status;
  }

  test.each([
    ['annotated', 'OutOfSync'],
    ['right', 'Synced'],
    ['client-side-ok', 'Synced'],
    ['server-side-diff-ok', 'Synced'],
    ['ignored-ok', 'Synced'],
  ])('after a sync, %s is %s', async (fixture, state) => {
    expect(await stateOnceHealthy(await deployed(open(fixture)))).toBe(state);
  });

  test('the wrong fixture is OutOfSync, and its running StatefulSet takes both keys', async () => {
    const trial = await deployed(open('wrong'));
    expect(await stateOnceHealthy(trial)).toBe('OutOfSync');
    trial.edit('- metadata:', '- apiVersion: v1\n      kind: PersistentVolumeClaim\n      metadata:');
    await trial.refresh();
    expectSuccess(await trial.sync());
    await trial.is('Synced');
  });
});

prove('argo/hpa-replicas', (open) => {
  // There are no metrics to scale by, so the test sets the count as an autoscaler would.
  test('selfHeal undoes what the autoscaler did', async () => {
    const trial = await deployed(open('wrong'));
    await trial.patch('Deployment', 'web', { spec: { replicas: 5 } });
    await trial.until(async () => (await replicasOf(trial)) === 2);
  });

  test('without replicas, a sync leaves the count alone', async () => {
    const trial = await deployed(open('right'));
    await trial.patch('Deployment', 'web', { spec: { replicas: 5 } });
    expectSuccess(await trial.sync());
    await trial.is('Synced');
    expect(await replicasOf(trial)).toBe(5);
  });
});

prove('argo/replace-unsafe', (open) => {
  async function syncOnceBound(trial) {
    await deployed(trial);
    await provision(argo.api, { name: 'data', namespace: trial.namespace });
    await trial.until(({ status }) => status.sync.status === 'Synced' && status.health.status === 'Healthy');
    return trial.sync();
  }

  test('a bound claim cannot be replaced', async () =>
    expectFailure(await syncOnceBound(open('wrong')), 'spec is immutable'));
  test('the ConfigMap alone can', async () => expectSuccess(await syncOnceBound(open('right'))));
});

prove('argo/duplicate-resource', (open) => {
  const isShared = (application) => conditionsOf(application).join().includes('SharedResourceWarning');

  test('the second Application takes the object, and the first turns OutOfSync', async () => {
    const trial = await deployed(open('wrong'));
    // Whichever syncs last takes the object, so the order must not be left to chance.
    for (const name of ['shop', 'worker']) expectSuccess(await trial.sync(name));
    await trial.until(async () => isShared(await trial.refresh()));
    await trial.is('OutOfSync');
  });

  test('with FailOnSharedResource, the second is refused', async () => {
    const trial = open('refused');
    await trial.apply();
    for (const name of ['root', 'shop']) expectSuccess(await trial.sync(name));
    await trial.until(async () => isShared(await trial.refresh('worker')), 'worker');
    expectFailure(await trial.sync('worker'), 'Shared resource found');
  });

  test('with one each, both are Synced', async () => {
    const trial = await deployed(open('right'));
    await trial.is('Synced', 'worker');
    const application = await trial.refresh();
    expect([application.status.sync.status, conditionsOf(application)]).toEqual(['Synced', []]);
  });
});

prove('argo/empty-field', (open) => {
  test('Argo CD removes the block from the child, and the parent turns OutOfSync', async () => {
    const trial = await deployed(open('wrong'));
    await trial.until(({ spec }) => !spec.source.directory);
    await trial.is('OutOfSync', 'root');
  });

  test('without the block, the parent is Synced', async () => {
    const trial = await deployed(open('right'));
    await trial.is('Synced');
    await trial.is('Synced', 'root');
  });
});

prove('argo/manifest-paths', (open) => {
  test.each([
    ['wrong', 'Synced'],
    ['right', 'OutOfSync'],
  ])('after a commit to the base, %s is %s', async (fixture, status) => {
    const trial = open(fixture);
    // Argo CD 3.4 reads the annotation only for a repository that it knows to be Git.
    await trial.register();
    await deployed(trial);
    await trial.is('Synced');
    const revision = trial.edit('name: settings', 'name: renamed');
    expect((await trial.refresh()).status.sync).toMatchObject({ status, revision });
    expect((await trial.refresh('shop', 'hard')).status.sync.status).toBe('OutOfSync');
  });
});

prove('argo/setting-ignored', (open) => {
  async function withoutSettings(trial) {
    await deployed(trial);
    await trial.is('Synced');
    await argo.api.send('DELETE', `/api/v1/namespaces/${trial.namespace}/configmaps/settings`);
    return trial;
  }

  test('a misplaced selfHeal heals nothing', async () => {
    const trial = await withoutSettings(open('wrong'));
    await trial.is('OutOfSync');
    // The refresh that would start an automated sync does so before it ends.
    expect(await trial.refresh()).not.toHaveProperty('operation');
    expect(await trial.get('ConfigMap', 'settings')).toBeUndefined();
  });

  test('in its place, it does', async () => {
    const trial = await withoutSettings(open('right'));
    await trial.until(() => trial.get('ConfigMap', 'settings'));
  });
});

prove('argo/sync-option-invalid', (open) => {
  test.each([
    ['wrong', 'Update'],
    ['right', 'Apply'],
  ])('the server records the write of %s as an %s, and Argo CD says nothing', async (fixture, operation) => {
    const trial = await deployed(open(fixture));
    expect((await trial.get('ConfigMap', 'settings')).metadata.managedFields).toMatchObject([{ operation }]);
    expect(conditionsOf(await trial.refresh())).toEqual([]);
  });
});

prove('argo/app-waves-no-wait', (open) => {
  test('the second wave is applied though the first Application was never synced', async () => {
    const trial = open('wrong');
    await trial.apply();
    expectSuccess(await trial.sync('root'));
    await trial.is('OutOfSync', 'db');
    expect(await trial.application('shop')).toBeDefined();
  });
});

prove('helm/unstable-output', (open) => {
  test('under Argo CD, lookup does not keep a password', async () => {
    const trial = await deployed(open('lookup-argo'));
    const password = async () => (await trial.get('Secret', trial.name('shop-db'))).data.password;
    const first = await password();
    await trial.refresh('shop', 'hard');
    await trial.until(async () => (await password()) !== first);
  });
});

/** Deploys the base, commits the change, and gives the identity that the claim had before. */
async function claimBeforeChange(trial) {
  await deployed(trial);
  await trial.is('Synced');
  const { uid } = (await trial.get('PersistentVolumeClaim', 'uploads')).metadata;
  trial.change();
  await trial.refresh();
  return uid;
}

prove('k8s/prunes-data', (open) => {
  test("Argo CD prunes a claim in spite of Helm's keep", async () => {
    const trial = open('argo-claim-renamed');
    await claimBeforeChange(trial);
    await trial.until(async () => !(await trial.get('PersistentVolumeClaim', 'uploads')));
  });

  test('Argo CD spares a claim with Prune=false', async () => {
    const trial = open('argo-protected-ok');
    const uid = await claimBeforeChange(trial);
    await trial.until(({ status }) =>
      status.operationState?.syncResult?.resources?.some((each) => each.status === 'PruneSkipped'),
    );
    const { metadata } = await trial.get('PersistentVolumeClaim', 'uploads');
    expect([metadata.uid, metadata.deletionTimestamp]).toEqual([uid, undefined]);
  });
});

/** Jobs, hooks and waves on the real Argo CD. */
import { expect, test } from 'vitest';
import { readFixture } from '../support/fixture.ts';
import { until } from './api-server.ts';
import { useArgoCd } from './argo-cd.ts';
import { proverOn } from './argo-trial.ts';
import { provision } from './kubelet.ts';
import { expectFailure, expectSuccess } from './trial.ts';

const argo = useArgoCd({ controllers: ['application'] });
const prove = proverOn(argo);

const uidOf = async (trial, kind, name) => (await trial.get(kind, name))?.metadata.uid;
const isComplete = (job) => job?.status.conditions?.some(({ type }) => type === 'Complete');

/** Starts pods until this many different Jobs have existed. `meanwhile` is called at each look. */
async function untilRuns(trial, count, meanwhile = async () => {}) {
  const runs = new Set();
  await trial.withPods(async () => {
    for (const { metadata } of await trial.jobs()) runs.add(metadata.uid);
    if (runs.size < count) await meanwhile();
    return runs.size >= count;
  });
}

prove('argo/job-ttl', (open) => {
  const shortened = (trial) => {
    trial.edit('ttlSecondsAfterFinished: 60', 'ttlSecondsAfterFinished: 1');
    return trial;
  };

  test('selfHeal runs the Job again and again', async () => {
    const trial = shortened(open('wrong'));
    expectSuccess(await trial.deploy());
    await untilRuns(trial, 3);
  });

  test('without selfHeal the Application turns OutOfSync', async () => {
    const trial = shortened(open('wrong'));
    trial.edit('selfHeal: true', 'selfHeal: false');
    expectSuccess(await trial.deploy());
    await trial.withPods(async () => !(await trial.get('Job', 'migrate')));
    await trial.is('OutOfSync');
  });

  test('a hook may go, and the Application stays Synced', async () => {
    const trial = shortened(open('right'));
    expectSuccess(await trial.deploy());
    await trial.until(async () => !(await trial.get('Job', 'migrate')));
    await trial.until(({ status }) => status.resources.every(({ kind }) => kind !== 'Job'));
    expect((await trial.refresh()).status).toMatchObject({ sync: { status: 'Synced' }, history: { length: 1 } });
  });
});

prove('helm/job-name-unstable', (open) => {
  const automated = { 'application.yaml': readFixture('argo/job-ttl/wrong').files.get('application.yaml') };

  test('under Argo CD, a hard refresh of one commit runs the Job again', async () => {
    const trial = open('wrong', automated);
    expectSuccess(await trial.deploy());
    await untilRuns(trial, 2, () => trial.refresh('shop', 'hard'));
  });

  test('under Argo CD, a name from a hash survives a commit and a hard refresh', async () => {
    const trial = open('right', automated);
    expectSuccess(await trial.deploy());
    await trial.is('Synced');
    const revision = trial.commit({ 'README.md': 'Shop' });
    expect((await trial.refresh('shop', 'hard')).status.sync).toMatchObject({ status: 'Synced', revision });
    expect(await trial.jobs()).toHaveLength(1);
  });
});

/** Each row has what the sync waits for, the pod that holds it up, and what that pod lacks. */
const DEADLOCKS = {
  'argo/hook-deadlock': ['completion of hook batch/Job/migrate', 'migrate', 'Service postgres'],
  'argo/wave-deadlock': ['healthy state of apps/Deployment/web', 'web', 'ConfigMap settings'],
};

for (const [rule, [awaited, name, needed]] of Object.entries(DEADLOCKS)) {
  prove(rule, (open) => {
    test(`${needed} is applied only after the pod that needs it has run`, async () => {
      const trial = open('wrong');
      await trial.apply();
      await trial.startSync();
      await trial.syncSays(`waiting for ${awaited}`);
      await trial.refresh();
      const { pod, blocker } = await trial.pod(name);
      expect(blocker).toBe(needed);
      // No node would start it. That the sync then ends shows that it waited for nothing else.
      await argo.api.setPhase(pod, pod.spec.restartPolicy === 'Always' ? 'Running' : 'Succeeded');
      expectSuccess(await trial.syncEnds());
      expect((await trial.pod(name)).blocker).toBeUndefined();
    });

    test('in the right order, a first sync ends', async () => expectSuccess(await open('right').deploy()));
  });
}

prove('argo/wave-deadlock', (open) => {
  test('an autoscaler before its target fails the sync', async () => {
    expectFailure(await open('autoscaler').deploy(), "unable to get the target's current scale");
  });
});

prove('argo/generate-name', (open) => {
  test('a name that Argo CD makes too long is refused', async () => {
    expectFailure(await open('too-long').deploy(), 'must be no more than 63 characters');
  });

  test('of two hooks with one prefix and phase, only one runs', async () => {
    const trial = open('shared');
    expectSuccess(await trial.deploy());
    const phases = (await trial.jobs()).map(({ metadata }) => /p\w+sync/.exec(metadata.name)[0]);
    expect(phases.sort()).toEqual(['postsync', 'presync']);
  });
});

prove('argo/job-suspended', (open) => {
  test.each([
    ['wrong', 'reindex', 'completion of hook'],
    ['early-wave', 'reindex-v2', 'healthy state of'],
  ])('the sync of %s waits until the Job is resumed', async (fixture, name, awaited) => {
    const trial = open(fixture);
    await trial.apply();
    await trial.startSync();
    await trial.until(async () =>
      (await trial.get('Job', name))?.status.conditions?.some(({ type }) => type === 'Suspended'),
    );
    await trial.refresh();
    await trial.syncSays(`waiting for ${awaited} batch/Job/${name}`);
    await trial.patch('Job', name, { spec: { suspend: false } });
    expectSuccess(await trial.syncEnds());
  });

  test.each(['right', 'last-wave-ok'])('the sync of %s ends', async (fixture) =>
    expectSuccess(await open(fixture).deploy()),
  );
});

prove('argo/hook-ttl', (open) => {
  test('a finalizer holds a hook that its TTL has deleted, until the sync has read it', async () => {
    const trial = open('wrong');
    await trial.apply();
    await trial.startSync();
    await trial.syncSays('waiting for completion of hook');
    const { pod } = await trial.pod('migrate');
    await argo.whilePaused(async () => {
      await argo.api.setPhase(pod, 'Succeeded');
      await trial.until(async () => {
        const job = await trial.get('Job', 'migrate');
        return !job || job.metadata.deletionTimestamp;
      });
    });
    expectSuccess(await trial.syncEnds());
    await trial.until(async () => !(await trial.get('Job', 'migrate')));
  });

  // Once it goes on, the controller may still act on the first of the events that it missed.
  test('nothing holds a PostDelete hook, so it runs again', { retry: 2 }, async () => {
    const trial = open('on-deletion');
    expectSuccess(await trial.deploy());
    await trial.until(({ metadata }) => metadata.finalizers?.length);
    await argo.delete(trial.name('shop'));
    const { pod } = await trial.pod('clean-up');
    await argo.whilePaused(async () => {
      await argo.api.setPhase(pod, 'Succeeded');
      await trial.until(async () => !(await trial.get('Job', 'clean-up')));
    });
    await until(
      'a second run, or the end',
      async () => (await trial.get('Job', 'clean-up')) || !(await trial.application('shop')),
    );
    expect(await trial.get('Job', 'clean-up')).toBeDefined();
  });

  test('with a delete policy, Argo CD deletes the hook itself', async () => {
    const trial = open('right');
    expectSuccess(await trial.deploy());
    await trial.until(async () => !(await trial.get('Job', 'migrate')));
  });
});

prove('argo/hook-not-rerun', (open) => {
  test('with only HookFailed, the old result counts again, and a new image is refused', async () => {
    const trial = open('wrong');
    expectSuccess(await trial.deploy());
    const first = await uidOf(trial, 'Job', 'migrate');
    expectSuccess(await trial.sync());
    expect(await uidOf(trial, 'Job', 'migrate')).toBe(first);
    trial.edit('shop:1.4.0', 'shop:1.5.0');
    expectFailure(await trial.sync(), 'field is immutable');
  });

  test('with BeforeHookCreation, each sync runs it', async () => {
    const trial = open('right');
    expectSuccess(await trial.deploy());
    const first = await uidOf(trial, 'Job', 'migrate');
    expectSuccess(await trial.sync());
    expect(await uidOf(trial, 'Job', 'migrate')).not.toBe(first);
  });

  test('an Application of only hooks is Synced before any sync', async () => {
    const trial = open('only-hooks');
    await trial.apply();
    await trial.is('Synced');
    const { operation, status } = await trial.refresh();
    expect([operation, status.operationState]).toEqual([undefined, undefined]);
  });
});

prove('argo/job-immutable', (open) => {
  test.each(['wrong', 'right'])('Argo CD gives the Job of %s a new image only if it is a hook', async (fixture) => {
    const trial = open(fixture);
    expectSuccess(await trial.deploy());
    trial.edit('shop:1.4.0', 'shop:1.5.0');
    if (fixture === 'wrong') expectFailure(await trial.sync(), 'field is immutable');
    else expectSuccess(await trial.sync());
  });

  test('with Replace=true alone, Argo CD cannot sync an unchanged Job', async () => {
    const trial = open('wrong');
    trial.edit('- CreateNamespace=true', '- CreateNamespace=true\n      - Replace=true');
    expectSuccess(await trial.deploy());
    await trial.is('Synced');
    expectFailure(await trial.sync(), 'spec.selector');
  });
});

prove('argo/stateful-hook', (open) => {
  test('a second sync deletes the claim', async () => {
    const trial = open('wrong');
    await trial.apply();
    await trial.startSync();
    // A claim that no pod mounts yet is bound at once by most storage classes.
    await trial.until(() => trial.get('PersistentVolumeClaim', 'data'));
    await provision(argo.api, { name: 'data', namespace: trial.namespace });
    expectSuccess(await trial.syncEnds());
    const first = await uidOf(trial, 'PersistentVolumeClaim', 'data');
    await trial.startSync();
    await trial.until(async () => {
      const claim = await trial.get('PersistentVolumeClaim', 'data');
      return claim?.metadata.uid !== first || claim.metadata.deletionTimestamp;
    });
  });

  test('an ordinary claim stays', async () => {
    const trial = open('right');
    expectSuccess(await trial.deploy());
    const first = await uidOf(trial, 'PersistentVolumeClaim', 'data');
    expectSuccess(await trial.sync());
    const { metadata } = await trial.get('PersistentVolumeClaim', 'data');
    expect([metadata.uid, metadata.deletionTimestamp]).toEqual([first, undefined]);
  });
});

prove('argo/annotation-invalid', (open) => {
  test('a Job with a misspelt hook is never applied, and the Application is Synced', async () => {
    const trial = open('wrong');
    expectSuccess(await trial.deploy());
    await trial.is('Synced');
    expect(await trial.jobs()).toEqual([]);
  });

  test('spelt right, it runs', async () => {
    const trial = open('right');
    expectSuccess(await trial.deploy());
    expect(isComplete(await trial.get('Job', 'migrate'))).toBe(true);
  });

  test('a wave that is a number fails the Application', async () => {
    const trial = open('wrong');
    trial.edit('hook: Presync', 'sync-wave: 1');
    expectFailure(await trial.deploy(), /ComparisonError.*annotation/);
  });
});

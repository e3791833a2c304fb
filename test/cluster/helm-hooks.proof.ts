import { expect, test } from 'vitest';
import { blockerOf } from './kubelet.ts';
import { api, expectFailure, expectHang, expectSuccess, HELMS, prove } from './trial.ts';

prove('helm/hook-deadlock', (open) => {
  test.each(HELMS)('Helm %i never creates the Secret that its hook needs', async (helm) => {
    const { trial } = await expectHang(
      () => open('wrong', helm),
      (each) => each.pod('migrate').then(() => each.startPods()),
    );
    expect(await blockerOf(api, await trial.pod('migrate'))).toBe('Secret db');
    expectSuccess(await (await open('right', helm)).deploy());
  });

  test.each(HELMS)('Helm %i never creates the hook that its pods wait for', async (helm) => {
    const { trial } = await expectHang(
      () => open('after-wait', helm),
      (each) => each.pod('web').then(() => each.startPods()),
    );
    expect(await trial.jobs()).toEqual([]);
    const unawaited = await open('no-wait', helm);
    expectSuccess(await unawaited.deploy());
    expect(await blockerOf(api, await unawaited.pod('web'))).toBeUndefined();
  });
});

prove('helm/hook-ttl', (open) => {
  test.each(HELMS)('Helm %i hangs on a hook that ended before it looked, only if a TTL took it', async (helm) => {
    const releases = new Map();
    const delayed = async (fixture) => {
      const trial = await open(fixture, helm);
      releases.set(trial, await trial.delayReads());
      return trial;
    };
    const finishUnseen = (trial) => trial.finishJob('migrate').then(releases.get(trial));
    await expectHang(() => delayed('wrong'), finishUnseen);
    const right = await delayed('right');
    const { ended } = right.start();
    await finishUnseen(right);
    expectSuccess(await ended);
  });
});

prove('helm/hook-invalid', (open) => {
  test.each(HELMS)('Helm %i reports success without running a Job that has a misspelt event', async (helm) => {
    const jobsOf = async (trial) => {
      expectSuccess(await trial.deploy());
      return trial.jobs();
    };
    expect(await jobsOf(await open('wrong', helm))).toHaveLength(0);
    expect(await jobsOf(await open('right', helm))).toHaveLength(1);
  });

  test.each(HELMS)('Helm %i fails on a weight that is a number', async (helm) => {
    expectFailure(await (await open('weights', helm)).deploy(), /cannot unmarshal number|expected string/);
  });
});

prove('helm/hook-leftover', (open) => {
  /** Gives the outcome of the next attempt, and whether it ran the hook. */
  async function retryAfterFailure(trial) {
    const { ended } = trial.start();
    await trial.expireJob('migrate');
    expect((await ended).ok).toBe(false);
    return { ...(await trial.deploy()), ranHook: trial.started.size > 0 };
  }

  test.each([
    [3, /already exists/],
    [4, /Job Failed|status: Failed/],
  ])('after one failure Helm %i fails again, without running the hook', async (helm, cause) => {
    const outcome = await retryAfterFailure(await open('wrong', helm));
    expectFailure(outcome, cause);
    expect(outcome.ranHook).toBe(false);
    expect(await retryAfterFailure(await open('right', helm))).toMatchObject({ ok: true, ranHook: true });
  });

  test.each([
    [3, false],
    [4, true],
  ])('after a success Helm %i does not run the hook again (upgrade succeeds: %s)', async (helm, ok) => {
    const trial = await open('every-run', helm);
    expectSuccess(await trial.deploy());
    expect(await trial.deploy()).toMatchObject({ ok });
    expect(trial.started.size).toBe(1);
  });
});

prove('helm/hook-deleted', (open) => {
  test.each(HELMS)('Helm %i deletes the Secret that the pods need', async (helm) => {
    const blockerIn = async (trial) => {
      expectSuccess(await trial.start().ended);
      return blockerOf(api, await trial.pod('web'));
    };
    expect(await blockerIn(await open('wrong', helm))).toBe('Secret db');
    expect(await blockerIn(await open('right', helm))).toBeUndefined();
  });

  test.each(HELMS)('Helm %i deletes a claim on upgrade, despite resource-policy: keep', async (helm) => {
    const trial = await open('claim', helm);
    expectSuccess(await trial.start().ended);
    const { uid } = (await trial.get('PersistentVolumeClaim', 'data')).metadata;
    await trial.start().ended;
    const after = (await trial.get('PersistentVolumeClaim', 'data'))?.metadata;
    expect(after?.uid !== uid || 'deletionTimestamp' in after).toBe(true);
  });
});

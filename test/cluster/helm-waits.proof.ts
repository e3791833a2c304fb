import { expect, test } from 'vitest';
import { until } from './api-server.ts';
import { api, expectFailure, expectHang, expectSuccess, HELMS, prove } from './trial.ts';

prove('helm/job-ttl', (open) => {
  async function finishJobThenWeb(trial) {
    await trial.finishJob('migrate-1');
    await api.setPhase(await trial.pod('web'), 'Running');
  }

  test('the Job goes while its release still lists it', async () => {
    const jobsOf = async (trial) => {
      expectSuccess(await trial.start().ended);
      await trial.finishJob('migrate-1');
      return trial.jobs();
    };
    expect(await jobsOf(await open('wrong'))).toHaveLength(0);
    expect(await jobsOf(await open('right'))).toHaveLength(1);
  });

  test('Helm 3 misses a Job that goes between two polls', async () => {
    const trial = await open('legacy-zero', 3);
    const release = await trial.delayReads();
    const { ended } = trial.start();
    await trial.finishJob('migrate-1').then(release);
    expectFailure(await ended, 'jobs.batch "migrate-1" not found');
  });

  test('Helm 3 misses a Job that goes before a Deployment is ready, only with --wait-for-jobs', async () => {
    const outcomeOf = async (fixture) => {
      const trial = await open(fixture, 3);
      trial.command = trial.commands.at(-1);
      const { ended } = trial.start();
      await finishJobThenWeb(trial);
      return ended;
    };
    expectFailure(await outcomeOf('legacy-workload'), 'jobs.batch "migrate-1" not found');
    expectSuccess(await outcomeOf('legacy-silent'));
  });

  test('Helm 4 hangs on that Job under a plain --wait, and not if it stays', async () => {
    const { output } = await expectHang(() => open('watcher'), finishJobThenWeb);
    expect(output).toContain('migrate-1');
    expectSuccess(await (await open('watcher-silent')).deploy());
  });
});

prove('helm/job-not-awaited', (open) => {
  test.each([
    ...HELMS.flatMap((helm) => ['wrong', 'without-wait'].map((fixture) => [helm, fixture])),
    [3, 'parallelism'],
  ])('Helm %i reports success for %s while the Job has not ended', async (helm, fixture) => {
    const trial = await open(fixture, helm);
    expectSuccess(await trial.start().ended);
    expect((await trial.get('Job', 'migrate-1')).status.succeeded).toBeUndefined();
  });

  test.each(HELMS)('with --wait-for-jobs, Helm %i succeeds only when the Job does', async (helm) => {
    await expectHang(
      () => open('right', helm),
      (trial) => trial.pod('migrate'),
    );
    expectSuccess(await (await open('right', helm)).deploy());
  });
});

prove('helm/job-outlasts-timeout', (open) => {
  test.each(HELMS)('Helm %i gives up while the Job goes on, and the next attempt starts it again', async (helm) => {
    const { trial } = await expectHang(
      () => open('wrong', helm),
      (each) => each.pod('migrate'),
    );
    const { metadata, status } = await trial.get('Job', 'migrate');
    expect(status.conditions).toBeUndefined();
    const retry = trial.start();
    await until('the Job to go', async () => (await trial.get('Job', 'migrate'))?.metadata.uid !== metadata.uid);
    expectSuccess(await trial.withPods(retry));
  });

  test.each(HELMS)("Helm %i reports the Job's own failure when the deadline comes first", async (helm) => {
    const trial = await open('right', helm);
    const { ended } = trial.start();
    await trial.expireJob('migrate');
    expectFailure(await ended, /DeadlineExceeded|Job Failed|status: Failed/);
  });
});

prove('helm/failed-job-hangs', (open) => {
  const setStatus = async (trial, job, phase, container) => {
    const { name } = (await trial.pod(job)).metadata;
    const status = { phase, containerStatuses: [{ name: 'main', ready: false, image: 'shop', ...container }] };
    const path = `/api/v1/namespaces/${trial.namespace}/pods/${name}/status`;
    await api.send('PATCH', path, { status }, 'application/merge-patch+json');
    await trial.jobIs(job, 'Failed');
  };
  const restart = (trial, job) => setStatus(trial, job, 'Running', { restartCount: 1 });
  const failures = {
    a: restart,
    b: (trial, job) => trial.expireJob(job),
    c: (trial, job) => setStatus(trial, job, 'Failed', { restartCount: 0, state: { terminated: { exitCode: 3 } } }),
    d: restart,
  };

  /** Starts Helm on one of the fixture's four Jobs, and fails that Job. */
  async function failOnly(name, helm) {
    const trial = await open('uncounted', helm);
    for (const other of Object.keys(failures).filter((key) => key !== name))
      trial.write({ [`chart/templates/${other}.yaml`]: '' });
    const run = trial.start('--debug');
    await failures[name](trial, `${name}-1`);
    return run;
  }

  // Helm 3 retries for a minute even after it has seen a failure, so only its log tells the two apart.
  test.each([
    ['a', 'not completed'],
    ['b', 'not completed'],
    ['c', 'not completed'],
    ['d', 'failed'],
  ])('Helm 3 takes the failed Job %s for %s', async (name, verdict) => {
    const run = await failOnly(name, 3);
    const verdicts = () => [...run.output.matchAll(/Job is (not completed|failed)/g)].map(([, each]) => each);
    const before = verdicts().length;
    await until('a new look at the Job', async () => verdicts().length >= before + 2);
    run.stop();
    expect(verdicts().at(-1)).toBe(verdict);
  });

  test('Helm 4 reports such a Job', async () => {
    expectFailure(await (await failOnly('a', 4)).ended, /Job Failed|status: Failed/);
  });

  test('Helm 3 reports such a Job when it is a hook', async () => {
    const trial = await open('hook-under-3', 3);
    const { ended } = trial.start();
    await restart(trial, 'migrate');
    expectFailure(await ended, 'BackoffLimitExceeded');
  });
});

prove('helm/wait-never-ready', (open) => {
  const withClass = async (fixture, helm) => {
    const trial = await open(fixture, helm);
    expectSuccess(await trial.kubectl('apply', '--server-side', '--filename=storage.yaml'));
    return trial;
  };
  const claimOf = (trial) => until('the claim', () => trial.get('PersistentVolumeClaim', 'data'));

  test.each(HELMS)('Helm %i hangs on a claim that no pod mounts', async (helm) => {
    const { trial } = await expectHang(() => withClass('wrong', helm), claimOf);
    expect((await claimOf(trial)).status.phase).toBe('Pending');
    expectSuccess(await (await withClass('right', helm)).deploy());
  });

  test('Helm 3 hangs on a Pod that has completed, and Helm 4 does not', async () => {
    await expectHang(
      () => open('pod', 3),
      (trial) => trial.pod('seed').then(() => trial.startPods()),
    );
    expectSuccess(await (await open('pod-watcher', 4)).deploy());
  });
});

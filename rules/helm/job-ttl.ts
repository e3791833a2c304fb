import {
  awaiting,
  defineRule,
  type HelmAction,
  hasDoubt,
  type Job,
  type Level,
  plainJobsOf,
  plainWorkloadsOf,
  type ReleaseUnit,
  type Report,
  reaches,
  releasesIn,
  waitingOn,
  workloadWaitingFor,
} from '../../src/analysis/index.ts';

type Consequence = Pick<
  Report<'open' | 'legacy' | 'watcher' | 'poller' | 'drift' | 'alert' | 'waiter'>,
  'message' | 'data' | 'related'
> & {
  readonly level: Level;
};

/** A TTL below this can pass between two polls. */
const POLL = 10;
const HOUR = 3600;
const DELETED = 'Job {{job}} is deleted {{duration seconds}} after it ends';
const fix =
  'render no ttlSecondsAfterFinished and let the name change, since Helm removes the old Job on upgrade; or make it a hook';

export default defineRule({
  id: 'helm/job-ttl',
  level: 'warning',
  supersedes: ['helm/job-immutable'],
  messages: {
    open: {
      problem: `${DELETED}, though it is still part of the release`,
      effect: 'Argo CD shows it missing, self-heal and drift correction run it again, and `helm --wait` can fail on it',
      fix,
    },
    legacy: {
      problem: `${DELETED}, which can be before Helm looks at it`,
      effect:
        'Helm polls a Job only after the workloads are ready, and then fails with `jobs.batch "{{job}}" not found`',
      fix,
    },
    watcher: {
      problem: `${DELETED}, while Helm may still be waiting for {{workload}}`,
      effect:
        'Helm 4 watches Jobs under any --wait; once one has gone it waits out the timeout and fails with NotFound',
      fix,
    },
    poller: {
      problem: `${DELETED}, which can fall between two of Flux's polls`,
      effect: 'a Job that fails and goes unseen counts as a success',
      fix,
    },
    drift: {
      problem: `${DELETED}, and drift correction then creates it again`,
      effect: 'the Job runs again after each deletion, for ever',
      fix: 'render no ttlSecondsAfterFinished, or annotate the Job with helm.toolkit.fluxcd.io/driftDetection: disabled',
    },
    alert: {
      problem: `${DELETED}, and drift detection then reports it missing`,
      effect: 'the HelmRelease alerts on every reconciliation, for ever',
      fix: 'render no ttlSecondsAfterFinished, or annotate the Job with helm.toolkit.fluxcd.io/driftDetection: disabled',
    },
    waiter: {
      problem: `${DELETED}, but the pods of {{workload}} wait for it`,
      effect: 'a pod that starts later never finds the Job, and stays in Init',
      fix: 'render no ttlSecondsAfterFinished and let the name change, since Helm removes the old Job on upgrade',
    },
  },
  units: releasesIn,
  *checkUnit(unit) {
    for (const job of plainJobsOf(unit)) {
      const { object, ttl } = job;
      if (!ttl) continue;
      const [first, ...others] = [
        underDriftDetection(unit, job),
        whileHelmWaits(unit, job, ttl.seconds),
        whilePodsWait(unit, job),
        underAnyDeployer(unit, job, ttl.seconds),
      ].filter((consequence) => consequence !== undefined);
      if (!first) continue;
      const consequence = others.reduce(
        (highest, next) => (reaches(highest.level, next.level) ? highest : next),
        first,
      );
      yield {
        ...consequence,
        data: { job: object.name, seconds: ttl.seconds, ...consequence.data },
        at: ttl.field,
        unit,
        object,
      };
    }
  },
});

function underAnyDeployer(unit: ReleaseUnit, { object }: Job, seconds: number): Consequence | undefined {
  if (!hasDoubt(unit, 'open-input')) return undefined;
  if (object.annotation('argocd.argoproj.io/hook').present && seconds >= 300) return undefined;
  return { message: 'open', level: seconds < HOUR ? 'warning' : 'note' };
}

function whileHelmWaits(unit: ReleaseUnit, job: Job, seconds: number): Consequence | undefined {
  const { waiter } = unit.release;
  const [workload] = plainWorkloadsOf(unit);
  const outlasts = ({ timeout }: HelmAction) => waiter === 'poller' || seconds < (timeout.value ?? POLL);
  const action = (waiter === 'watcher' ? waitingOn(unit, job.object) : awaiting(unit, job)).find(outlasts);
  const goesUnseen = { legacy: workload || seconds < POLL, watcher: workload, poller: seconds < POLL }[waiter];
  if (!action || !goesUnseen) return undefined;
  return {
    message: waiter,
    level: waiter === 'legacy' && seconds === 0 ? 'error' : 'warning',
    data: { workload: workload && `${workload.kind} ${workload.name}` },
    related: [
      { at: (waiter === 'watcher' ? undefined : action.asksForJobs.at) ?? action.waits.at, label: 'Helm waits' },
    ],
  };
}

function underDriftDetection(unit: ReleaseUnit, { object }: Job): Consequence | undefined {
  if (unit.deployer !== 'helm-controller') return undefined;
  const { value: mode, at } = unit.driftDetection;
  if (mode === 'disabled' || unit.ignoresDrift(object)) return undefined;
  const related = [{ at, label: 'drift detection is on' }];
  return mode === 'enabled'
    ? { message: 'drift', level: 'error', related }
    : { message: 'alert', level: 'warning', related };
}

function whilePodsWait(unit: ReleaseUnit, { object }: Job): Consequence | undefined {
  const found = workloadWaitingFor(unit, object);
  if (!found) return undefined;
  const data = { workload: `${found.workload.kind} ${found.workload.name}` };
  return { message: 'waiter', level: 'warning', data, related: [{ at: found.at, label: 'waits for the Job' }] };
}

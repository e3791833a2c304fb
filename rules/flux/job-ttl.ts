import {
  atLeast,
  awaitedBy,
  blockedBy,
  defineRule,
  type FluxUnit,
  installationOf,
  jobsOf,
  type KubeObject,
  mayRepeat,
  type Report,
  unitsOf,
} from '../../src/analysis/index.ts';

const fix = 'remove ttlSecondsAfterFinished; for work that should repeat, use a CronJob';

export default defineRule({
  id: 'flux/job-ttl',
  level: 'warning',
  supersedes: ['flux/job-without-force'],
  messages: {
    rerun: {
      problem:
        'Job {{job}} is deleted {{#if seconds}}{{duration seconds}} after{{else}}as soon as{{/if}} it ends, and Flux then runs it again',
      effect: 'each reconciliation that finds the Job missing creates it anew, for ever',
      fix,
    },
    vanishes: {
      problem: 'Job {{job}} is deleted as soon as it ends, before Flux {{version}} can see that it succeeded',
      effect: 'the health check times out on a Job that is not found, and each retry runs the Job again',
      fix,
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit, world) {
    for (const job of jobsOf(unit)) {
      const { object, ttl, suspended } = job;
      if (!ttl || suspended) continue;
      const { version } = installationOf(unit.home);
      const waiter = ttl.seconds === 0 && !atLeast(version, '2.8') ? waiterOf(object, unit) : undefined;
      yield {
        message: 'rerun',
        data: { job: object.name, seconds: ttl.seconds, version: version.number },
        level: mayRepeat(job, world) ? 'note' : undefined,
        at: ttl.field,
        unit,
        object,
        fix: { safe: false, edits: [{ remove: ttl.field }] },
        ...(waiter && neverSeenBy(waiter)),
      };
    }
  },
});

const neverSeenBy = (waiter: FluxUnit): Partial<Report<'vanishes'>> => ({
  message: 'vanishes',
  level: 'error',
  related: [
    { at: waiter.wait.value ? waiter.wait.at : waiter.spec.at('healthChecks').keyOrigin, label: 'it is awaited here' },
  ],
  blocks: blockedBy(waiter),
});

/** The Kustomization that waits for a Job: its own, or another whose health checks name it. */
const waiterOf = (job: KubeObject, unit: FluxUnit): FluxUnit | undefined =>
  [unit, ...unit.home.units].filter((each) => each.deployer === 'flux').find((each) => awaitedBy(each).includes(job));

import {
  atLeast,
  awaitedBy,
  blockedBy,
  defineRule,
  type FluxUnit,
  fileOf,
  GUESSES,
  installationOf,
  jobsOf,
  type KubeObject,
  markerFields,
  type Report,
  unitsOf,
  type World,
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
    for (const { object, ttl, suspended } of jobsOf(unit)) {
      if (!ttl || suspended) continue;
      const { version } = installationOf(unit.home);
      const waiter = ttl.seconds === 0 && !atLeast(version, '2.8') ? waiterOf(object, unit) : undefined;
      yield {
        message: 'rerun',
        data: { job: object.name, seconds: ttl.seconds, version: version.number },
        level: mayRepeat(object, ttl.seconds, world) ? 'note' : undefined,
        at: ttl.field,
        unit,
        object,
        fix: { safe: false, edits: [{ remove: ttl.field }] },
        ...(waiter && neverSeenBy(waiter)),
      };
    }
  },
});

const HOUR = 3600;

/** Whoever marks one Job for `force` has accepted that it runs again now and then, though not at every interval. */
const mayRepeat = (job: KubeObject, ttl: number, { repository }: World): boolean =>
  (ttl >= HOUR && markerFields(job, 'force').some((field) => /^(?:enabled|true)$/i.test(field.text() ?? ''))) ||
  repository.mentions(fileOf(job.origin), GUESSES.repeatableWork);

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

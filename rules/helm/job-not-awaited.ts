import {
  awaiting,
  defineRule,
  type Field,
  type Fix,
  type Invocation,
  invocationOf,
  type Job,
  plainJobsOf,
  type ReleaseUnit,
  type Report,
  releasesIn,
  standsAlone,
  type World,
  waitingOn,
  workloadWaitingFor,
} from '../../src/analysis/index.ts';

const KEYS = { wait: 'wait', 'wait-for-jobs': 'waitForJobs' } as const;
const effect = 'Helm exits 0 while the Job runs, and a later failure is neither reported nor rolled back';

export default defineRule({
  id: 'helm/job-not-awaited',
  level: 'warning',
  doubts: { 'flags-unseen': 'off', 'trial-install': 'note' },
  messages: {
    noWait: {
      problem: '{{forJobs}} does nothing without {{wait}}',
      effect: 'Helm waits for nothing at all, and exits 0 as soon as the objects are applied',
      fix: '{{#if terraform}}write{{else}}add{{/if}} {{wait}}',
    },
    noJobs: { problem: 'Helm waits for the workloads, but not for {{list jobs}}', effect, fix: 'add {{forJobs}}' },
    noCompletions: {
      problem: "Job {{job}} has parallelism and no completions, so Helm's legacy waiter takes it for done at once",
      effect,
      fix: 'set completions',
    },
  },
  units: releasesIn,
  *checkUnit(unit, world) {
    const invocation = invocationOf(unit);
    if (invocation?.jobAwaitedLater) return;
    const jobs = plainJobsOf(unit).filter((job) => !job.suspended);
    const reports = [
      ...(invocation ? missingFlag(world, unit, invocation, jobs) : []),
      ...withoutCompletions(unit, jobs),
    ];
    for (const report of reports) yield { ...report, unit };
  },
});

function* missingFlag(
  world: World,
  unit: ReleaseUnit,
  invocation: Invocation,
  jobs: readonly Job[],
): Generator<Report<'noWait' | 'noJobs'>> {
  const [action] = unit.release.actions;
  if (!action || action.waits.value === action.asksForJobs.value) return;
  const { waits, asksForJobs } = action;
  const spell = (flag: keyof typeof KEYS) =>
    ({ helm: `--${flag}`, helmfile: `${KEYS[flag]}: true`, terraform: `${flag.replaceAll('-', '_')} = true` })[
      invocation.tool
    ];
  const missed = waits.value
    ? jobs.filter((job) => waitingOn(unit, job.object).length && isUnwatched(unit, job))
    : jobs;
  const at = waits.value ? waits.at : asksForJobs.at;
  const [certain, uncertain] = waits.value ? (['warning', 'note'] as const) : (['error', 'warning'] as const);
  if (!at || (waits.value && !missed.length)) return;
  yield {
    message: waits.value ? 'noJobs' : 'noWait',
    data: {
      terraform: invocation.tool === 'terraform',
      wait: spell('wait'),
      forJobs: spell('wait-for-jobs'),
      jobs: missed.map(({ object }) => `Job ${object.name}`),
    },
    level: missed.length ? certain : !jobs.length && optsOut(invocation) ? 'note' : uncertain,
    at,
    object: missed[0]?.object,
    related: missed.map(({ name }) => ({ at: name, label: 'not awaited' })),
    fix: turnOn(world, invocation, waits.value ? 'wait-for-jobs' : 'wait', at),
  };
}

/** A helmfile release that turns `wait` off means not to wait, whatever else it inherits. */
const optsOut = ({ entry }: Invocation): boolean =>
  entry?.at('wait').value === false && !entry.at('waitForJobs').present && !entry.at('atomic').value;

function* withoutCompletions(unit: ReleaseUnit, jobs: readonly Job[]): Generator<Report<'noCompletions'>> {
  if (unit.release.waiter !== 'legacy') return;
  for (const job of jobs) {
    const at = job.spec('parallelism');
    if (at.present && !job.spec('completions').present && awaiting(unit, job).length && isUnwatched(unit, job))
      yield { message: 'noCompletions', data: { job: job.object.name }, at, object: job.object };
  }
}

/** Waiting for a workload whose pods wait for the Job is as good as waiting for the Job. */
const isUnwatched = (unit: ReleaseUnit, job: Job): boolean => !workloadWaitingFor(unit, job.object);

function turnOn(
  world: World,
  { tool, entry, flags }: Invocation,
  name: keyof typeof KEYS,
  other: Field,
): Fix | undefined {
  if (tool === 'terraform') return undefined;
  if (entry) return { safe: false, edits: [{ set: entry.at(KEYS[name]), to: true }] };
  const turnedOff = flags.findLast((flag) => flag.name === name)?.word;
  if (!standsAlone(turnedOff ?? other, world.repository)) return undefined;
  const edit = turnedOff
    ? { replace: turnedOff.origin, text: `--${name}` }
    : { after: other.origin, text: ` --${name}` };
  return { safe: false, edits: [edit] };
}

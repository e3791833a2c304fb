import {
  type ArgoUnit,
  argoHookOf,
  commandOf,
  containersOf,
  defineRule,
  describeNeed,
  describeStep,
  endsOf,
  type Field,
  firstStepOf,
  groupBy,
  isBefore,
  isJob,
  isRunningWorkload,
  isTracked,
  type KubeObject,
  type LateNeed,
  lateNeedsOf,
  migrationWaitOf,
  needsOf,
  type Report,
  type SyncStep,
  unitsOf,
} from '../../src/analysis/index.ts';

const WHEN =
  '{{#if always}}every sync stops there, since HookSucceeded deletes what is needed' +
  '{{else}}a first sync stops there, though a running installation hides the fault{{/if}}';

export default defineRule({
  id: 'argo/hook-deadlock',
  level: 'warning',
  messages: {
    needs: {
      problem: '{{hook}} runs in {{step}}, but needs {{list needs}}, which Argo CD applies later',
      effect: `the hook cannot finish, so ${WHEN}`,
      fix: 'move it to argocd.argoproj.io/hook: {{phase}}, in a wave after what it needs and before what needs it',
    },
    needed: {
      problem: '{{hook}} is created in {{step}}, but is needed earlier by {{list users}}',
      effect: `those pods never get ready, so ${WHEN}`,
      fix: 'make it argocd.argoproj.io/hook: Sync, in a wave no later than what needs it',
    },
    migration: {
      problem: '{{workload}} waits for a migration, but {{hook}} runs only afterwards, in {{step}}',
      effect: 'on a new database the pods never get ready, so Argo CD never starts the Job',
      fix: 'make the migration argocd.argoproj.io/hook: Sync, in a wave no later than the workload',
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit, world) {
    if (unit.objects.every(isTracked)) return;
    const byHook = groupBy(lateNeedsOf(world, unit), (need) => (isTracked(need.user) ? need.supplier : need.user));
    for (const [hook, needs] of byHook) if (hook && !isTracked(hook)) yield deadlock(unit, hook, needs);
    for (const report of unnamedMigration(unit)) if (!byHook.has(report.object)) yield report;
  },
});

function deadlock(
  unit: ArgoUnit,
  hook: KubeObject,
  all: readonly [LateNeed, ...LateNeed[]],
): Report<'needs' | 'needed'> {
  const needs = all.filter(({ user }) => user === hook);
  const latest = needs.reduce((a, b) => (isBefore(a.step, b.step) ? b : a), needs[0] ?? all[0]);
  const [step, otherStep] = needs.length ? [latest.userStep, latest.step] : [latest.step, latest.userStep];
  const always = all.some(isDeletedAfterSync);
  return {
    message: needs.length ? 'needs' : 'needed',
    data: {
      hook: hook.shortTitle,
      step: describeStep(step),
      phase: otherStep.phase,
      needs: needs.map(describeNeed),
      users: [...new Set(all.map(({ user, userStep }) => `${user.shortTitle} (${describeStep(userStep)})`))],
      always,
    },
    level: always ? 'error' : 'warning',
    at: settingOf(hook, step, otherStep),
    unit,
    object: hook,
    related: all.flatMap(endsOf),
    absent: latest.supplier?.name,
  };
}

const isDeletedAfterSync = ({ objects, suppliers }: LateNeed): boolean =>
  objects.length > 0 &&
  objects.length === suppliers.length &&
  objects.every((object) => argoHookOf(object)?.policies.has('HookSucceeded'));

/** The annotation that makes a hook run too early or too late: its wave within the same phase, else its phase. */
const settingOf = (hook: KubeObject, step: SyncStep, other: SyncStep): Field =>
  (step.phase === other.phase ? step.waveAt : undefined) ?? step.phaseAt ?? hook;

/** A workload that waits for a migration without naming the Job, while every Job comes after it. */
function unnamedMigration(unit: ArgoUnit): Report<'migration'>[] {
  const jobs = unit.objects.filter((object) => isJob(object) && firstStepOf(object));
  const likely = jobs.find((job) => /migrat|init/i.test([job.name, ...containersOf(job).map(commandOf)].join(' ')));
  const job = likely ?? jobs[0];
  const step = job && firstStepOf(job);
  if (!job || !step || jobs.some(isTracked)) return [];
  for (const workload of unit.objects.filter(isRunningWorkload).filter(isTracked)) {
    const [container, own] = [migrationWaitOf(workload), firstStepOf(workload)];
    if (!container || !own || !jobs.every((other) => isBefore(own, firstStepOf(other) ?? own))) continue;
    if (needsOf(unit, workload).some(({ how }) => how === 'waits for')) continue;
    return [
      {
        message: 'migration',
        data: { workload: workload.shortTitle, hook: job.shortTitle, step: describeStep(step) },
        level: likely ? 'warning' : 'note',
        doubts: { 'open-input': 'note' },
        at: settingOf(job, step, own),
        unit,
        object: job,
        related: [{ at: container.at('name'), label: `this init container of ${workload.shortTitle} waits` }],
      },
    ];
  }
  return [];
}

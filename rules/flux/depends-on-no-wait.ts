import {
  appliedBy,
  assessesHealth,
  defineRule,
  dependentsOf,
  type FluxUnit,
  HELM_GROUP,
  type HelmReleaseUnit,
  healthChecksOf,
  jobsOf,
  KUSTOMIZE_GROUP,
  type KubeObject,
  mayEqual,
  mayShareNamespace,
  meantKind,
  nearMisses,
  type Report,
  type Unit,
  unitsOf,
  waitWouldDeadlock,
} from '../../src/analysis/index.ts';

const effect =
  'Flux starts {{list dependents}} before {{#if job}}the Job ends, and even if it fails{{else}}that is healthy{{/if}}';

const messages = {
  awaitsNothing: {
    problem: 'this dependency of {{list dependents}} is Ready as soon as it is applied, without waiting for {{work}}',
    effect,
    fix: '{{#if deadlock}}list it in healthChecks; wait: true would also wait for a child that waits for this Kustomization{{else}}wait: true{{/if}}',
  },
  leavesOutJob: {
    problem: 'the healthChecks of this dependency of {{list dependents}} leave out {{work}}',
    effect,
    fix: 'add the Job to healthChecks, or replace them by wait: true',
  },
  disableWait: {
    problem: 'with disableWait, this dependency of {{list dependents}} is Ready without waiting for {{work}}',
    effect,
    fix: 'remove disableWait',
  },
};

type Fault = Pick<Report<keyof typeof messages>, 'message' | 'at' | 'data' | 'fix'> & {
  readonly work: KubeObject | undefined;
};

export default defineRule({
  id: 'flux/depends-on-no-wait',
  level: 'warning',
  messages,
  units: unitsOf('flux', 'helm-controller'),
  *checkUnit(unit) {
    const entries = dependentsOf(unit).filter(({ custom, dependent }) => !custom && !isWithin(dependent, unit));
    const fault = entries.length > 0 && (unit.deployer === 'flux' ? ofKustomization(unit) : ofRelease(unit));
    if (!fault) return;
    const { work, data, ...report } = fault;
    const job = work?.kind === 'Job';
    const dependents = [...new Set(entries.map(({ dependent }) => dependent.name))];
    const isChosen = unit.deployer === 'flux' && unit.spec.at('wait').value === false && !assessesHealth(unit);
    yield {
      ...report,
      level: job && !isChosen ? 'warning' : 'note',
      data: { ...data, dependents, job, work: work?.title ?? 'what its chart deploys' },
      unit,
      object: unit.declaration,
      related: [
        { at: work?.at('kind'), label: 'nothing waits for this' },
        ...entries.map(({ entry, dependent }) => ({
          at: entry.at('name'),
          label: `${dependent.name} depends on it`,
        })),
      ],
    };
  },
});

const isWithin = (unit: Unit | undefined, ancestor: Unit): boolean =>
  unit !== undefined && (unit === ancestor || isWithin(unit.parent, ancestor));

/** Helm waits for hooks whatever it is told, and a suspended Job counts as healthy. */
const runningJobsOf = (unit: Unit): KubeObject[] =>
  jobsOf(unit).flatMap((job) => (job.suspended || job.role === 'hook' ? [] : job.object));

const takesTime = (object: KubeObject): boolean =>
  object.is('apps', 'Deployment', 'StatefulSet', 'DaemonSet') ||
  object.is(HELM_GROUP, 'HelmRelease') ||
  object.is(KUSTOMIZE_GROUP, 'Kustomization');

function ofKustomization(unit: FluxUnit): Fault | undefined {
  if (unit.wait.value || unit.spec.at('wait').unknown || !unit.declaration) return undefined;
  if (assessesHealth(unit)) {
    const work = runningJobsOf(unit).find((job) => !isListed(unit, job));
    return work && { message: 'leavesOutJob', work, at: unit.spec.at('healthChecks').keyOrigin };
  }
  const work = runningJobsOf(unit)[0] ?? appliedBy(unit).find(takesTime);
  if (!work) return undefined;
  const deadlock = waitWouldDeadlock(unit);
  return {
    message: 'awaitsNothing',
    work,
    data: { deadlock },
    at: unit.wait.at ?? unit.declaration.at('metadata', 'name'),
    fix: deadlock ? undefined : { safe: false, edits: [{ set: unit.spec.at('wait'), to: true }] },
  };
}

/** Whether a health check names the Job or nearly does. A near miss is a fault of its own, which other rules report. */
const isListed = (unit: FluxUnit, job: KubeObject): boolean =>
  healthChecksOf(unit).some((written) => {
    const check = { ...written, ...meantKind(unit, written) };
    if (check.kind !== 'Job') return false;
    if (mayEqual(check.name, job.name) && mayShareNamespace(check.namespace, job.namespace)) return true;
    return unit.cluster.find(check).is !== 'found' && nearMisses(check, [job]).length > 0;
  });

function ofRelease(unit: HelmReleaseUnit): Fault | undefined {
  const at = ['install', 'upgrade']
    .map((action) => unit.spec.at(action, 'disableWait'))
    .find(({ value }) => value === true);
  return at && { message: 'disableWait', work: runningJobsOf(unit)[0], at };
}

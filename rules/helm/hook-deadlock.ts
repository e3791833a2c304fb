import {
  actionOf,
  compareHooks,
  defineRule,
  eventsUnder,
  HELM_HOOK,
  type HelmAction,
  type HelmHook,
  HOOK_WEIGHT,
  type HookEvent,
  hasDoubt,
  helmHookOf,
  hooksOf,
  isRunningWorkload,
  jobsOf,
  type KubeObject,
  keepsNameOnUpgrade,
  migrationWaitOf,
  type Need,
  needsOf,
  plainWorkloadsOf,
  type ReleaseUnit,
  type Report,
  releasesIn,
  runsOnce,
  uniqueBy,
} from '../../src/analysis/index.ts';

type Deadlock = Omit<Report<'notYet' | 'sortsLater' | 'connects' | 'afterWait' | 'migration'>, 'at'> & {
  readonly hook: HelmHook;
};

const STUCK = 'Helm waits for the hook until the timeout, and creates nothing else';
const NEVER_READY = 'the pods never become ready, so the hook is never created and Helm times out';
const PLAIN_JOB = 'make it a plain Job whose name changes, and let it retry until the database answers';

export default defineRule({
  id: 'helm/hook-deadlock',
  level: 'error',
  messages: {
    notYet: {
      problem: '{{event}} hook {{hook}} needs {{needed}}, which Helm creates only after the hook has succeeded',
      effect: `its pod cannot start; ${STUCK}`,
      fix: 'give the hook its own copy, as a {{event}} hook of lower weight',
    },
    sortsLater: {
      problem: '{{event}} hook {{hook}} needs {{needed}}, a hook that runs after it (by weight, then name, then kind)',
      effect: `its pod cannot start; ${STUCK}`,
      fix: 'give {{needed}} a helm.sh/hook-weight below "{{weight}}"',
    },
    connects: {
      problem: 'pre-install hook {{hook}} connects to {{needed}}, which runs only after the hook has succeeded',
      effect: `on a first install it cannot connect; ${STUCK}`,
      fix: PLAIN_JOB,
    },
    afterWait: {
      problem: '{{workload}} {{how}} {{hook}}, a hook that Helm creates only once {{workload}} is ready',
      effect: `whenever Helm waits, ${NEVER_READY}`,
      fix: `{{#if job}}${PLAIN_JOB}{{else}}make it a plain object{{/if}}`,
    },
    migration: {
      problem: '{{workload}} seems to wait for a migration, but {{hook}} runs only once {{workload}} is ready',
      effect: `whenever Helm waits, ${NEVER_READY}`,
      fix: PLAIN_JOB,
    },
  },
  units: releasesIn,
  *checkUnit(unit) {
    const hooks = hooksOf(unit);
    if (!hooks.length) return;
    const workloads = plainWorkloadsOf(unit).filter(isRunningWorkload);
    const deadlocks = [
      ...hooks.flatMap((hook) =>
        runsOnce(hook.object) && !hasUnknownTurn(hook.object) ? (blockedHook(unit, hook) ?? []) : [],
      ),
      ...workloads.flatMap((workload) => [...blockedWorkload(unit, workload)]),
      ...workloads.flatMap((workload) => awaitedMigration(unit, workload) ?? []),
    ];
    for (const { hook, data, ...report } of uniqueBy(deadlocks, ({ hook }) => hook))
      yield {
        ...report,
        data: { ...data, hook: named(hook.object) },
        at: hook.annotation,
        unit,
        object: hook.object,
      };
  },
});

const named = ({ kind, name }: { kind: string; name: string }): string => `${kind} ${name}`;

const runsOn = (object: KubeObject, event: HookEvent): boolean => helmHookOf(object)?.events.includes(event) ?? false;

/**
 * The objects that could meet a need, or none if it is not known when they are created. `helm/hook-invalid` reports a
 * hook that Helm drops.
 */
const suppliersOf = ({ suppliers }: Need): readonly KubeObject[] =>
  suppliers.some((supplier) => helmHookOf(supplier)?.dropped || hasUnknownTurn(supplier)) ? [] : suppliers;

const hasUnknownTurn = (object: KubeObject): boolean =>
  [HELM_HOOK, HOOK_WEIGHT].some((key) => object.annotation(key).unknown);

function blockedHook(unit: ReleaseUnit, hook: HelmHook): Deadlock | undefined {
  const events = eventsUnder(unit.release, hook);
  const needs = needsOf(unit, hook.object);
  const order = (supplier: KubeObject, event: HookEvent) => {
    const other = helmHookOf(supplier);
    return other?.events.includes(event) ? Math.sign(compareHooks(other, hook)) : undefined;
  };
  const blocking = (event: HookEvent, isLate: (supplier: KubeObject) => boolean) =>
    events.includes(event)
      ? needs.find((need) => need.how !== 'connects to' && suppliersOf(need).length && suppliersOf(need).every(isLate))
      : undefined;
  const onInstall = blocking('pre-install', (supplier) => order(supplier, 'pre-install') !== -1);
  // On an upgrade, only a hook that was deleted after its last success is missing. All else is left from the last
  // revision.
  const onUpgrade = blocking(
    'pre-upgrade',
    (supplier) =>
      order(supplier, 'pre-upgrade') === 1 && Boolean(helmHookOf(supplier)?.policies.includes('hook-succeeded')),
  );
  const need = onInstall ?? onUpgrade;
  if (!need) return events.includes('pre-install') ? unreachableService(hook, needs) : undefined;
  const event = onInstall ? 'pre-install' : 'pre-upgrade';
  return {
    hook,
    message: need.suppliers.some((supplier) => runsOn(supplier, event)) ? 'sortsLater' : 'notYet',
    level: hasDoubt(unit, 'open-input') || onUpgrade || !actionOf(unit, 'upgrade') ? 'error' : 'warning',
    data: { event, needed: named(need), weight: hook.weight },
    related: relatedTo(need),
  };
}

function unreachableService(hook: HelmHook, needs: readonly Need[]): Deadlock | undefined {
  const isPlain = ({ objects }: Need) => objects.every((object) => !helmHookOf(object));
  const need = needs.find((each) => each.how === 'connects to' && isPlain(each));
  return (
    need && { hook, message: 'connects', level: 'warning', data: { needed: named(need) }, related: relatedTo(need) }
  );
}

const relatedTo = ({ at, suppliers, dependency }: Need): Report['related'] => [
  { at, label: 'it is needed here' },
  { at: suppliers[0]?.at('metadata', 'name') ?? dependency?.entry, label: 'created later' },
];

/** The first action that waits for the workloads before any of these hooks has run. Open input is taken to wait. */
function waitingBefore(unit: ReleaseUnit, objects: readonly KubeObject[]): HelmAction | undefined {
  if (objects.some((object) => !helmHookOf(object) || runsOn(object, 'pre-install'))) return undefined;
  const any = (event: HookEvent) => objects.some((object) => runsOn(object, event));
  const comeLater = {
    install: any('post-install') || (any('post-upgrade') && !any('pre-upgrade')),
    upgrade: any('post-upgrade') && !any('pre-upgrade'),
  };
  return unit.release.actions.find(
    ({ name, waits, runsHooks }) => (hasDoubt(unit, 'open-input') || waits.value) && runsHooks && comeLater[name],
  );
}

/** Whether the next upgrade still finds the object of the last run. */
const lingers = ({ object, policies }: HelmHook): boolean =>
  keepsNameOnUpgrade(object) &&
  !policies.includes('hook-succeeded') &&
  !object.at('spec', 'ttlSecondsAfterFinished').present;

function* blockedWorkload(unit: ReleaseUnit, workload: KubeObject): Generator<Deadlock> {
  for (const need of needsOf(unit, workload)) {
    const [supplier] = suppliersOf(need);
    const hook = supplier && helmHookOf(supplier);
    const action = hook && waitingBefore(unit, need.suppliers);
    if (!hook || !action) continue;
    yield {
      hook,
      message: 'afterWait',
      level: action.name === 'upgrade' && lingers(hook) ? 'warning' : 'error',
      doubts: { 'open-input': 'warning' },
      data: { workload: named(workload), how: need.how, job: runsOnce(hook.object) },
      related: [
        { at: need.at, label: 'it is needed here' },
        { at: action.waits.at, label: 'Helm waits' },
      ],
    };
  }
}

function awaitedMigration(unit: ReleaseUnit, workload: KubeObject): Deadlock | undefined {
  const container = migrationWaitOf(workload);
  const jobs = jobsOf(unit).map(({ object }) => object);
  const isPostHook = (job: KubeObject) => helmHookOf(job)?.events.some((event) => event.startsWith('post-'));
  const action = container && jobs.every(isPostHook) ? waitingBefore(unit, jobs) : undefined;
  const job = jobs.find(({ name }) => name.includes('migrat')) ?? jobs[0];
  const hook = job && helmHookOf(job);
  if (!container || !action || !hook) return undefined;
  return {
    hook,
    message: 'migration',
    level: 'warning',
    doubts: { 'open-input': 'note' },
    data: { workload: named(workload) },
    related: [
      { at: container.at('name'), label: 'the init container' },
      { at: action.waits.at, label: 'Helm waits' },
    ],
  };
}

/** Where the order of a sync runs against what pods need. */

import { groupBy, memoize } from '../../base/collections.ts';
import { isJob } from '../../kube/pods.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, namespacesMatch } from '../../model/object.ts';
import type { Labelled } from '../../model/origin.ts';
import type { ArgoUnit, Unit, World } from '../../model/world.ts';
import { mayShareTarget } from '../../tools/argo/destinations.ts';
import { isRunningWorkload, type Need, needsOf, runsOnce } from '../needs/needs.ts';
import { secretWrittenBy } from '../needs/writers.ts';
import { compareSteps, DEFAULT_STEP, describeStep, isBefore, type SyncStep, stepsOf } from './steps.ts';

/** A need that the sync meets only in a later step than that of the object that has the need. */
export interface LateNeed extends Need {
  readonly user: KubeObject;
  readonly userStep: SyncStep;
  /** The earliest object that meets it. Absent for a chart dependency that was not rendered. */
  readonly supplier?: KubeObject | undefined;
  readonly step: SyncStep;
}

/**
 * Whether it starts pods at once, for which a sync then waits. A CronJob, a suspended Job and a workload with no
 * replicas do not.
 */
const startsPods = (object: KubeObject): boolean =>
  isRunningWorkload(object) || (runsOnce(object) && !(isJob(object) && object.at('spec', 'suspend').value === true));

export const firstStepOf = (object: KubeObject): SyncStep | undefined => stepsOf(object)[0];

/** The latest step in which a unit first applies something. No need of an object in that step can be met too late. */
const lastStepOf = (unit: ArgoUnit): SyncStep =>
  unit.objects.reduce((last, object) => {
    const step = firstStepOf(object);
    return step && isBefore(last, step) ? step : last;
  }, DEFAULT_STEP);

const lateNeedsIn = memoize((unit: ArgoUnit): LateNeed[] => {
  const last = lastStepOf(unit);
  return unit.objects.filter(startsPods).flatMap((user) => {
    const userStep = firstStepOf(user);
    if (!userStep || !isBefore(userStep, last)) return [];
    return needsOf(unit, user).flatMap((need) => {
      const first = need.dependency ? { step: DEFAULT_STEP } : earliest(need.suppliers);
      return first && isBefore(userStep, first.step) ? [{ ...need, ...first, user, userStep }] : [];
    });
  });
});

function earliest(suppliers: readonly KubeObject[]): { supplier: KubeObject; step: SyncStep } | undefined {
  const applied = suppliers.flatMap((supplier) => stepsOf(supplier).map((step) => ({ supplier, step })));
  if (applied.some(({ step }) => Number.isNaN(step.wave) && applied.length > 1)) return undefined;
  return applied.sort((a, b) => compareSteps(a.step, b.step))[0];
}

/** The late needs of an Application's objects that no other unit meets. */
export const lateNeedsOf = (world: World, unit: ArgoUnit): LateNeed[] =>
  lateNeedsIn(unit).filter((need) => !need.supplier || !isSuppliedElsewhere(world, unit, need.supplier, need.user));

/** An object that writes a Secret is filed under that Secret. */
function supplyKey(object: KubeObject): string {
  const secret = secretWrittenBy(object)?.text();
  return secret === undefined ? `${object.kind}/${object.name}` : `Secret/${secret}`;
}

const suppliesOf = memoize((unit: Unit) => groupBy(unit.objects, supplyKey));

/**
 * Whether another unit that may deploy to the same cluster renders `object` too. One that also renders `user` is the
 * same application in another environment, and has the same fault.
 */
export function isSuppliedElsewhere(world: World, unit: ArgoUnit, object: KubeObject, user: KubeObject): boolean {
  const renders = (other: Unit, wanted: KubeObject) =>
    suppliesOf(other)
      .get(supplyKey(wanted))
      ?.some(({ namespace }) => namespacesMatch(namespace, wanted.namespace));
  return world
    .units()
    .some(
      (other) =>
        other !== unit &&
        !hasDoubt(other, 'open-input') &&
        renders(other, object) &&
        !renders(other, user) &&
        mayShareTarget(unit, other),
    );
}

/** For messages: `Secret db-login (Sync wave 1)`. */
export function describeNeed({ kind, name, dependency, step }: LateNeed): string {
  const what = dependency ? `the chart's dependency ${dependency.alias ?? dependency.name}` : `${kind} ${name}`;
  return `${what} (${describeStep(step)})`;
}

/** The two ends of a need, as related locations. */
export const endsOf = (need: LateNeed): Labelled<Field | undefined>[] => [
  { at: need.at, label: `${need.user.shortTitle} ${need.how} it here` },
  {
    at: need.supplier?.at('metadata', 'name') ?? need.dependency?.entry,
    label: `applied in ${describeStep(need.step)}`,
  },
];

/** The order in which Flux brings up a fresh cluster. Each unit is first applied, and later Ready. */
import { flatMap, groupBy, memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { Cluster, FluxUnit, Unit } from '../../model/world.ts';
import { HELM_GROUP, isReconciled, KUSTOMIZE_GROUP, type Reconciled } from '../../tools/flux/kinds.ts';
import { awaitedBy, healthChecksOf } from './awaited.ts';
import { dependenciesOf, unitNamed } from './dependencies.ts';
import { peersOf } from './lookup.ts';

export type Stage = 'applied' | 'ready';

/** There is one object for each unit and stage, so events compare by identity. */
export interface Event {
  readonly unit: Reconciled;
  readonly stage: Stage;
}

/** `event` cannot happen before `after`. */
export interface Wait {
  readonly event: Event;
  readonly after: Event;
  readonly because: 'self' | 'parent' | 'dependsOn' | 'wait' | 'healthChecks';
  readonly at?: Field | undefined;
}

export const eventsOf = memoize(
  (unit: Reconciled): Readonly<Record<Stage, Event>> => ({
    applied: { unit, stage: 'applied' },
    ready: { unit, stage: 'ready' },
  }),
);

/** What an event waits for directly. */
export const waitsOf = memoize((event: Event): readonly Wait[] => {
  const { unit } = event;
  if (event.stage === 'ready') {
    const health = unit.deployer === 'flux' ? healthWaits(unit) : [];
    return [{ event, after: eventsOf(unit).applied, because: 'self' }, ...health];
  }
  const waits = dependenciesOf(unit).flatMap(({ unit: dependency, custom, entry }): Wait[] =>
    dependency && !custom ? [{ event, after: eventsOf(dependency).ready, because: 'dependsOn', at: entry }] : [],
  );
  if (unit.parent && isReconciled(unit.parent))
    waits.push({ event, after: eventsOf(unit.parent).applied, because: 'parent' });
  return waits;
});

function healthWaits(unit: FluxUnit): Wait[] {
  const event = eventsOf(unit).ready;
  const because = unit.wait.value ? 'wait' : 'healthChecks';
  const awaited = unit.wait.value
    ? awaitedBy(unit).map((reference) => ({ reference, at: unit.wait.at }))
    : healthChecksOf(unit).map((reference) => ({ reference, at: reference.entry }));
  return awaited.flatMap(({ reference, at }) => {
    if (reference.group !== KUSTOMIZE_GROUP && reference.group !== HELM_GROUP) return [];
    const other = unitNamed(unit.cluster, reference);
    return other && other !== unit ? [{ event, after: eventsOf(other).ready, because, at }] : [];
  });
}

/** Every event that must come before this one. It holds the event itself only if that is on a cycle. */
export const eventsBefore = memoize((event: Event) =>
  reachable(event, (from) => waitsOf(from).map((wait) => wait.after)),
);

/**
 * The other units that are not applied while this one stays short of `stage`. A fault in a health check leaves it
 * short of `ready`; one that stops the apply leaves it short of `applied`, which holds up its children too.
 */
export function blockedBy(unit: Unit, stage: Stage = 'ready'): Unit[] {
  if (!isReconciled(unit)) return [];
  const start = eventsOf(unit)[stage];
  const unapplied = new Set<Unit>(
    [start, ...eventsAfter(start)].flatMap((event) => (event.stage === 'applied' ? event.unit : [])),
  );
  // A HelmRelease is one of its Kustomization's objects, so naming both would say the same twice.
  const isContent = (other: Unit) =>
    other.deployer === 'helm-controller' && other.parent && unapplied.has(other.parent);
  return [...unapplied].filter((other) => other !== unit && !isContent(other));
}

/** Whether `wait: true` would make a Kustomization wait for a child that waits for it. */
export const waitWouldDeadlock = (unit: FluxUnit): boolean =>
  childrenOf(unit).some((child) => eventsBefore(eventsOf(child).ready).has(eventsOf(unit).ready));

/** The Kustomizations and HelmReleases among a unit's objects. */
export const childrenOf = (unit: Unit): readonly Reconciled[] => childrenIn(unit.cluster).get(unit) ?? [];

const childrenIn = memoize((cluster: Cluster) => groupBy(cluster.units.filter(isReconciled), (unit) => unit.parent));

const eventsAfter = memoize((start: Event) => {
  const indexes = peersOf(start.unit.home).map(waitsByCause);
  return reachable(start, (from) => flatMap(indexes, (index) => index.get(from)).map((wait) => wait.event));
});

const waitsByCause = memoize((cluster: Cluster) => {
  const events = flatMap(cluster.units.filter(isReconciled), (unit) => Object.values(eventsOf(unit)));
  return groupBy(flatMap(events, waitsOf), (wait) => wait.after);
});

/** Nearest first. */
function reachable(start: Event, next: (from: Event) => readonly Event[]): ReadonlySet<Event> {
  const seen = new Set(next(start));
  for (const event of seen) for (const further of next(event)) seen.add(further);
  return seen;
}

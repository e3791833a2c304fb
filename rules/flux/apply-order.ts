import {
  blockedBy,
  defineRule,
  dependenciesOf,
  eventsBefore,
  eventsOf,
  type FluxUnit,
  GUESSES,
  isDeclared,
  isInFullView,
  originId,
  type Prerequisite,
  peersOf,
  prerequisitesOf,
  type Unit,
  unitsOf,
} from '../../src/analysis/index.ts';
import { isAppliedAhead, isInstalledAhead } from './apply-order/bootstrap.ts';
import { type Supply, suppliesOf } from './apply-order/supplies.ts';

const move =
  'bring {{need}} in a Kustomization with wait: true, and {{#if variables}}make this one depend{{else}}apply the {{kind}} in one that depends{{/if}} on that';
const fails =
  '{{#if variables}}the build fails{{else}}the dry run fails and Flux applies none of the other objects{{/if}}';

export default defineRule({
  id: 'flux/apply-order',
  level: 'warning',
  messages: {
    late: {
      problem:
        '{{consumer}} needs {{need}}, which {{supplier}} brings only after {{#if variables}}this Kustomization{{else}}the {{kind}}{{/if}} is applied',
      effect: `on a fresh cluster ${fails}, so that never happens`,
      fix: move,
    },
    together: {
      problem: '{{consumer}} needs {{need}} to exist already, but only this same Kustomization applies it',
      effect: `on a fresh cluster ${fails}, so it is never created`,
      fix: move,
    },
    seeded: {
      problem: 'the Kustomization that Flux starts from needs {{need}} before it can apply it',
      effect: 'a fresh cluster does not come up until someone creates it by hand',
      fix: 'create it when bootstrapping, or mark the entry optional: true',
    },
    unordered: {
      problem: '{{consumer}} needs {{need}}, but nothing makes it wait for {{supplier}}, which brings it',
      effect: `on a fresh cluster ${fails}, until a later retry`,
      fix: 'add dependsOn for a Kustomization that brings it and waits',
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    if (!unit.declaration) return;
    for (const need of prerequisitesOf(unit)) {
      const supply = bestSupply(unit, need);
      if (!supply) continue;
      const { consumer, at } = need;
      const message = messageFor(unit, need, supply);
      const stalls = message === 'late' || message === 'together';
      if (stalls && isAppliedAhead(need, supply)) continue;
      const variables = need.is === 'variables';
      const named = variables ? 'substituteFrom' : `${consumer.kind} ${consumer.name}`;
      yield {
        message,
        level: stalls ? 'warning' : 'note',
        data: { consumer: named, kind: consumer.kind, need: need.title, supplier: supply.unit?.label, variables },
        at,
        unit,
        object: consumer,
        subject: at,
        absent: need.group && `group: ${need.group}`,
        related: [{ at: supply.at, label: `this brings ${need.title}` }],
        blocks: stalls ? blockedBy(unit, 'applied') : undefined,
        cause: { key: [message, originId(unit.declaredAt), supply.unit?.label].join(' ') },
      };
    }
  },
});

/** The supply that comes soonest, if there is one and it is not sure to come in time. */
function bestSupply(unit: FluxUnit, need: Prerequisite): Supply | undefined {
  const supplies = suppliesOf(need.cluster, need);
  if (!supplies.length || supplies.some((supply) => timingOf(unit, need, supply) === 'inTime')) return undefined;
  if (
    followsGap(unit) ||
    mayBeAmongUnseenCrds(need) ||
    comesFromPeer(unit, need, supplies) ||
    isInstalledAhead(need, supplies)
  )
    return undefined;
  return supplies.find((supply) => timingOf(unit, need, supply) === 'unordered') ?? supplies[0];
}

function messageFor(unit: FluxUnit, need: Prerequisite, supply: Supply) {
  if (timingOf(unit, need, supply) === 'unordered') return 'unordered';
  if (need.is === 'variables' && unit.entryPoint) return 'seeded';
  return supply.unit === unit ? 'together' : 'late';
}

function timingOf(unit: FluxUnit, need: Prerequisite, { unit: supplier }: Supply): 'inTime' | 'late' | 'unordered' {
  if (!supplier || !isDeclared(supplier)) return 'inTime';
  // Flux applies CRDs and Namespaces in a stage of their own.
  if (supplier === unit) return need.is === 'crd' || need.is === 'namespace' ? 'inTime' : 'late';
  const { applied } = eventsOf(unit);
  const supplied = eventsOf(supplier)[supplier.deployer === 'flux' ? 'applied' : 'ready'];
  if (eventsBefore(applied).has(supplied)) return 'inTime';
  return eventsBefore(supplied).has(applied) ? 'late' : 'unordered';
}

/** A Kustomization that comes first and is not in view may bring anything. So may a remote base of the unit's own. */
function followsGap(unit: FluxUnit): boolean {
  const earlier = [...eventsBefore(eventsOf(unit).applied)].map((event) => event.unit);
  return [unit, ...earlier].some(
    (each) =>
      each.deployer === 'flux' && (!isInFullView(each) || dependenciesOf(each).some((dependency) => !dependency.unit)),
  );
}

/** A Kustomization that is named for CRDs and is not in view may bring this one, and a retry would then heal the order. */
const mayBeAmongUnseenCrds = ({ is, cluster }: Prerequisite): boolean =>
  is === 'crd' &&
  peersOf(cluster)
    .flatMap(({ units }) => units)
    .some((unit) => unit.deployer === 'flux' && GUESSES.crds.test(unit.name) && !isInFullView(unit));

/** Roots that may share a cluster may supply each other. A namesake of a supplier here is only another cluster's copy of it. */
function comesFromPeer(unit: FluxUnit, need: Prerequisite, own: readonly Supply[]): boolean {
  const isOther = (supplier: Unit) => !own.some((supply) => supply.unit?.label === supplier.label);
  return peersOf(need.cluster)
    .flatMap((peer) => suppliesOf(peer, need))
    .some((supply) => {
      if (!supply.unit || !isDeclared(supply.unit)) return false;
      const timing = timingOf(unit, need, supply);
      return timing === 'inTime' || (timing === 'unordered' && need.is === 'crd' && isOther(supply.unit));
    });
}

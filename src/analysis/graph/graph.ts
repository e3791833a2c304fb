import { getOrMake, groupBy } from '../../base/collections.ts';
import type { Graph, GraphEdge, GraphNode } from '../../model/graph.ts';
import { type KubeObject, qualifiedName } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import type { Cluster, FluxUnit, Unit, World } from '../../model/world.ts';
import { isReconciled } from '../../tools/flux/kinds.ts';
import { compareSteps, DEFAULT_STEP, stepsOf } from '../argo/steps.ts';
import { activeChecksOf } from '../flux/awaited.ts';
import { dependenciesOf } from '../flux/dependencies.ts';
import { eventsBefore, eventsOf, waitsOf } from '../flux/order.ts';
import { stepsWithin } from './steps.ts';

type IdOf = (subject: Unit | KubeObject) => string;

export function graphOf(world: World): Graph {
  const ids = new Map<object, string>();
  const idOf: IdOf = (subject) => getOrMake(ids, subject, () => `n${ids.size + 1}`);
  const clusters = world.clusters
    .map((cluster) => ({ name: cluster.name, nodes: nodesOf(cluster, idOf) }))
    .filter(({ nodes }) => nodes.length > 0);
  const units = world.units();
  const edges = units.flatMap((unit) => edgesOf(unit, idOf));
  const openInput = [...new Set(units.filter((unit) => unit.open).map((unit) => unit.label))];
  return { clusters, edges, openInput };
}

function nodesOf(cluster: Cluster, idOf: IdOf): GraphNode[] {
  const units = new Set(cluster.units.filter((unit) => !unit.open));
  const byParent = groupBy(units, ({ parent }) => (parent && units.has(parent) ? parent : undefined));
  const tree = (unit: Unit, parent: string | undefined): GraphNode[] => [
    nodeOf(unit, idOf(unit), parent),
    ...below(unit),
  ];
  const below = (parent?: Unit): GraphNode[] => {
    const siblings = (byParent.get(parent) ?? []).toSorted(compareOrder);
    const above = parent && idOf(parent);
    return [...groupBy(siblings, (unit) => setOf(unit) ?? unit).values()].flatMap((members) => {
      const set = setOf(members[0]);
      if (!set) return tree(members[0], above);
      return [nodeOfSet(set, idOf(set), above), ...members.flatMap((member) => tree(member, idOf(set)))];
    });
  };
  return below();
}

/** A set that fails is a unit itself, and generates nothing. */
const setOf = (unit: Unit): KubeObject | undefined =>
  unit.deployer === 'argo' && unit.set !== unit.declaration ? unit.set : undefined;

/** Whatever waits for a unit also waits for all that the unit does, so counting those puts them in order. */
function compareOrder(a: Unit, b: Unit): number {
  const earlier = (unit: Unit) => (isReconciled(unit) ? eventsBefore(eventsOf(unit).applied).size : 0);
  const step = (unit: Unit) => {
    const object = setOf(unit) ?? unit.declaration;
    return (unit.parent?.deployer === 'argo' && object && stepsOf(object)[0]) || DEFAULT_STEP;
  };
  return compareSteps(step(a), step(b)) || earlier(a) - earlier(b);
}

const BARE = { sources: [], objects: 0, failures: [], gaps: [], healthChecks: [], dependsOn: [], steps: [] };

const nodeOfSet = (set: KubeObject, id: string, parent: string | undefined): GraphNode => ({
  id,
  label: set.title,
  deployer: 'argo',
  file: fileOf(set.origin),
  parent,
  ...BARE,
});

const nodeOf = (unit: Unit, id: string, parent: string | undefined): GraphNode => ({
  id,
  label: unit.label,
  deployer: unit.deployer,
  file: fileOf(unit.declaredAt),
  parent,
  sources: sourcesOf(unit).filter((source) => source !== undefined),
  objects: unit.objects.length,
  failures: unit.failures.map(({ message }) => message),
  gaps: unit.gaps.flatMap(({ hides, reason }) => (hides ? reason : [])),
  waits: waitsForAll(unit),
  healthChecks:
    unit.deployer === 'flux' ? activeChecksOf(unit).map((check) => `${check.kind} ${qualifiedName(check)}`) : [],
  dependsOn: isReconciled(unit) ? dependenciesOf(unit).map(qualifiedName) : [],
  steps: stepsWithin(unit),
});

function sourcesOf(unit: Unit): (string | undefined)[] {
  const chart = (name: string | undefined) => name && `chart ${name}`;
  switch (unit.deployer) {
    case 'flux':
      return [unit.directory ?? pathElsewhere(unit)];
    case 'argo':
      return unit.sources.map(
        ({ directory, field }) => directory ?? field.at('path').text() ?? chart(field.at('chart').text()),
      );
    case 'helm-controller':
      return [chart(unit.charts[0]?.directory ?? unit.chartName)];
    case 'helm':
      return [chart(unit.release.chart.is === 'local' ? unit.release.chart.path : unit.charts[0]?.name)];
    case 'none':
      return [];
  }
}

function pathElsewhere({ spec, source }: FluxUnit): string | undefined {
  const path = spec.at('path').text() || './';
  return source ? `${path} of ${source.reference.kind} ${source.reference.name}` : path;
}

function waitsForAll(unit: Unit): boolean | undefined {
  if (unit.deployer === 'flux') return unit.wait.value;
  return 'release' in unit ? unit.release.actions.every(({ waits }) => waits.value) : undefined;
}

function edgesOf(unit: Unit, idOf: IdOf): GraphEdge[] {
  if (!isReconciled(unit) || unit.open) return [];
  const edge = (kind: GraphEdge['kind'], to: Unit) => ({ from: idOf(unit), to: idOf(to), kind });
  return [
    ...dependenciesOf(unit).flatMap((dependency) => (dependency.unit ? edge('dependsOn', dependency.unit) : [])),
    ...waitsOf(eventsOf(unit).ready).flatMap(({ because, after }) =>
      because === 'self' ? [] : edge('awaits', after.unit),
    ),
  ];
}

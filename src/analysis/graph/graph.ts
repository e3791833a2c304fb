import { getOrMake, groupBy } from '../../base/collections.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Graph, GraphEdge, GraphNode } from '../../model/graph.ts';
import type { KubeObject } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import type { Cluster, Unit, World } from '../../model/world.ts';
import { compareSteps, DEFAULT_STEP } from '../argo/steps.ts';
import { detailsOf } from './details.ts';

type IdOf = (subject: Unit | KubeObject) => string;

/** `shown` gives the paths in a text as reports show them. */
export function graphOf(world: World, shown: (text: string) => string): Graph {
  const ids = new Map<object, string>();
  const idOf: IdOf = (subject) => getOrMake(ids, subject, () => `n${ids.size + 1}`);
  const withShownPaths = (node: GraphNode): GraphNode => ({
    ...node,
    file: shown(node.file),
    sources: node.sources.map(shown),
    failures: node.failures.map(shown),
    gaps: node.gaps.map(shown),
  });
  const clusters = world.clusters
    .map((cluster) => ({ name: cluster.name, nodes: nodesOf(cluster, idOf).map(withShownPaths) }))
    .filter(({ nodes }) => nodes.length > 0);
  const units = world.units();
  const edges = units.flatMap((unit) => edgesOf(unit, idOf));
  const openInput = [...new Set(units.filter((unit) => hasDoubt(unit, 'open-input')).map((unit) => unit.label))];
  return { clusters, edges, openInput };
}

function nodesOf(cluster: Cluster, idOf: IdOf): GraphNode[] {
  const units = new Set(cluster.units.filter((unit) => !hasDoubt(unit, 'open-input')));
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
function setOf(unit: Unit): KubeObject | undefined {
  const { generatedBy } = unit.rendering();
  return generatedBy === unit.declaration ? undefined : generatedBy;
}

/** The order in which a fresh cluster gets two siblings. */
function compareOrder(a: Unit, b: Unit): number {
  const step = (unit: Unit) => {
    const object = setOf(unit) ?? unit.declaration;
    return (unit.parent && object && detailsOf(unit.parent).stepOf?.(object)) ?? DEFAULT_STEP;
  };
  return compareSteps(step(a), step(b)) || detailsOf(a).rank - detailsOf(b).rank;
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

function nodeOf(unit: Unit, id: string, parent: string | undefined): GraphNode {
  const { sources, waits, healthChecks, dependsOn, steps } = detailsOf(unit);
  return {
    id,
    label: unit.label,
    deployer: unit.deployer,
    file: fileOf(unit.declaredAt),
    parent,
    sources,
    objects: unit.objects.length,
    failures: unit.failures.map(({ message }) => message),
    gaps: unit.gaps.flatMap(({ hides, reason }) => (hides ? reason : [])),
    waits,
    healthChecks,
    dependsOn,
    steps: steps.length > 1 ? steps : [],
  };
}

const edgesOf = (unit: Unit, idOf: IdOf): GraphEdge[] =>
  hasDoubt(unit, 'open-input')
    ? []
    : detailsOf(unit).edges.map(({ kind, to }) => ({ from: idOf(unit), to: idOf(to), kind }));

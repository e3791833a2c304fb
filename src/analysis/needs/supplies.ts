/** The index of names: what supplies each, and what uses it. */
import { cachePer, groupBy, memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { type GroupKind, type KubeObject, kindId, mayShareNamespace, type Reference } from '../../model/object.ts';
import { isUnknown, replaceUnknowns } from '../../model/unknown.ts';
import type { Cluster, Unit, World } from '../../model/world.ts';
import { isOpenChart, namespaceOf } from '../submitted.ts';
import type { Mention } from './mention.ts';
import { referencesOf } from './references.ts';
import { WRITERS, type Writer } from './writers.ts';

/** A name that will exist in a cluster. `object` has that name, or is the custom resource whose operator writes it. */
export interface Supply extends Reference {
  readonly object: KubeObject;
  /** The field that holds the name. */
  readonly at: Field;
  readonly cluster: Cluster;
  /** Absent for a manifest that only stands beside the roots. */
  readonly unit: Unit | undefined;
  readonly writer: Writer | undefined;
}

/** A mention, with the namespace in which its name is looked up. */
export interface Use extends Mention {
  readonly object: KubeObject;
  readonly cluster: Cluster;
  readonly unit: Unit | undefined;
}

/** References of one kind, by name. */
export class NameIndex<T extends Reference> {
  readonly all: readonly T[];
  readonly #byName: ReadonlyMap<string, T[]>;
  /** The names that hold a variable, each cut into the parts around its variables. */
  readonly #patterns: readonly (readonly [parts: string[], entries: T[]])[];

  constructor(all: readonly T[]) {
    this.all = all;
    this.#byName = groupBy(all, ({ name }) => name);
    this.#patterns = [...this.#byName]
      .filter(([name]) => isUnknown(name))
      .map(([name, entries]) => [replaceUnknowns(name, '*').split('*'), entries]);
  }

  /** Those that may be this one. A name that holds a variable may be any that starts and ends as it does. */
  matching({ name, namespace }: Reference, counts: (entry: T) => boolean = () => true): T[] {
    const isIt = (entry: T) => counts(entry) && mayShareNamespace(entry.namespace, namespace);
    const found = this.#byName.get(name)?.filter(isIt) ?? [];
    for (const [parts, entries] of this.#patterns)
      if (name.startsWith(parts[0] ?? '') && name.endsWith(parts.at(-1) ?? '')) found.push(...entries.filter(isIt));
    return found;
  }
}

/** The made-up namespace in which an open chart, this unit or an ancestor, was rendered. The real one could be any. */
const standInOf = (unit: Unit | undefined): string | undefined =>
  unit && (isOpenChart(unit) ? unit.charts[0]?.namespace : standInOf(unit.parent));

/** Where an object lands, or where it says to look. `undefined` stands for any namespace. */
function placeOf(unit: Unit | undefined, object: KubeObject, written?: string): string | undefined {
  const namespace = written ?? (unit ? namespaceOf(unit, object) : object.namespace);
  return namespace === standInOf(unit) ? undefined : namespace;
}

/** The kinds of secret stores and issuers are known without their CRDs. */
const isClusterScoped = (cluster: Cluster, { group, kind }: GroupKind): boolean =>
  kind === 'ClusterIssuer' || kind === 'ClusterSecretStore' || cluster.scopeOf(group, kind) === 'cluster';

export const usesOf = (cluster: Cluster, unit: Unit | undefined, object: KubeObject): Use[] =>
  referencesOf(object).map((mention) => {
    // Spelt out, since a spread would cost several times as much, and this runs for every reference.
    const { relation, group, kind, name, at, entry, keys, optional, unmounted } = mention;
    const namespace = isClusterScoped(cluster, mention) ? undefined : placeOf(unit, object, mention.namespace);
    return { relation, group, kind, namespace, name, at, entry, keys, optional, unmounted, object, cluster, unit };
  });

function suppliedIn(cluster: Cluster, { group, kind }: GroupKind, writer: Writer | undefined): Supply[] {
  const everywhere = writer?.everywhere || isClusterScoped(cluster, { group, kind });
  return cluster.all(writer?.group ?? group, writer?.kind ?? kind).flatMap((object) => {
    const unit = cluster.ownerOf(object);
    const namespace = everywhere ? undefined : placeOf(unit, object);
    const names = writer?.namesIn(object) ?? [object.at('metadata', 'name')];
    return names.map((at) => ({ group, kind, namespace, name: at.text() ?? '', object, at, cluster, unit, writer }));
  });
}

const suppliesByKind = cachePer<World, string, NameIndex<Supply>>();

/** What supplies objects of one kind, in all clusters. */
export const supplyIndex = (world: World, wanted: GroupKind): NameIndex<Supply> =>
  suppliesByKind(world, kindId(wanted), () => {
    const writers = [undefined, ...WRITERS.filter(({ writes }) => !wanted.group && writes === wanted.kind)];
    return new NameIndex(
      world.clusters.flatMap((cluster) => writers.flatMap((writer) => suppliedIn(cluster, wanted, writer))),
    );
  });

/** What may supply a name in the clusters of `world` that count. */
export const suppliesOf = (world: World, wanted: Reference, counts: (cluster: Cluster) => boolean): Supply[] =>
  supplyIndex(world, wanted).matching(wanted, ({ cluster }) => counts(cluster));

const byUnit = memoize((index: NameIndex<Supply>) => groupBy(index.all, ({ unit }) => unit));

export const suppliesIn = (unit: Unit, wanted: GroupKind): readonly Supply[] =>
  byUnit(supplyIndex(unit.cluster.world, wanted)).get(unit) ?? [];

/** Built only once a name is missing and another may have been meant. */
const usesByKind = memoize((cluster: Cluster) => {
  const uses = cluster.objects.flatMap((object) => usesOf(cluster, cluster.ownerOf(object), object));
  return new Map([...groupBy(uses, kindId)].map(([id, ofKind]) => [id, new NameIndex(ofKind)]));
});

/** What may name an object in these clusters. */
export const usersOf = (clusters: readonly Cluster[], named: Reference): Use[] =>
  clusters.flatMap((cluster) => usesByKind(cluster).get(kindId(named))?.matching(named) ?? []);

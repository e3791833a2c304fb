/** The index of a cluster: who supplies each name, and who uses it. */
import { getOrMake, groupBy, memoize } from '../../model/collections.ts';
import type { Field } from '../../model/field.ts';
import { type GroupKind, type KubeObject, kindId, mayShareNamespace, type Reference } from '../../model/object.ts';
import { isUnknown, replaceUnknowns } from '../../model/unknown.ts';
import type { Cluster, Unit } from '../../model/world.ts';
import { isOpenChart, namespaceOf } from '../submitted.ts';
import type { Mention } from './mention.ts';
import { referencesOf } from './references.ts';
import { WRITERS, type Writer } from './writers.ts';

/** `object` is the thing itself, or what has a controller write it. */
export interface Supply extends Reference {
  readonly object: KubeObject;
  /** The field that holds the name. */
  readonly at: Field;
  readonly cluster: Cluster;
  /** Absent for a manifest that only stands beside the roots. */
  readonly unit: Unit | undefined;
  readonly writer?: Writer | undefined;
}

/** A mention, with the namespace in which its name is looked up. */
export interface Use extends Mention {
  readonly object: KubeObject;
  readonly cluster: Cluster;
  readonly unit: Unit | undefined;
}

/** References of one kind, by name. */
class Shelf<T extends Reference> {
  readonly all: readonly T[];
  readonly #byName: ReadonlyMap<string | undefined, T[]>;

  constructor(all: readonly T[]) {
    this.all = all;
    this.#byName = groupBy(all, ({ name }) => (isUnknown(name) ? undefined : name));
  }

  /** Those that may be this one. A name that holds a variable may be any that starts and ends as it does. */
  matching({ name, namespace }: Reference): T[] {
    const unresolved = this.#byName.get(undefined)?.filter((other) => mayBecome(other.name, name)) ?? [];
    const named = [...(this.#byName.get(name) ?? []), ...unresolved];
    return named.filter((other) => mayShareNamespace(other.namespace, namespace));
  }
}

function mayBecome(unresolved: string, name: string): boolean {
  const parts = replaceUnknowns(unresolved, '*').split('*');
  return name.startsWith(parts[0] ?? '') && name.endsWith(parts.at(-1) ?? '');
}

/** Nothing deploys the chart at the top, so this namespace only stands in for its release's. */
const standInOf = (unit: Unit | undefined): string | undefined =>
  unit && (isOpenChart(unit) ? unit.charts[0]?.namespace : standInOf(unit.parent));

/** Where an object lands, or where it says to look. `undefined` stands for any namespace. */
function placeOf(unit: Unit | undefined, object: KubeObject, written?: string): string | undefined {
  const namespace = written ?? (unit ? namespaceOf(unit, object) : object.namespace);
  return namespace === standInOf(unit) ? undefined : namespace;
}

/** The kinds of secret stores and issuers are known without their CRDs. */
export const isClusterScoped = (cluster: Cluster, { group, kind }: GroupKind): boolean =>
  kind === 'ClusterIssuer' || kind === 'ClusterSecretStore' || cluster.scopeOf(group, kind) === 'cluster';

export const usesOf = (cluster: Cluster, unit: Unit | undefined, object: KubeObject): Use[] =>
  referencesOf(object).map((mention) => ({
    ...mention,
    namespace: isClusterScoped(cluster, mention) ? undefined : placeOf(unit, object, mention.namespace),
    object,
    cluster,
    unit,
  }));

/** Each part is built when it is first asked for. Uses are asked for only once a name is missing. */
class NameIndex {
  readonly #cluster: Cluster;
  readonly #supplies = new Map<string, Shelf<Supply>>();
  #uses: ReadonlyMap<string, Shelf<Use>> | undefined;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  supplies(wanted: GroupKind): Shelf<Supply> {
    return getOrMake(this.#supplies, kindId(wanted), () => {
      const writers = WRITERS.filter(({ writes }) => !wanted.group && writes === wanted.kind);
      return new Shelf([undefined, ...writers].flatMap((writer) => this.#suppliedBy(wanted, writer)));
    });
  }

  uses(wanted: GroupKind): Shelf<Use> {
    const cluster = this.#cluster;
    if (!this.#uses) {
      const uses = cluster.objects.flatMap((object) => usesOf(cluster, cluster.ownerOf(object), object));
      this.#uses = new Map([...groupBy(uses, kindId)].map(([id, ofKind]) => [id, new Shelf(ofKind)]));
    }
    return this.#uses.get(kindId(wanted)) ?? new Shelf([]);
  }

  #suppliedBy({ group, kind }: GroupKind, writer: Writer | undefined): Supply[] {
    const cluster = this.#cluster;
    const everywhere = writer?.everywhere || isClusterScoped(cluster, { group, kind });
    return cluster.all(writer?.group ?? group, writer?.kind ?? kind).flatMap((object) => {
      const unit = cluster.ownerOf(object);
      const namespace = everywhere ? undefined : placeOf(unit, object);
      const names = writer?.namesIn(object) ?? [object.at('metadata', 'name')];
      return names.map((at) => ({ group, kind, namespace, name: at.text() ?? '', object, at, cluster, unit, writer }));
    });
  }
}

export const indexOf = memoize((cluster: Cluster) => new NameIndex(cluster));

/** What may supply a name in these clusters. */
export const suppliesOf = (clusters: readonly Cluster[], wanted: Reference): Supply[] =>
  clusters.flatMap((cluster) => indexOf(cluster).supplies(wanted).matching(wanted));

import { flatMap, getOrMake, groupBy } from '../base/collections.ts';
import { crdsIn, scopesDefinedBy } from '../kube/crds.ts';
import { knownScope, type Scope } from '../kube/kinds.ts';
import { type ClusterDoubt, hasDoubt } from '../model/doubt.ts';
import { type KubeObject, kindId, namespacesMatch, type Reference } from '../model/object.ts';
import { isSamePlace } from '../model/origin.ts';
import type { Gap } from '../model/rendered.ts';
import { isUnknown, mayEqual } from '../model/unknown.ts';
import type { GivenVersions } from '../model/version.ts';
import type { Cluster, Lookup, Unit, World } from '../model/world.ts';

const FLUX_KUSTOMIZATION = { group: 'kustomize.toolkit.fluxcd.io', kind: 'Kustomization' };
const UNKNOWN: Lookup = { is: 'unknown' };

/** The objects of one kind. Those with an unresolved name are all filed under `undefined`. */
interface KindIndex {
  objects: KubeObject[];
  seeds: KubeObject[];
  byName?: Map<string | undefined, KubeObject[]> | undefined;
}

export interface ClusterTraits {
  readonly hasEntryPoint?: boolean;
  readonly doubts?: readonly ClusterDoubt[];
  readonly seeds?: Iterable<KubeObject>;
}

/** A cluster that the work list adds units to. */
export class GrowingCluster implements Cluster {
  readonly name: string;
  readonly givenVersions: GivenVersions;
  readonly doubts: ClusterDoubt[];
  readonly units: Unit[] = [];
  /** Gaps that no unit carries. */
  readonly gaps: Gap[] = [];
  readonly remotes = new Map<string, GrowingCluster>();
  readonly hasEntryPoint: boolean;
  readonly #byKind = new Map<string, KindIndex>();
  readonly #owners = new Map<KubeObject, Unit>();
  readonly #declared = new Map<string, Map<string, Unit[]>>();
  readonly #hiding: Gap[] = [];
  /** A unit failed or is open input, so anything could be missing. */
  #incomplete = false;
  #hidesKustomizations = false;
  #scopes: ReadonlyMap<string, Scope> | undefined;
  #objects: KubeObject[] | undefined;
  #world: World | undefined;

  constructor(
    name: string,
    givenVersions: GivenVersions,
    { hasEntryPoint, doubts = [], seeds = [] }: ClusterTraits = {},
  ) {
    this.name = name;
    this.givenVersions = givenVersions;
    this.doubts = [...doubts];
    this.hasEntryPoint = hasEntryPoint ?? false;
    for (const seed of seeds) this.seed(seed);
  }

  get world(): World {
    if (!this.#world) throw new Error('the world is still being built');
    return this.#world;
  }

  set world(world: World) {
    this.#world = world;
  }

  get closed(): boolean {
    return this.hasEntryPoint && !this.#hidesKustomizations && !this.gaps.length;
  }

  get objects(): readonly KubeObject[] {
    this.#objects ??= flatMap(this.#byKind.values(), contentsOf);
    return this.#objects;
  }

  /** Adds an object that exists without any unit applying it. If a unit later applies it, that copy replaces it. */
  seed(object: KubeObject): void {
    const index = this.#indexOf(object);
    index.seeds.push(object);
    index.byName = undefined;
    this.#objects = undefined;
  }

  remote(key: string): GrowingCluster {
    const traits = { doubts: this.doubts };
    return getOrMake(this.remotes, key, () => new GrowingCluster(`${this.name} → ${key}`, this.givenVersions, traits));
  }

  /** Records a unit that `declaration`, an object of this cluster, gave rise to. */
  declare(unit: Unit, declaration?: KubeObject): void {
    this.units.push(unit);
    for (const object of new Set([declaration, unit.declaration])) {
      if (object) getOrMake(this.#declaredOfKind(object), object.name, () => []).push(unit);
    }
    const isBlind = unit.failures.length > 0 || unit.gaps.some((gap) => gap.hides?.(FLUX_KUSTOMIZATION));
    if (unit.mayHideKustomizations && isBlind) this.#hidesKustomizations = true;
  }

  /** Takes in the objects of a unit that applies to this cluster. */
  receive(unit: Unit): void {
    this.#incomplete ||= hasDoubt(unit, 'open-input') || unit.failures.length > 0;
    this.#hiding.push(...unit.gaps.filter((gap) => gap.hides));
    this.#objects = undefined;
    for (const object of unit.objects) {
      const index = this.#indexOf(object);
      index.objects.push(object);
      index.byName = undefined;
      if (index.seeds.length) index.seeds = index.seeds.filter((seed) => !isCopyOf(object, seed));
      if (!this.#owners.has(object)) this.#owners.set(object, unit);
      if (object.kind === 'CustomResourceDefinition') this.#scopes = undefined;
    }
  }

  find(reference: Reference): Lookup {
    const index = this.#byKind.get(kindId(reference));
    if (!index) return this.#lacking(reference);
    for (const object of namesIn(index).get(reference.name) ?? [])
      if (object.namespace === reference.namespace) return { is: 'found', object };
    return this.#findLoosely(reference, index);
  }

  #findLoosely(reference: Reference, index: KindIndex): Lookup {
    const { group, kind, name, namespace } = reference;
    const byName = namesIn(index);
    const named = byName.get(isUnknown(name) ? undefined : name)?.filter((object) => object.name === name) ?? [];
    const anywhere = namespace === undefined || this.scopeOf(group, kind) === 'cluster';
    const object =
      named.find((candidate) => candidate.namespace === namespace) ??
      named.find((candidate) => anywhere || candidate.namespace === undefined);
    if (object) return { is: 'found', object };

    const unresolved = isUnknown(name) ? contentsOf(index) : [...named, ...(byName.get(undefined) ?? [])];
    const mayBeIt = (other: KubeObject) => anywhere || !other.namespace || mayEqual(other.namespace, namespace);
    return unresolved.some(mayBeIt) ? UNKNOWN : this.#lacking(reference);
  }

  #lacking(reference: Reference): Lookup {
    const hides = (gap: Gap) => gap.hides?.(reference);
    return this.#incomplete || this.#hiding.some(hides) || this.gaps.some(hides) ? UNKNOWN : { is: 'absent' };
  }

  all(group: string, kind: string): readonly KubeObject[] {
    const index = this.#byKind.get(kindId({ group, kind }));
    return index ? contentsOf(index) : [];
  }

  ownerOf(object: KubeObject): Unit | undefined {
    return this.#owners.get(object);
  }

  declaredBy(reference: Reference): readonly Unit[] {
    const { name, namespace } = reference;
    const namespaceOf = (unit: Unit) => unit.declaration?.namespace;
    const units = this.#declaredOfKind(reference).get(name) ?? [];
    const exact = units.filter((unit) => namespaceOf(unit) === namespace);
    return exact.length ? exact : units.filter((unit) => namespace === undefined || namespaceOf(unit) === undefined);
  }

  scopeOf(group: string, kind: string): Scope | undefined {
    const known = knownScope(group, kind);
    if (known) return known;
    this.#scopes ??= scopesDefinedBy(crdsIn(this));
    return this.#scopes.get(kindId({ group, kind }));
  }

  #declaredOfKind(reference: Reference): Map<string, Unit[]> {
    return getOrMake(this.#declared, kindId(reference), () => new Map());
  }

  #indexOf(object: KubeObject): KindIndex {
    return getOrMake(this.#byKind, kindId(object), () => ({ objects: [], seeds: [] }));
  }
}

const contentsOf = ({ objects, seeds }: KindIndex): KubeObject[] => (seeds.length ? [...objects, ...seeds] : objects);

function namesIn(index: KindIndex): Map<string | undefined, KubeObject[]> {
  index.byName ??= groupBy(contentsOf(index), (object) => (isUnknown(object.name) ? undefined : object.name));
  return index.byName;
}

/** Whether two objects of one kind are the same one, rendered twice. */
export function isCopyOf(a: KubeObject, b: KubeObject): boolean {
  if (a.name !== b.name) return false;
  return namespacesMatch(a.namespace, b.namespace) || isSamePlace(a.origin, b.origin);
}

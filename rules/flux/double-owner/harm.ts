/** How much harm it does that several Kustomizations apply one object. */

import {
  ancestorsOf,
  type FluxUnit,
  fileOf,
  GUESSES,
  HELM_GROUP,
  type HelmReleaseUnit,
  holdsData,
  isMarked,
  isUnknown,
  isWorkload,
  KUSTOMIZE_GROUP,
  type KubeObject,
  type Level,
  type Path,
  SOURCE_GROUP,
} from '../../../src/analysis/index.ts';

export interface Copy<Owner = FluxUnit> {
  readonly unit: Owner;
  readonly object: KubeObject;
}

/** `shared` is the number of objects that these Kustomizations have in common. */
export function levelOf(copies: readonly [Copy, ...Copy[]], shared: number): Level {
  if (isHandedOver(copies)) return 'note';
  const [{ object }] = copies;
  const difference = differenceAmong(copies);
  if (difference) return difference[0] !== 'metadata' && decidesWhatRuns(object) ? 'error' : 'warning';
  if (!copies.some(isPruned)) return 'note';
  const isAccident = copies.some(isRenamedNamespace) || (shared > 1 && includesParentAndChild(copies));
  return isAccident || copies.some(isCostlyToLose) ? 'warning' : 'note';
}

/** One cluster's Flux installs it from afar, and the Flux that then runs in the cluster takes over. */
export const isHandedOver = (copies: readonly Copy<FluxUnit | HelmReleaseUnit>[]): boolean =>
  new Set(copies.map(({ unit }) => unit.home)).size === copies.length;

export const isPruned = ({ unit, object }: Copy): boolean => unit.prune.value && !isMarked(object, 'prune', 'disabled');

const runs = (object: KubeObject): boolean =>
  isWorkload(object) || object.is(HELM_GROUP, 'HelmRelease') || object.is(KUSTOMIZE_GROUP, 'Kustomization');

const decidesWhatRuns = (object: KubeObject): boolean =>
  runs(object) || object.group === SOURCE_GROUP || object.is('', 'ConfigMap', 'Secret', 'Service');

/** Anything else that one of them prunes is as it was after the other's next reconciliation. */
function isCostlyToLose({ unit, object }: Copy): boolean {
  if (!object.is('', 'Namespace')) return runs(object) || holdsData(object);
  const stores = [...unit.cluster.all('', 'PersistentVolumeClaim'), ...unit.cluster.all('apps', 'StatefulSet')];
  return stores.some(({ namespace }) => namespace === object.name);
}

/** A `targetNamespace` or a kustomization's `namespace` renames every Namespace in the build. */
const isRenamedNamespace = ({ unit, object }: Copy): boolean =>
  object.is('', 'Namespace') &&
  !unit.cluster.world.repository
    .writtenIn(fileOf(object.origin))
    .some(({ kind, name }) => kind === 'Namespace' && name === object.name);

const includesParentAndChild = (copies: readonly Copy[]): boolean =>
  copies.some((child) => copies.some(({ unit }) => ancestorsOf(child.unit).includes(unit)));

/** The first field in which the copies differ, outside `metadata` if there is one. */
export function differenceAmong(copies: readonly Copy[]): Path | undefined {
  const [first, ...others] = copies.map(({ object }) => comparedPartOf(object));
  const within = (part: 'content' | 'metadata') =>
    others.map((other) => firstDifference(other[part], first?.[part])).find(Boolean);
  return within('content') ?? within('metadata');
}

/** `commonMetadata` gives each copy the name of its own app, which changes nothing. */
function comparedPartOf(object: KubeObject) {
  const acting = (map: string) =>
    Object.fromEntries(
      object
        .at('metadata', map)
        .entries()
        .flatMap(([key, { value }]) => (GUESSES.descriptiveKey.test(key) ? [] : [[key, value]])),
    );
  const content = object.entries().flatMap(([key, { value }]) => (IDENTITY.has(key) ? [] : [[key, value]]));
  const metadata = { labels: acting('labels'), annotations: acting('annotations') };
  return { content: Object.fromEntries(content), metadata: { metadata } };
}

const IDENTITY = new Set(['apiVersion', 'metadata']);

/** A value that is not known may be equal to any. */
function firstDifference(a: unknown, b: unknown): Path | undefined {
  if (a === b || isUnknown(a) || isUnknown(b)) return undefined;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return [];
  for (const key of Object.keys({ ...a, ...b })) {
    const below = firstDifference(Reflect.get(a, key), Reflect.get(b, key));
    if (below) return [Array.isArray(a) ? Number(key) : key, ...below];
  }
  return undefined;
}

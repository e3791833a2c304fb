/** Finds the patch targets and `images` entries that match nothing in any build. */

import {
  dirname,
  type Field,
  fileOf,
  flatMap,
  groupBy,
  isKustomizationFile,
  isUnknown,
  type KubeObject,
  type Missed,
  nearest,
  originId,
  type Selection,
  splitImage,
  type Unit,
  usageOf,
  type World,
} from '../../../src/analysis/index.ts';

export interface IdleSelection extends Missed, Pick<Selection, 'of' | 'at'> {
  readonly units: readonly Unit[];
  /** It is in a component or a template that several builds use, and may be meant for one that does not exist yet. */
  readonly isShared: boolean;
}

export function* idleSelections(world: World): Generator<IdleSelection> {
  const uses = flatMap(world.units(), (unit) => unit.selections?.map((selection) => ({ unit, selection })));
  const misses = uses.filter(({ selection }) => selection.missed);
  if (!misses.length) return;
  const files = new Set(misses.map(({ selection }) => fileOf(selection.at.origin)));
  const nearby = uses.filter(({ selection }) => files.has(fileOf(selection.at.origin)));
  for (const group of groupBy(nearby, ({ selection }) => placeOf(selection.at)).values()) {
    const [{ selection }] = group;
    const { of, at } = selection;
    const missed = group.flatMap((use) => (isCertainMiss(use.selection, use.unit) && use.selection.missed) || []);
    if (missed.length < group.length) continue;
    const file = fileOf(at.origin);
    const isComponent = isKustomizationFile(file) && world.overlays().isComponent(dirname(file));
    const units = [...new Set(group.map(({ unit }) => unit))];
    if (isComponent ? hasUnseenUser(world, file) : hasUnseenTwin(world, units)) continue;
    const objects = [...new Set(missed)].flatMap((each) => each.objects);
    const images = [...new Set(missed)].flatMap((each) => each.images);
    const isShared = isComponent || (!isKustomizationFile(file) && new Set(units.map(({ name }) => name)).size > 1);
    yield { of, at, objects, images, units, isShared };
  }
}

/** One line of a template may be rendered many times. */
function placeOf({ origin }: Field): string {
  return origin.kind === 'template' ? [fileOf(origin), ...origin.path].join('\0') : originId(origin);
}

function isCertainMiss({ at, missed }: Selection, unit: Unit): boolean {
  // A build with no object has files that are still to be written, as by `flux bootstrap`.
  if (!missed?.objects.length || !at.value || [...at.leaves()].some(([, leaf]) => leaf.unknown)) return false;
  // A post-renderer does not know what its chart left out.
  if (unit.deployer === 'helm-controller' && (unit.gaps.length || unit.failures.length)) return false;
  return !missed.images.some((image) => isUnknown(splitImage(image.text() ?? '').name));
}

/** A component acts on what its user holds, so it may match in a kustomization that no unit was seen to build. */
function hasUnseenUser(world: World, file: string): boolean {
  const usage = usageOf(world);
  const users = new Set([dirname(file)]);
  for (const directory of users) {
    const units = usage.buildersOf(directory);
    if (!units.length || units.some((unit) => !unit.selections?.length)) return true;
    if (usage.overlays.isComponent(directory)) for (const { by } of usage.overlays.listingsOf(directory)) users.add(by);
  }
  return false;
}

/** One declaration may stand for several units, and the build of some of them may be out of view. */
function hasUnseenTwin(world: World, units: readonly Unit[]): boolean {
  const places = new Set(units.map((unit) => originId(unit.declaredAt)));
  const isUnseen = (unit: Unit) => !unit.selections?.length && (unit.failures.length > 0 || unit.gaps.length > 0);
  return world.units().some((unit) => isUnseen(unit) && places.has(originId(unit.declaredAt)));
}

const KEYS = ['kind', 'name', 'namespace', 'group', 'version'] as const;
const WORKLOADS = new Set<unknown>(['Deployment', 'StatefulSet', 'DaemonSet', 'Rollout']);

/** An object that a target probably means, and the keys of the target that keep it from that object. */
export interface Meant {
  readonly object: KubeObject;
  readonly keys: readonly (typeof KEYS)[number][];
}

export function meantObject(target: Field, objects: readonly KubeObject[]): Meant | undefined {
  const written = (key: string) => target.at(key).text() ?? '';
  const candidates = objects
    // A kustomization that lists itself is in the build, but is not what a patch for Flux's kind means.
    .filter(({ group }) => group !== 'kustomize.config.k8s.io')
    .map((object) => ({
      object,
      keys: KEYS.filter((key) => written(key) && written(key) !== (object[key] ?? 'default')),
    }))
    .filter(({ keys }) => keys.length);
  const differingIn = (key: 'kind' | 'name') => candidates.filter(({ keys }) => keys.join() === key);
  const isNamed = written('name') !== '';
  // Without a name, a target in another namespace is simply for other objects.
  const isNamesake = ({ keys }: Meant) =>
    !keys.includes('kind') && !keys.includes('name') && (isNamed || (written('kind') && !keys.includes('namespace')));
  return (
    candidates.find(isNamesake) ??
    differingIn('name').find(({ object }) => isVariantOf(written('name'), object.name)) ??
    differingIn('kind').find(({ object }) => nearest(written('kind'), [object.kind], 1)) ??
    differingIn('kind').find(({ object }) => isNamed && WORKLOADS.has(object.kind) && WORKLOADS.has(written('kind')))
  );
}

/** The image whose name an entry misspells, or whose last part it shares. */
export function meantImage(name: string, images: readonly Field[]): Field | undefined {
  const nameOf = (image: string) => splitImage(image).name;
  const last = (image: string) => nameOf(image).split('/').at(-1) ?? '';
  return (
    images.find((image) => last(image.text() ?? '') === last(name)) ??
    images.find((image) => isVariantOf(last(name), last(image.text() ?? '')))
  );
}

/** Whether two names differ by a typing error, or by words that are added at either end. */
const isVariantOf = (a: string, b: string): boolean =>
  nearest(a, [b], Math.min(2, Math.floor(a.length / 3))) !== undefined ||
  `-${a}-`.includes(`-${b}-`) ||
  `-${b}-`.includes(`-${a}-`);

/** Signs that a missing object was meant to be there: it is written but not applied, or it was there before. */

import { cachePer, memoize } from '../../base/collections.ts';
import { basename, dirname } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import { type GroupKind, type KubeObject, mayShareNamespace, type Reference } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import type { Cluster, World } from '../../model/world.ts';
import { GUESSES } from '../../tools/guesses.ts';
import { clusterChanges, isBuilt } from '../changes/pairs.ts';
import { kustomizationsAmong, unreachedIn } from '../kustomize/usage.ts';
import { type Supply, suppliesOf } from './supplies.ts';
import { secretWrittenBy, writersOf } from './writers.ts';

/** The kustomization files that this cluster builds, by their directory. */
const kustomizationsIn = memoize((cluster: Cluster): ReadonlyMap<string, string> => {
  const listsOf = (built: boolean) =>
    cluster.units.flatMap((unit) => (isBuilt(unit) === built ? kustomizationsAmong(unit.inputs) : []));
  const failed = new Set(listsOf(false));
  return new Map(listsOf(true).flatMap((file) => (failed.has(file) ? [] : [[dirname(file), file]])));
});

/** The files that no unit reads, beside such a kustomization. */
const straysIn = memoize((cluster: Cluster): readonly string[] =>
  unreachedIn(cluster.world).filter(
    (file) => kustomizationsIn(cluster).has(dirname(file)) && !GUESSES.sampleFile.test(basename(file)),
  ),
);

/** The `resources` that would have to list the file of an unapplied object. */
export function resourcesBeside(cluster: Cluster, object: KubeObject): Field | undefined {
  const file = kustomizationsIn(cluster).get(dirname(fileOf(object.origin)));
  return file ? cluster.world.repository.documentsOf(file)?.[0]?.at('resources') : undefined;
}

/** Parsing every stray file would cost more than the rest of the check. */
const kindsWrittenIn = (text: string): string[] => text.match(/(?<=^kind: *["']?)\w+/gm) ?? [];

const straysByKind = cachePer<Cluster, string, readonly string[]>();

function straysFor(cluster: Cluster, wanted: GroupKind): readonly string[] {
  const kindsIn = (file: string) => cluster.world.repository.fromText(file, kindsWrittenIn);
  return straysByKind(cluster, wanted.kind, () => {
    const suppliers = [wanted, ...writersOf(wanted)];
    return straysIn(cluster).filter((file) => suppliers.some(({ kind }) => kindsIn(file).includes(kind)));
  });
}

/** A Secret in plain text is left out of a kustomization on purpose, to be filled in and applied by hand. */
const isForHands = (object: KubeObject): boolean => object.is('', 'Secret') && !object.at('sops').present;

/** The object that would supply a name, in a file that nothing applies. */
export function unappliedFor(cluster: Cluster, { group, kind, namespace, name }: Reference): KubeObject | undefined {
  const { repository } = cluster.world;
  const supplies = (object: KubeObject) =>
    (object.is(group, kind) && object.name === name && !isForHands(object)) ||
    (kind === 'Secret' && secretWrittenBy(object)?.text() === name);
  return straysFor(cluster, { group, kind })
    .filter((file) => repository.textOf(file)?.includes(name))
    .flatMap((file) => repository.objects(file))
    .find((object) => supplies(object) && mayShareNamespace(object.namespace, namespace));
}

/** With `--base`, what supplied a name before the change, unless its unit only fails to show it now. */
export function removedFor(world: World, wanted: Reference, counts: (cluster: Cluster) => boolean): Supply | undefined {
  if (!world.base) return undefined;
  const changes = clusterChanges(world).filter(({ after }) => counts(after));
  const pairs = changes.flatMap(({ units }) => units);
  const isHiddenNow = ({ unit }: Supply) =>
    pairs.some(({ before, after }) => before === unit && (!isBuilt(after) || after.gaps.length > before.gaps.length));
  const supplies = suppliesOf(world.base, wanted, (cluster) => changes.some(({ before }) => before === cluster));
  return supplies.some(isHiddenNow) ? undefined : supplies.find(({ name, unit }) => unit && name === wanted.name);
}

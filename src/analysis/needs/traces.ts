/** Signs that a missing object was meant to be there: it is written but not applied, or it was there before. */
import { isKustomizationFile } from '../../kube/kustomization-files.ts';
import { memoize } from '../../model/collections.ts';
import { type KubeObject, mayShareNamespace, objectsIn, type Reference } from '../../model/object.ts';
import { dirname, isYamlFile } from '../../model/path.ts';
import type { Cluster, World } from '../../model/world.ts';
import { clusterChanges, isBuilt } from '../changes/pairs.ts';
import { type Supply, suppliesOf } from './supplies.ts';
import { secretWrittenBy } from './writers.ts';

const unreachedIn = memoize((world: World) =>
  world.repository.files.filter((file) => isYamlFile(file) && !world.isReached(file)),
);

/** Templates for what is made by hand. */
const SAMPLE = /example|sample|templ|tmpl|\.dist\./i;

/** The files that no unit reads, beside a kustomization that this cluster builds. */
const straysIn = memoize((cluster: Cluster): readonly string[] => {
  const { world } = cluster;
  const listsOf = (built: boolean) =>
    cluster.units.flatMap((unit) => (isBuilt(unit) === built ? unit.inputs.filter(isKustomizationFile) : []));
  const failed = new Set(listsOf(false));
  const directories = new Set(listsOf(true).flatMap((file) => (failed.has(file) ? [] : dirname(file))));
  return unreachedIn(world).filter(
    (file) => directories.has(dirname(file)) && !SAMPLE.test(file.slice(dirname(file).length)),
  );
});

/** A Secret in plain text is left out of a kustomization on purpose, to be filled in and applied by hand. */
const isForHands = (object: KubeObject): boolean => object.is('', 'Secret') && !object.at('sops').present;

/** The object that would supply a name, in a file that nothing applies. */
export function unappliedFor(cluster: Cluster, { group, kind, namespace, name }: Reference): KubeObject | undefined {
  const { repository } = cluster.world;
  const supplies = (object: KubeObject) =>
    (object.is(group, kind) && object.name === name && !isForHands(object)) ||
    (kind === 'Secret' && secretWrittenBy(object)?.text() === name);
  return straysIn(cluster)
    .filter((file) => repository.textOf(file)?.includes(name))
    .flatMap((file) => objectsIn(repository.documentsOf(file) ?? []))
    .find((object) => supplies(object) && mayShareNamespace(object.namespace, namespace));
}

/** With `--base`, what supplied a name before the change, unless its unit only fails to show it now. */
export function removedFor(world: World, clusters: readonly Cluster[], wanted: Reference): Supply | undefined {
  if (!world.base) return undefined;
  const changes = clusterChanges(world).filter(({ after }) => clusters.includes(after));
  const pairs = changes.flatMap(({ units }) => units);
  const isHiddenNow = ({ unit }: Supply) =>
    pairs.some(({ before, after }) => before === unit && (!isBuilt(after) || after.gaps.length > before.gaps.length));
  const supplies = suppliesOf(
    changes.map(({ before }) => before),
    wanted,
  );
  return supplies.some(isHiddenNow) ? undefined : supplies.find(({ name, unit }) => unit && name === wanted.name);
}

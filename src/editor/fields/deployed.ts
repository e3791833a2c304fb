/** The objects that each file has a part in: it writes them, patches them, or selects them for a patch. */
import { getOrMake, groupBy, memoize } from '../../base/collections.ts';
import { dirname } from '../../base/path.ts';
import { Field } from '../../model/field.ts';
import { KubeObject, type KustomizeBuild, type Patching } from '../../model/object.ts';
import { type Origin, originId, rootOf } from '../../model/origin.ts';
import type { Cluster, Unit, World } from '../../model/world.ts';

interface Batch {
  readonly cluster: Cluster;
  /** Absent for the manifests that only stand beside the roots. */
  readonly unit: Unit | undefined;
  readonly objects: readonly KubeObject[];
}

/** One object in one cluster, and how it came to be. */
export interface Deployed extends Omit<Batch, 'objects'> {
  /** If a patch deletes it, as it was just before. */
  readonly object: KubeObject;
  readonly patchings: readonly Patching[];
  readonly deletedBy: Patching | undefined;
  /** The build includes its document more than once, so some of `patchings` may be another copy's. */
  readonly hasTwin: boolean;
}

export const partsOf = ({ patch }: Patching): readonly Field[] => (patch instanceof Field ? [patch] : patch);

function writtenFile(origin: Origin | undefined): string | undefined {
  const root = origin && rootOf(origin);
  return root?.kind === 'yaml' ? root.file : undefined;
}

const filesOf = (patching: Patching) =>
  [partsOf(patching)[0], patching.target, patching.before].map((field) => writtenFile(field?.origin));

const filesOfBuild = memoize(({ patchings }: KustomizeBuild) => new Set(patchings.flatMap(filesOf)));

const buildsOf = (objects: readonly KubeObject[]): KustomizeBuild[] =>
  [...new Set(objects.map(({ provenance }) => provenance.build))].filter((build) => build !== undefined);

/** Most units keep their objects from one snapshot to the next, and then this is not worked out again. */
const filesBehind = memoize(
  (objects: readonly KubeObject[]) =>
    new Set([
      ...objects.map(({ origin }) => writtenFile(origin)),
      ...buildsOf(objects).flatMap((build) => [...filesOfBuild(build)]),
    ]),
);

const batchesByFile = memoize((world: World) => {
  const batches: Batch[] = [
    ...world.units().map((unit) => ({ cluster: unit.cluster, unit, objects: unit.objects })),
    ...world.clusters.map((cluster) => {
      return { cluster, unit: undefined, objects: cluster.objects.filter((object) => !cluster.ownerOf(object)) };
    }),
  ];
  const index = new Map<string, Batch[]>();
  for (const batch of batches)
    for (const file of filesBehind(batch.objects)) if (file) getOrMake(index, file, () => []).push(batch);
  return index;
});

const patchingsByObject = memoize(({ patchings }: KustomizeBuild) =>
  groupBy(patchings, ({ before }) => originId(before.origin)),
);

const contentsByFile = memoize(({ cluster, unit, objects }: Batch) => {
  const deleted = buildsOf(objects).flatMap((build) =>
    build.patchings.flatMap((patching) =>
      patching.after ? [] : { object: new KubeObject(patching.before, { build }), deletedBy: patching },
    ),
  );
  const all = [...objects.map((object) => ({ object, deletedBy: undefined })), ...deleted];
  const index = new Map<string | undefined, Deployed[]>();
  for (const [id, copies] of groupBy(all, ({ object }) => originId(object.origin))) {
    for (const { object, deletedBy } of copies) {
      const { build } = object.provenance;
      const patchings = (build && patchingsByObject(build).get(id)) ?? [];
      const deployed = { cluster, unit, object, deletedBy, patchings, hasTwin: copies.length > 1 };
      for (const file of new Set([writtenFile(object.origin), ...patchings.flatMap(filesOf)]))
        getOrMake(index, file, () => []).push(deployed);
    }
  }
  return index;
});

export const deployedFrom = (world: World, file: string): Deployed[] =>
  (batchesByFile(world).get(file) ?? []).flatMap((batch) => contentsByFile(batch).get(file) ?? []);

/** The units that read a file and then fail, so that nothing shows what becomes of it there. */
export const unitsFailingWith = (world: World, file: string): Unit[] =>
  world.units().filter(({ failures, objects, inputs }) => failures.length && !objects.length && inputs.includes(file));

/** The objects that are written in the files of a directory. */
export const deployedIn = (world: World, directory: string): Deployed[] =>
  [...batchesByFile(world).keys()]
    .filter((file) => dirname(file) === directory)
    .flatMap((file) => deployedFrom(world, file).filter(({ object }) => writtenFile(object.origin) === file));

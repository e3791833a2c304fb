/** From a patch, or its `target`, to the objects that it patches. */
import { dirname } from '../../base/path.ts';
import { isKustomizationFile } from '../../kube/kustomization-files.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject, Patching } from '../../model/object.ts';
import type { Origin } from '../../model/origin.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { World } from '../../model/world.ts';
import { mergeSchemaOf } from '../../render/kustomize/schema.ts';
import { deployedFrom } from '../fields/deployed.ts';
import { follow } from '../fields/follow.ts';
import { holds, pathOfOperation, stepsOf } from '../fields/landings.ts';
import { pathBetween } from '../fields/written.ts';
import { isAt } from './spots.ts';
import type { Offer, Question, Recogniser } from './subject.ts';

export const patches: Recogniser = (question) => {
  const { view, written } = question;
  const targets = deployedFrom(view.world, written.file).flatMap(({ object, patchings }) =>
    patchings.flatMap((patching) => patchedAt(patching, object, written.origin) ?? []),
  );
  const offers = nameOffers(question);
  return targets.length || offers ? { targets: () => targets, offers: () => offers?.() ?? [] } : undefined;
};

/** The field that a line of a patch changes, or the nearest that was there. Else it is the object's name. */
function patchedAt(patching: Patching, object: KubeObject, origin: Origin): Origin | undefined {
  const name = patching.before.at('metadata', 'name').origin;
  if (patching.target && pathBetween(patching.target.origin, origin)) return name;
  if (!holds(patching, origin)) return undefined;
  for (const { by, before, isOperation } of stepsOf(patching)) {
    const inside = pathBetween(by.origin, origin);
    if (!inside) continue;
    const { field, path } = isOperation
      ? follow(
          before,
          pathOfOperation(by, before).slice(0, by.at('path').string()?.endsWith('/-') ? -1 : undefined),
          before,
          undefined,
        )
      : follow(by, inside, before, mergeSchemaOf(object));
    return !path.length || isAt(path, 'apiVersion', 'kind', 'metadata', 'metadata.name') ? name : field.keyOrigin;
  }
  return undefined;
}

/** The build fails or selects nothing while the name is half typed, so the names come from what is listed. */
function nameOffers({ view: { world }, written, spots }: Question): (() => Offer[]) | undefined {
  const { file, document, path, origin } = written;
  const entry = document.at(...path.slice(0, -1));
  if (isAt(path, 'spec.patches.*.target.name')) {
    const units = spots.flatMap(({ cluster, object }) => cluster?.declaredBy(object) ?? []);
    return () =>
      offersOf(
        units.flatMap(({ objects }) => objects),
        entry,
      );
  }
  const isTarget = isAt(path, 'patches.*.target.name', 'patchesJson6902.*.target.name');
  const isOwn = isKustomizationFile(file) && (isTarget || origin.kind === 'embedded');
  if (!(isTarget && isOwn) && !isAt(path, 'metadata.name')) return undefined;
  const listings = isOwn
    ? []
    : world
        .overlays()
        .listingsOf(file)
        .filter(({ role }) => role === 'patch');
  const directories = isOwn ? [dirname(file)] : listings.map(({ by }) => by);
  if (!directories.length) return undefined;
  return () =>
    offersOf(
      directories.flatMap((directory) => listedBy(world, directory)),
      isTarget ? entry : document,
    );
}

/** A component patches the objects of the kustomizations that include it. */
function listedBy(world: World, directory: string): KubeObject[] {
  const overlays = world.overlays();
  const tops = [
    directory,
    ...(overlays.isComponent(directory) ? overlays.listingsOf(directory).map(({ by }) => by) : []),
  ];
  return [...new Set(tops.flatMap((top) => [...overlays.closureOf(top)]))]
    .filter((path) => !overlays.fileIn(path) && overlays.listingsOf(path).some(({ role }) => role === 'resource'))
    .flatMap((file) => world.repository.writtenIn(file));
}

function offersOf(objects: readonly KubeObject[], selector: Field): Offer[] {
  const wanted = selector.at('kind').text();
  return objects
    .filter(({ kind }) => !wanted || kind === wanted)
    .map(
      ({ kind, name, provenance }): Offer => ({
        label: provenance.renames?.[0]?.from ?? name,
        kind: 'name',
        detail: kind,
      }),
    )
    .filter(({ label }) => label && !isUnknown(label));
}

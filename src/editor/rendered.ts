import { renderingOf } from '../engine/inspection.ts';
import { isKustomizationFile } from '../kube/kustomization-files.ts';
import type { KubeObject } from '../model/object.ts';
import { fileOf, type Origin } from '../model/origin.ts';
import type { RenderedUnit } from '../model/rendering.ts';
import type { Unit } from '../model/world.ts';
import type { View } from './assistant.ts';

/**
 * What a file becomes in each unit. A manifest, patch or template gives the objects that it writes to. A file that
 * declares a unit, or that is only one of its inputs, such as a kustomization or values, gives all that unit's objects.
 */
export function renderedFrom({ project, world, repository }: View, file: string): readonly RenderedUnit[] {
  const isFile = (path: string) => path === file || repository.tree.realPath(path) === file;
  const isHere = (origin: Origin) => isFile(fileOf(origin));
  const writesTo = (object: KubeObject) =>
    isHere(object.origin) || [...object.leaves()].some(([, field]) => isHere(field.origin));
  const objectsOf = (unit: Unit) => {
    if (isHere(unit.declaredAt)) return unit.objects;
    if (!unit.inputs.some(isFile)) return undefined;
    const own = isKustomizationFile(file) ? [] : unit.objects.filter(writesTo);
    return own.length ? own : unit.objects;
  };
  const units = world.units().flatMap((unit) => {
    const objects = objectsOf(unit);
    return objects ? [{ ...unit, objects }] : [];
  });
  return renderingOf(project, units, []).units;
}

/** Which changes the PATHs of a diff ask for. */

import type { UnitPair } from '../../analysis/changes/unit-pairs.ts';
import type { ObjectPair, PlacedObject } from '../../analysis/diff/objects.ts';
import { isUnder } from '../../base/path.ts';
import { fileOf } from '../../model/origin.ts';
import type { Unit } from '../../model/world.ts';
import { isWantedUnit } from '../gaps.ts';
import type { Project } from '../project.ts';

export class Scope {
  /** The project with these PATHs. They need not be on disk, since only one revision may have them. */
  readonly project: Project;
  readonly #paths: readonly string[];

  constructor(project: Project, paths: readonly string[]) {
    const isWanted = (file: string) => paths.some((path) => isUnder(file, path));
    this.project = { ...project, isNarrowed: !paths.includes('.'), isWanted };
    this.#paths = paths;
  }

  hasUnit({ before, after }: UnitPair): boolean {
    return [before, after].some((unit) => unit && (this.#declares(unit) || isWantedUnit(this.project, unit)));
  }

  /** One unit often applies many apps. A PATH selects those objects that it holds, includes or edits. */
  hasObject({ before, after }: ObjectPair, editedFiles: readonly string[]): boolean {
    const { isNarrowed, isWanted } = this.project;
    return !isNarrowed || editedFiles.some(isWanted) || [before, after].some((side) => side && this.#holds(side));
  }

  #holds({ object, unit, cluster }: PlacedObject): boolean {
    const file = fileOf(object.origin);
    if (this.project.isWanted(file) || (unit && this.#declares(unit))) return true;
    if (!unit || !isWantedUnit(this.project, unit)) return false;
    const overlays = cluster.world.overlays();
    return object.origin.kind === 'template' || this.#paths.some((path) => overlays.closureOf(path).has(file));
  }

  /** A PATH holds the unit's declaration or its directory, or those of a unit above it. */
  #declares(unit: Unit): boolean {
    const places = [fileOf(unit.declaredAt), ...unit.rendering().paths.flatMap(({ directory }) => directory ?? [])];
    return places.some(this.project.isWanted) || (unit.parent !== undefined && this.#declares(unit.parent));
  }
}

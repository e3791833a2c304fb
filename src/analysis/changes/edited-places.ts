/** Tells the lines that were edited from those that only lie in an edited file. */
import { cachePer } from '../../base/collections.ts';
import { fileOf, type Origin } from '../../model/origin.ts';
import type { World } from '../../model/world.ts';
import { editsIn, removedDocumentsOf } from './edits.ts';
import { overlaps } from './evidence.ts';
import type { Pair } from './pairs.ts';
import type { Side } from './unit-pairs.ts';

const placesByFile = cachePer<World, string, Pair<readonly Origin[]>>();

/** Whether a place of one revision is, holds or lies in something that the other lacks. */
export function isEditedAt(world: World, at: Origin, side: Side): boolean {
  const file = fileOf(at);
  const [oldText, newText] = [world.base?.repository.textOf(file), world.repository.textOf(file)];
  if (oldText === newText) return false;
  if (!oldText || !newText) return true;
  const places = placesByFile(world, file, () => {
    const edits = editsIn(world, file);
    return {
      before: [...edits.flatMap(({ before }) => before ?? []), ...removedDocumentsOf(world, file)].map(
        ({ origin }) => origin,
      ),
      after: edits.flatMap(({ after }) => after?.origin ?? []),
    };
  });
  return places[side].some((place) => overlaps(place, at));
}

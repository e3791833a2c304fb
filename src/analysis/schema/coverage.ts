import { compareText, groupBy } from '../../base/collections.ts';
import type { KindWithoutSchema } from '../../model/result.ts';
import { showUnknowns } from '../../model/unknown.ts';
import type { Unit, World } from '../../model/world.ts';
import { definedIn } from './definitions.ts';

/** The kinds whose fields nothing checked, the commonest first. */
export function kindsWithoutSchema(world: World, units: readonly Unit[]): KindWithoutSchema[] {
  const wanted = new Set(units);
  const kinds = definedIn(world)
    .filter(({ applied: { isRoot, unit }, definitions }) => !definitions.length && !isRoot && unit && wanted.has(unit))
    .map(({ applied: { object } }) => ({
      apiVersion: showUnknowns(object.at('apiVersion').text() ?? ''),
      kind: showUnknowns(object.kind),
    }));
  return [...groupBy(kinds, ({ apiVersion, kind }) => `${apiVersion} ${kind}`)]
    .sort(([a, some], [b, others]) => others.length - some.length || compareText(a, b))
    .map(([, alike]) => ({ ...alike[0], objects: alike.length }));
}

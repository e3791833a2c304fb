/** Holds every applied object to its schema, once for all the rules that ask. */

import { flatMap, memoize } from '../../base/collections.ts';
import { type Checked, checkObject } from '../../kube/schema/check.ts';
import type { SchemaFault } from '../../kube/schema/faults.ts';
import { isMapping, type Mapping } from '../../model/field.ts';
import { dotted } from '../../model/field-path.ts';
import type { Path } from '../../model/origin.ts';
import type { World } from '../../model/world.ts';
import type { Applied } from './applied.ts';
import { type Definition, definedIn, definitionsOf } from './definitions.ts';
import { isExcused } from './excuses.ts';
import { type Meant, meantBy } from './meant.ts';
import { plainlyHolds } from './shortcuts.ts';

export type UnknownField = Extract<SchemaFault, { is: 'unknown' }> & {
  readonly meant: Meant | undefined;
  /** The field that it was meant to be is required, and missing. */
  readonly isNeeded: boolean;
};

export interface Examined extends Applied, Checked {
  readonly definition: Definition;
  /** Unknown fields are listed here and not among `faults`. */
  readonly unknownFields: readonly UnknownField[];
}

/** The objects that have a fault against their schema, or may have. */
export const examinedIn = memoize((world: World): Examined[] =>
  flatMap(definedIn(world), ({ applied, definitions }) => {
    const examined = examine(applied, definitions);
    const isSound = !examined || !(examined.faults.length || examined.unknownFields.length || examined.pending.length);
    return isSound ? undefined : [examined];
  }),
);

/** Clusters share most of their objects' values, so each is walked once. */
const checkerFor = memoize((definition: Definition) =>
  memoize((value: Mapping) => {
    const { faults, pending } = checkObject(value, definition.schema, definition);
    return { definition, faults, pending: pending.filter((located) => !plainlyHolds(located)) };
  }),
);

export function examine(applied: Applied, definitions = definitionsOf(applied)): Examined | undefined {
  const { value } = applied.object;
  // What SOPS left encrypted has text in every field.
  if (!isMapping(value) || value.sops) return undefined;
  let best: (Checked & { definition: Definition }) | undefined;
  for (const definition of definitions) {
    const checked = checkerFor(definition)(value);
    if (!best || checked.faults.length < best.faults.length) best = checked;
    if (!best.faults.length) break;
  }
  if (!best) return undefined;
  const { definition, pending } = best;
  const { object, cluster, unit, isRoot } = applied;
  const found = best.faults.filter((fault) => !isExcused(applied, definition, fault));
  const { faults, unknownFields } = found.length ? withUnknownFields(applied, definition, found) : SOUND;
  return { object, cluster, unit, isRoot, definition, pending, faults, unknownFields };
}

const SOUND = { faults: [], unknownFields: [] };

/** Whether it is the ApplicationSet field that people often copy into an Application. */
export const isOfTheSet = (path: Path): boolean => path.at(-1) === 'preserveResourcesOnDeletion';

/** A required field that is only misspelt is one fault, not two. */
function withUnknownFields(
  { object }: Applied,
  { schema, standing, isNextDoor }: Definition,
  faults: readonly SchemaFault[],
) {
  const missingFor = (meant: Meant | undefined) =>
    meant && faults.find(({ is, path }) => is === 'missing' && dotted(path) === dotted(meant.path));
  const unknownFields = faults
    .filter((fault) => fault.is === 'unknown')
    .map((fault): UnknownField => {
      const meant = meantBy(object, schema, fault);
      return { ...fault, meant, isNeeded: missingFor(meant) !== undefined };
    })
    .filter(
      ({ meant, isNeeded, path }) =>
        standing === 'exact' || isNextDoor || isNeeded || isOfTheSet(path) || (meant && meant.by !== 'likeness'),
    );
  const explained = new Set(unknownFields.map(({ meant }) => missingFor(meant)));
  return { unknownFields, faults: faults.filter((fault) => fault.is !== 'unknown' && !explained.has(fault)) };
}

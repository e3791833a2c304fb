/** Why what two versions of a unit render may say nothing about what changes. */

import { isDownloadedPath } from '../../base/path.ts';
import type { KubeObject } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import type { Gap } from '../../model/rendered.ts';
import type { Unit } from '../../model/world.ts';
import { dependencyLackedBy } from './pairs.ts';
import type { Side, UnitPair } from './unit-pairs.ts';

const OTHER_SIDE = { before: 'after', after: 'before' } as const;

const AT = { before: 'at the base', after: 'at the head' };

/** Why `side` may well have an object of the other side, though it does not show it. */
export function whyUnseen(units: UnitPair, side: Side, object: KubeObject): string | undefined {
  const [unit, other] = [units[side], units[OTHER_SIDE[side]]];
  if (!unit) return whyMissing(units);
  if (unit.failures.length) return `${AT[side]} ${unit.label} does not build`;
  const hiding = (each: Unit | undefined): Gap[] => each?.gaps.filter((gap) => gap.hides?.(object)) ?? [];
  const isWritten = object.origin.kind !== 'template' && !isDownloadedPath(fileOf(object.origin));
  const isBlind = !unit.objects.length || !isWritten;
  const known = new Set(hiding(other).map(({ reason }) => reason));
  const gap = hiding(unit).find(({ reason }) => !known.has(reason));
  return gap && isBlind && hiding(unit).length > hiding(other).length ? `${AT[side]} ${gap.reason}` : undefined;
}

/** Why a unit that only one side has may be there on the other too, declared in what its parent does not show. */
export function whyMissing(units: UnitPair): string | undefined {
  if (units.before && units.after) return undefined;
  const side = units.after ? 'after' : 'before';
  const declaration = units[side]?.rendering().generatedBy ?? units[side]?.declaration;
  const parents = units.parents(side);
  return parents && declaration && whyUnseen(parents, OTHER_SIDE[side], declaration);
}

/** Why none of a unit's objects can be compared. */
export function whyIncomparable({ before, after }: UnitPair): string | undefined {
  const name = before && after?.objects.length ? dependencyLackedBy({ before, after }) : undefined;
  return name && `${AT.before} the dependency ${name} was not downloaded`;
}

/** It builds at neither revision, so nothing shows what an edit of its files does. */
export function isEditedInVain({ before, after }: UnitPair): boolean {
  if (!before?.failures.length || !after?.failures.length) return false;
  const [olds, news] = [before.cluster.world.repository, after.cluster.world.repository];
  return after.inputs.some((file) => olds.textOf(file) !== news.textOf(file));
}

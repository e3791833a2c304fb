/** Entries of `ignoreDifferences` that cannot match, and what they were meant to say. */

import { memoize } from '../../base/collections.ts';
import { builtInKinds, isBuiltInGroup } from '../../kube/kinds.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { ArgoUnit } from '../../model/world.ts';
import { causedBy, listOf, setIn } from '../../model/write.ts';
import { matchesGlob } from './glob.ts';
import { type IgnoreEntry, ignoreEntriesOf, selects } from './ignore-differences.ts';

export type IgnoreFault =
  | { readonly is: 'group' | 'pointer'; readonly field: Field; readonly meant: string }
  | { readonly is: 'name' | 'namespace'; readonly field: Field };

export interface FaultyEntry {
  readonly faults: readonly IgnoreFault[];
  /** With its group and pointers corrected. */
  readonly mended: IgnoreEntry;
  /** The unit's objects that it was meant for. */
  readonly objects: readonly KubeObject[];
}

/** What follows these is one key, whatever it holds. */
const FREE_MAP = /\/(?:metadata\/(?:labels|annotations)|matchLabels)\//;

/** A dotted path as a pointer. Dots in a label or annotation key stay. */
function fromDots(path: string): string {
  const dotted = `.${path.replace(/^\$?\./, '').replace(/\[(\d+)\]/g, '.$1')}`;
  const slashed = dotted.replaceAll('.', '/');
  const start = keyStartIn(slashed);
  return slashed.slice(0, start) + dotted.slice(start);
}

function keyStartIn(pointer: string): number {
  const map = FREE_MAP.exec(pointer);
  return map ? map.index + map[0].length : pointer.length;
}

function mendPointer(pointer: string): string {
  const rooted = /^[^/.]*\./.test(pointer) ? fromDots(pointer) : pointer.replace(/^\/?/, '/');
  const start = keyStartIn(rooted);
  return rooted.slice(0, start) + rooted.slice(start).replace(/\/(?=.)/g, '~1');
}

/** The group that the entry's kind is in, if the entry names another. */
function groupMeant(unit: ArgoUnit, { group, kind }: IgnoreEntry): string | undefined {
  if (isUnknown(group)) return undefined;
  const groups = [...unit.objects, ...builtInKinds].filter((known) => known.kind === kind).map((known) => known.group);
  if (groups.some((known) => matchesGlob(group, known))) return undefined;
  const couldBeCustom = !isBuiltInGroup(group) && !group.includes('/');
  const isElsewhere = () =>
    unit.cluster.scopeOf(group, kind) !== undefined ||
    unit.cluster.all(group, kind).length > 0 ||
    unit.gaps.some((gap) => gap.hides?.({ group, kind }));
  if (couldBeCustom && isElsewhere()) return undefined;
  return groups.find((known) => group.startsWith(`${known}/`)) ?? groups[0];
}

function examine(unit: ArgoUnit, entry: IgnoreEntry): FaultyEntry[] {
  const { content } = entry;
  const faults: IgnoreFault[] = [];
  const group = groupMeant(unit, entry);
  if (group !== undefined) faults.push({ is: 'group', field: content.at('group'), meant: group });
  const globbed = (['name', 'namespace'] as const).filter((key) => entry[key]?.includes('*'));
  for (const is of globbed) faults.push({ is, field: content.at(is) });
  const pointers = content.at('jsonPointers');
  const mendedPointers = pointers.items().map((field) => {
    const meant = field.string() && !field.unknown ? mendPointer(field.string() ?? '') : undefined;
    if (meant === undefined || meant === field.value) return field;
    faults.push({ is: 'pointer', field, meant });
    return causedBy(field, meant);
  });
  if (!faults.length) return [];

  const mended = {
    ...entry,
    ...Object.fromEntries(globbed.map((key) => [key, undefined])),
    group: group ?? entry.group,
    content: setIn(content, ['jsonPointers'], listOf(mendedPointers, pointers)),
  };
  const isMeant = (object: KubeObject) =>
    selects(mended, object) && globbed.every((key) => matchesGlob(entry[key] ?? '', object[key] ?? ''));
  return [{ faults, mended, objects: unit.objects.filter(isMeant) }];
}

export const faultyEntriesOf = memoize((unit: ArgoUnit): readonly FaultyEntry[] =>
  ignoreEntriesOf(unit).flatMap((entry) => examine(unit, entry)),
);

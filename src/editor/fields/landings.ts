/** What becomes of a written field in each object that it goes into. */
import { memoize } from '../../base/collections.ts';
import { Field } from '../../model/field.ts';
import { keysInPointer, pointerTo } from '../../model/field-path.ts';
import type { Patching } from '../../model/object.ts';
import { isSamePlace, type Key, type Origin, type Path } from '../../model/origin.ts';
import { unlessFailing } from '../../model/rendered.ts';
import type { World } from '../../model/world.ts';
import { applyJsonPatch } from '../../render/kustomize/json-patch.ts';
import { mergeSchemaOf } from '../../render/kustomize/schema.ts';
import { type Deployed, deployedFrom, partsOf } from './deployed.ts';
import { type Followed, follow } from './follow.ts';
import { pathBetween, type Written } from './written.ts';

type Fate =
  /** It is there in the end, perhaps with another value. */
  | ({ readonly is: 'kept' } & Followed)
  /** `replaced` is said of its list, and `deleted` of its object. */
  | { readonly is: 'removed' | 'replaced' | 'deleted'; readonly by: Origin };

export interface Landing {
  readonly deployed: Deployed;
  readonly fate: Fate;
  /** The field is written in a patch. */
  readonly isPatch: boolean;
}

/** A merge patch, or one operation of a JSON patch. */
interface Step extends Pick<Patching, 'before' | 'after'> {
  readonly by: Field;
  readonly isOperation: boolean;
}

/** A build keeps only what a whole JSON patch did, so its operations are applied again, one at a time. */
export const stepsOf = memoize(({ patch, before, after }: Patching): Step[] => {
  if (patch instanceof Field) return [{ by: patch, before, after, isOperation: false }];
  let current = before;
  return patch.map((by) => {
    const start = current;
    current = unlessFailing(() => applyJsonPatch(start, [by], '')) ?? start;
    return { by, before: start, after: current, isOperation: true };
  });
});

export const holds = (patching: Patching, origin: Origin): boolean =>
  partsOf(patching).some((part) => pathBetween(part.origin, origin));

export function landingsOf(world: World, written: Written): Landing[] {
  return deployedFrom(world, written.file).flatMap((deployed): Landing | [] => {
    const own = ownFate(deployed, written);
    const fate = own ?? fateInPatch(deployed, written);
    return fate ? { deployed, fate, isPatch: !own } : [];
  });
}

function ownFate(deployed: Deployed, { document, origin, path }: Written): Fate | undefined {
  const { object } = deployed;
  if (object.provenance.generated) {
    // A generator's entry has another shape than its object. Only the name is in both.
    const name = follow(object, ['metadata', 'name'], object, undefined);
    return isSamePlace(name.field.origin, origin) ? { is: 'kept', ...name } : undefined;
  }
  const inside = pathBetween(object.origin, origin);
  const start = inside && document.at(...path.slice(0, path.length - inside.length));
  return start && fateOf(deployed, start, inside, () => deployed.patchings.flatMap(stepsOf));
}

function fateInPatch(deployed: Deployed, { origin }: Written): Fate | undefined {
  const patching = deployed.patchings.findLast((each) => holds(each, origin));
  if (!patching || (deployed.hasTwin && !bearsMarkOf(deployed.object, patching))) return undefined;
  const steps = deployed.patchings.slice(deployed.patchings.indexOf(patching)).flatMap(stepsOf);
  const [step, ...later] = steps.slice(steps.findIndex(({ by }) => pathBetween(by.origin, origin)));
  const source = step?.isOperation ? step.by.at('value') : step?.by;
  const inside = source && pathBetween(source.origin, origin);
  if (!step?.after || !inside) return undefined;
  const landed = step.isOperation
    ? follow(step.after, [...pathOfOperation(step.by, step.after), ...inside], step.after, undefined)
    : follow(source, inside, step.after, mergeSchemaOf(deployed.object));
  // The lines that only say which object a patch is for do not go into it.
  const isPut = typeof landed.field.value === 'object' || isSamePlace(landed.field.origin, origin);
  return landed.isFound && isPut ? fateOf(deployed, step.after, landed.path, () => later) : undefined;
}

const bearsMarkOf = (object: Field, patching: Patching): boolean =>
  [...object.leaves()].some(([, leaf]) => holds(patching, leaf.origin));

/** Where an operation's pointer leads in a document. `-` stands for the last item. */
export function pathOfOperation(operation: Field, document: Field): Path {
  const path: Key[] = [];
  for (const key of keysInPointer(operation.at('path').string() ?? '')) {
    const { value } = document.at(...path);
    const index = key === '-' ? -1 : Number(key);
    path.push(Array.isArray(value) ? (index < 0 ? value.length + index : index) : key);
  }
  return path;
}

/** `undefined` if it is gone and no patch is to blame, as when a variable changes its key. */
function fateOf(deployed: Deployed, start: Field, path: Path, laterSteps: () => readonly Step[]): Fate | undefined {
  const { object, deletedBy } = deployed;
  if (deletedBy) return { is: 'deleted', by: (partsOf(deletedBy)[0] ?? object).at('$patch').origin };
  const find = (from: Field, way: Path, to: Field) => follow(from, way, to, mergeSchemaOf(object));
  const end = find(start, path, object);
  if (end.isFound) return { is: 'kept', ...end };

  const steps = laterSteps();
  for (const [index, { by, before, after, isOperation }] of [...steps.entries()].reverse()) {
    const had = find(start, path, before);
    const left = had.isFound && after && find(before, had.path, after);
    if (!left || left.isFound) continue;
    const isSwapped = isOperation && by.at('op').value === 'replace';
    if (isSwapped && pointerTo(pathOfOperation(by, before)) === pointerTo(had.path))
      return fateOf(deployed, after, had.path, () => steps.slice(index + 1));
    // Any merge drops the keys that have no value, and no line of it says so.
    if (!had.field.present) return undefined;
    const isItem = Array.isArray(left.field.value);
    if (isOperation) return { is: isItem && isSwapped ? 'replaced' : 'removed', by: by.at('path').origin };
    return lossByMerge(find(before, had.path, by).field, isItem);
  }
  return undefined;
}

/** `cause` is as far as the patch goes towards the field. `isItem` says that a list is left, without the item. */
function lossByMerge(cause: Field, isItem: boolean): Fate {
  const directive = cause.at('$patch').ifPresent();
  return { is: isItem && directive?.value !== 'delete' ? 'replaced' : 'removed', by: (directive ?? cause).origin };
}

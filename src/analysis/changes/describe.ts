import { uniqueBy } from '../../base/collections.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Field } from '../../model/field.ts';
import { dotted } from '../../model/field-path.ts';
import { type Labelled, originId } from '../../model/origin.ts';
import type { Report } from '../../model/rule.ts';
import type { RefusedUpdate } from './updates.ts';

const MAX_SHOWN = 80;

/** What the rules on refused updates say alike: the field, both values, and the places. */
export function describeUpdate(
  update: RefusedUpdate,
): Required<Pick<Report, 'data' | 'at' | 'unit' | 'object'>> & { related: Labelled[] } {
  const {
    after: { unit, object },
    field,
    difference,
    differences,
    causes: [at, ...otherCauses],
  } = update;
  const isSecret = object.kind === 'Secret' && field === 'data';
  const related = [
    ...otherCauses.map((cause) => ({ at: cause, label: `this changes ${field} too` })),
    { at: object.at('kind').origin, label: `${object.title} cannot be updated` },
    ...(hasDoubt(unit, 'open-input') ? [] : [{ at: unit.declaredAt, label: 'what applies it' }]),
  ];
  return {
    data: {
      object: object.title,
      kind: object.kind,
      field,
      change: `${dotted(difference.path)} ${isSecret ? 'changes' : showChange(difference.before, difference.after)}`,
      more: differences.length - 1,
    },
    at,
    unit,
    object,
    related: uniqueBy([{ at, label: '' }, ...related], (entry) => originId(entry.at)).slice(1),
  };
}

function showChange(before: Field, after: Field): string {
  if (!before.present) return `is added as ${show(after)}`;
  return after.present ? `changes from ${show(before)} to ${show(after)}` : `is dropped (it was ${show(before)})`;
}

function show({ value }: Field): string {
  const text = typeof value === 'string' && /^\S+$/.test(value) ? value : JSON.stringify(value);
  // Long values, such as images with digests, tend to differ at their ends.
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN / 2)}…${text.slice(-MAX_SHOWN / 2)}` : text;
}

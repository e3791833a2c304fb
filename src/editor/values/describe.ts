/** Words for a value: its name, comment and default. */
import { cutAt } from '../../base/text.ts';
import { type Field, typeName } from '../../model/field.ts';
import { dotted } from '../../model/field-path.ts';
import type { Path } from '../../model/origin.ts';
import type { Unit } from '../../model/world.ts';
import { EACH } from '../../render/helm/reads/paths.ts';
import { dumpDocument } from '../../yaml/dump.ts';
import { hasEntries, printFlow } from '../../yaml/print.ts';
import type { Paragraph, Phrase, View } from '../assistant.ts';
import { commentOn } from './comments.ts';
import { concealed, shownComment } from './conceal.ts';
import { type ChartValue, holdersOf, spellingsOf } from './releases.ts';
import { schemasOf } from './schema.ts';
import { allDefaultsOf, withDefault } from './settings.ts';

const MAX_LINE = 60;
const MAX_LEAVES = 12;
const MAX_BLOCK = 600;

export const nameOf = (keys: Path): string => dotted(keys.map((key) => (key === EACH ? '*' : key)));

/** The items of two lists have nothing to do with each other, so one has no default and no counterpart elsewhere. */
export const isInCollection = ({ keys }: ChartValue): boolean =>
  keys.some((key) => typeof key === 'number' || key === EACH);

/** The comment of the innermost chart that has one, or else what a schema says. */
export function explanationOf(view: View, value: ChartValue): string | undefined {
  const holders = isInCollection(value) ? [] : spellingsOf(value).flatMap(holdersOf).reverse();
  const comments = holders.map(({ member, keys }) => {
    const file = member.chart.files.find(({ name }) => name === 'values.yaml');
    return file && keys.length ? commentOn(file.bytes, keys) : undefined;
  });
  const text =
    comments.find(Boolean) ??
    schemasOf(value)
      .map((schema) => schema.at('description').string())
      .find(Boolean);
  return text && shownComment(view, text);
}

/** A value as it is shown: in a line, as a block, or only by its size. */
export interface Shown {
  readonly phrase: Phrase;
  readonly yaml?: string;
}

export function show(view: View, root: Field, value: ChartValue, units: readonly Unit[]): Shown {
  const field = root.at(...value.keys);
  const count = field.entries().length + field.items().length;
  const [one, many] = Array.isArray(field.value) ? ['item', 'items'] : ['key', 'keys'];
  const summary = count ? `${typeName(field.value)} of ${count} ${count === 1 ? one : many}` : 'a text';
  if (hasMoreLeaves(field, MAX_LEAVES)) return { phrase: summary };
  const data = concealed(view, root, value, units);
  const line = printFlow(data);
  const isText = typeof data === 'string' && data.includes('\n');
  if (!isText && (line.length <= MAX_LINE || !hasEntries(data))) return { phrase: { code: cutAt(line, MAX_BLOCK) } };
  return { phrase: summary, yaml: cutAt(dumpDocument(data, String).trimEnd(), MAX_BLOCK) };
}

function hasMoreLeaves(field: Field, limit: number): boolean {
  let count = 0;
  for (const _ of field.leaves()) if (++count > limit) return true;
  return false;
}

export function shownDefault(view: View, value: ChartValue, units: readonly Unit[]): Shown | undefined {
  const named = isInCollection(value) ? undefined : withDefault(value);
  return named && show(view, allDefaultsOf(value.release), named, units);
}

/** A sentence about a value, and below it the value's block if it has one. */
export const withBlock = (sentence: readonly Phrase[], { yaml }: Shown): Paragraph[] =>
  yaml ? [sentence, { yaml }] : [sentence];

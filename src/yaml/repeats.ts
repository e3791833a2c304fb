/** Finds repeated keys. The parser of values notes which texts have one, so only those are read for positions. */
import { isMap, isNode, isScalar, isSeq, type Pair } from 'yaml';
import { groupBy } from '../base/collections.ts';
import type { Span } from '../base/span.ts';
import { type Field, isMapping } from '../model/field.ts';
import type { Origin, Path } from '../model/origin.ts';
import type { PlacedRepeat, Repeat } from '../model/repeat.ts';
import { YamlText } from './locate.ts';
import { spanOf } from './nodes.ts';
import { mayRepeatKey } from './parse.ts';

export interface WrittenRepeat extends Repeat {
  readonly document: number;
  /** The first key whose value is lost, or else the first. */
  readonly earlier: Span;
  /** The key whose value counts. */
  readonly later: Span | undefined;
}

/** `values` are what `text` was parsed into. */
export function repeatsIn(text: string, values: readonly unknown[]): WrittenRepeat[] {
  if (!values.some(mayRepeatKey)) return [];
  const yaml = new YamlText(text);
  return yaml.spans.flatMap((_, document) =>
    [...repeatsBelow(yaml.document(document)?.contents, [])].map((repeat) => ({ ...repeat, document })),
  );
}

/** `originOf` places a span of `text`. */
export const placedRepeats = (
  text: string,
  documents: readonly Field[],
  originOf: (span: Span) => Origin,
): PlacedRepeat[] =>
  repeatsIn(
    text,
    documents.map(({ value }) => value),
  ).flatMap(({ document, path, loses, earlier }) => {
    const at = documents[document]?.at(...path).keyOrigin;
    return at ? [{ path, loses, at, earlier: originOf(earlier) }] : [];
  });

function* repeatsBelow(node: unknown, path: Path): Generator<Omit<WrittenRepeat, 'document'>> {
  if (isSeq(node)) for (const [index, item] of node.items.entries()) yield* repeatsBelow(item, [...path, index]);
  if (!isMap(node)) return;
  for (const [key, pairs] of groupBy(node.items, (pair) => (isScalar(pair.key) ? String(pair.key.value) : '<<'))) {
    const last = pairs.at(-1);
    // Several merge keys all take effect.
    if (key === '<<' || !last) continue;
    const others = pairs.slice(0, -1);
    const lost = others.find((pair) => !holds(valueIn(last), valueIn(pair)));
    const earlier = spanOf((lost ?? others[0])?.key);
    if (earlier) yield { path: [...path, key], loses: lost !== undefined, earlier, later: spanOf(last.key) };
    yield* repeatsBelow(last.value, [...path, key]);
  }
}

/** A pair's value as plain data. An alias is compared by its name, since expanding it could be very costly. */
const valueIn = ({ value }: Pair): unknown => (isNode(value) ? JSON.parse(JSON.stringify(value)) : '');

/** Whether `later` says all that `earlier` does. Every scalar is a string here. */
function holds(later: unknown, earlier: unknown): boolean {
  if (Array.isArray(earlier))
    return earlier.every((item) => Array.isArray(later) && later.some((other) => holds(other, item)));
  if (isMapping(earlier))
    return Object.entries(earlier).every(([key, value]) => isMapping(later) && holds(later[key], value));
  return ['', '~', 'null', null].some((empty) => empty === earlier) || later === earlier;
}

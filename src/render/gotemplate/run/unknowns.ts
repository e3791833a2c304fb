/** How a value that only the cluster or the pipeline knows passes through functions. See `model/unknown.ts`. */
import { firstUnknownIn, isOpaque, isUnknown } from '../../../model/unknown.ts';
import { unknownEntry } from '../data.ts';
import { partsOf } from '../limits.ts';
import { GoMap, type Value } from '../values.ts';
import type { Traced } from './traced.ts';

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

/** These copy the text of their arguments, so an unknown word comes through whole and the rest stays known. */
const COPYING = words(`cat indent join lower nindent normalize print printf println quote squote toJson toPrettyJson
  toRawJson toString toYaml toYamlPretty trim upper mustToRawJson mustToJson mustToYaml`);
/** These give one of their arguments, or hold them, whatever they are. */
const CARRYING = words(
  'default coalesce dict list tuple set required ternary append prepend push include tpl getOrNil',
);
const LOOKING_UP = words('index get dig hasKey sprigGet');
const MERGING = words('merge mergeOverwrite mustMerge mustMergeOverwrite');
/** A digest of an unknown word still changes exactly when the text around that word does. */
const DIGESTS = words('adler32sum sha1sum sha256sum sha512sum');

const wordIn = (traced: Traced): string | undefined =>
  typeof traced.value === 'string' ? firstUnknownIn(traced.value) : traced.is === 'result' ? traced.unknown : undefined;

/** The unknown word that an argument holds, if the function's result would lose it. */
export function wordLostBy(name: string, args: readonly Traced[], result: Value): string | undefined {
  const isScalar =
    typeof result === 'string' ||
    typeof result === 'number' ||
    (result !== null && typeof result === 'object' && 'value' in result);
  if (!isScalar || isUnknown(result) || COPYING.has(name) || DIGESTS.has(name)) return undefined;
  return args.map(wordIn).find(Boolean);
}

/** A number that comes from an unknown word is that word again once it becomes text. */
export const asText = (name: string, args: readonly Traced[]): readonly Traced[] =>
  COPYING.has(name) && !name.endsWith('indent')
    ? args.map((arg) => (arg.is === 'result' && arg.unknown ? { ...arg, value: arg.unknown } : arg))
    : args;

/** For a run that assumes nothing: the word that stands for a call's result, if that cannot be known. */
export function unknownResult(name: string, isShallow: boolean, args: readonly Traced[]): string | undefined {
  if (COPYING.has(name) || CARRYING.has(name)) return undefined;
  const values = args.map(({ value }) => value);
  if (MERGING.has(name)) return unknownMerge(values);
  if (LOOKING_UP.has(name)) return unknownLookup(name, values);
  if (name === 'not' || name === 'empty') return values.find(isOpaque);
  return values.map((value) => wordWithin(value, isShallow ? 0 : Number.POSITIVE_INFINITY)).find(Boolean);
}

function wordWithin(value: Value | undefined, depth: number): string | undefined {
  if (typeof value === 'string') return firstUnknownIn(value);
  if (value instanceof GoMap && value.isOpen) return unknownEntry('…');
  return depth > 0 ? [...partsOf(value)].map((part) => wordWithin(part, depth - 1)).find(Boolean) : undefined;
}

/** A map that something unseen is merged into may have any entry afterwards. */
function unknownMerge(values: readonly (Value | undefined)[]): string | undefined {
  const [target] = values;
  const word = values.map((value) => wordWithin(value, 0)).find(Boolean);
  if (word && target instanceof GoMap) {
    target.entries.clear();
    target.isOpen = true;
  }
  return word;
}

function unknownLookup(name: string, values: readonly (Value | undefined)[]): string | undefined {
  let container = name === 'dig' ? values.at(-1) : values[0];
  for (const key of name === 'dig' ? values.slice(0, -2) : values.slice(1)) {
    if (isOpaque(container)) return container;
    if (!(container instanceof GoMap) || typeof key !== 'string') return wordWithin(key, 0);
    if (!container.entries.has(key)) return container.isOpen || isUnknown(key) ? unknownEntry(key) : undefined;
    container = container.entries.get(key);
  }
  return undefined;
}

/** Follows `SplitManifests` and `SortManifests` of Helm, which turn what a template wrote into documents. */
import type { Span } from '../../../base/span.ts';
import { isMapping } from '../../../model/field.ts';
import { YamlError } from '../../../yaml/errors.ts';
import { parseFirst } from '../../../yaml/first-document.ts';

/** One YAML document in what a template wrote. Its span is within that text. */
export interface Manifest extends Span {
  readonly value: unknown;
}

/** Why Helm refuses what a template wrote. */
export interface ManifestFault {
  /** A clause in plain words, which quotes no value. */
  readonly cause: string;
  readonly offset: number;
  /** Our parser refuses the text, but Go's may take it. */
  readonly isUncertain?: boolean;
  /** The limit is ours, not Helm's. */
  readonly isLimit?: boolean;
}

/** Go's `unicode.IsSpace`, and the fewer characters that `\s` matches in its regular expressions. */
const SPACE = /[\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/;
const PATTERN_SPACE = /[\t\n\f\r ]/;

export function manifestsIn(text: string, helm: 3 | 4): Manifest[] | ManifestFault {
  const manifests: Manifest[] = [];
  for (const { start, end } of split(text, helm)) {
    const read = readManifest(text.slice(start, end));
    if ('cause' in read) return { ...read, offset: Math.min(start + read.offset, end - 1) };
    manifests.push({ start, end, value: read.value });
  }
  return manifests;
}

/** Any line that starts with `---` separates, whatever follows on it. */
function split(text: string, helm: 3 | 4): Span[] {
  const after = (from: number, space: RegExp): number => {
    let at = from;
    while (space.test(text.charAt(at))) at++;
    return at;
  };
  const before = (from: number, space: RegExp): number => {
    let at = from;
    while (space.test(text.charAt(at - 1))) at--;
    return at;
  };
  const spans: Span[] = [];
  let from = after(0, SPACE);
  if (text.startsWith('---', from)) from = after(from + 3, PATTERN_SPACE);
  for (;;) {
    // A separator takes the line break after it, so a second one that follows at once stays in the document.
    const separator = text.indexOf('\n---', from);
    const last = separator < 0 ? text.length : before(separator, PATTERN_SPACE);
    const [start, end] = [after(from, SPACE), helm === 3 ? before(last, SPACE) : last];
    if (start < end) spans.push({ start, end });
    if (separator < 0) return spans;
    from = after(separator + 4, PATTERN_SPACE);
  }
}

function readManifest(text: string): { value: unknown } | ManifestFault {
  try {
    // Helm prints a line break after each document, which a block scalar at its end keeps.
    const value = parseFirst(`${text}\n`);
    return headFault(value, text) ?? { value };
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    const { message: cause, offset, kind } = error;
    return {
      cause,
      offset,
      ...(kind === 'limit' && { isLimit: true }),
      ...(kind === 'uncertain' && { isUncertain: true }),
    };
  }
}

/** What Go expects of a value: any scalar for `string`, or a mapping with rules for some of its keys. */
type Shape = 'string' | readonly (readonly [key: RegExp, shape: Shape])[];

/** Helm's `SimpleHead`. Go matches the name of a field in any case. */
const HEAD: Shape = [
  [/^(?:apiVersion|kind)$/iu, 'string'],
  [
    /^metadata$/iu,
    [
      [/^name$/iu, 'string'],
      [/^annotations$/iu, [[/^/, 'string']]],
    ],
  ],
];

/** The first value that does not fit, by the keys that lead to it. */
function misfit(value: unknown, shape: Shape): { keys: string[]; wanted: string } | undefined {
  if (value === null) return undefined;
  if (shape === 'string') return typeof value === 'object' ? { keys: [], wanted: 'a string' } : undefined;
  if (!isMapping(value)) return { keys: [], wanted: 'a mapping' };
  for (const key of Object.keys(value)) {
    const [, inner] = shape.find(([name]) => name.test(key)) ?? [];
    const found = inner && misfit(value[key], inner);
    if (found) return { ...found, keys: [key, ...found.keys] };
  }
  return undefined;
}

function headFault(document: unknown, text: string): ManifestFault | undefined {
  const { keys, wanted } = misfit(document, HEAD) ?? {};
  if (!keys) return undefined;
  const subject = keys.length > 2 ? 'an annotation' : keys.length ? `\`${keys.join('.')}\`` : 'the document';
  const offset = keys.reduce((from, key) => Math.max(text.indexOf(`${key}:`, from), from), 0);
  return { cause: `${subject} is not ${wanted}`, offset };
}

import { memoizeText } from '../../../base/collections.ts';
import { isMapping } from '../../../model/field.ts';
import type { Path } from '../../../model/origin.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { type Position, scalar } from '../../../render/gotemplate/encoding/yaml-scalars.ts';
import { YamlError } from '../../../yaml/errors.ts';
import { parseFirst } from '../../../yaml/first-document.ts';

/** What a scalar becomes when its new text is no longer YAML. */
export const NOT_YAML = Symbol('not YAML');

/** Where a string stands in the printed object. */
export interface Place extends Position {
  readonly role: 'key' | 'value' | 'item';
}

/** A word that reads as itself, which saves starting a parser. */
const SURELY_TEXT = /^(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][\w./-]*$/i;
const WIDTH = 80;

/** Follows the emitter of go-yaml v2, which does not indent a list under its key. */
export function placeOf(path: Path, isKey: boolean): Place {
  const levels = path.filter((step, index) => typeof step === 'string' || typeof path[index - 1] === 'number');
  const indent = 2 * levels.length;
  const last = path.at(-1);
  if (isKey) return { role: 'key', column: 0, indent, width: Infinity };
  return typeof last === 'string'
    ? { role: 'value', column: indent + widthOfKey(last), indent, width: WIDTH }
    : { role: 'item', column: indent, indent, width: WIDTH };
}

const widthOfKey = memoizeText((key) => scalar(key, 2, placeOf([], true)).length);

/**
 * Flux prints an object as YAML, changes the text and parses it again. This does the same to one string. How the
 * manifest quoted it plays no part: Go's printer chooses the style from the text alone, and folds long lines.
 */
export function reprint(text: string, change: (printed: string) => string, place: Place): unknown {
  const printed = scalar(text, 2, place);
  const changed = change(printed);
  if (SURELY_TEXT.test(changed)) return changed;
  // What is unknown could be an opening quote, so nothing follows from the rest.
  if (isUnknown(/^\w*/.exec(changed)?.[0])) return change(text);
  try {
    const value = read(changed, place);
    return isMisprinted(value, place) ? NOT_YAML : value;
  } catch (error) {
    if (error instanceof YamlError) return error.kind === 'syntax' ? NOT_YAML : change(text);
    throw error;
  }
}

/** Flux then passes the object through go-yaml v3, which cannot read its own block if that starts with a tab. */
const isMisprinted = (value: unknown, place: Place): boolean =>
  typeof value === 'string' && value.startsWith('\t') && scalar(value, 3, place).startsWith('|');

function read(printed: string, { role, indent }: Place): unknown {
  const line = { key: `${printed}: 0`, value: `key: ${printed}`, item: `- ${printed}` }[role];
  const margin = ' '.repeat(Math.max(indent - 2, 0));
  const document = parseFirst(`${margin}${line}${line.endsWith('\n') ? '' : '\n'}`);
  if (role === 'item') return Array.isArray(document) ? document[0] : NOT_YAML;
  if (!isMapping(document)) return NOT_YAML;
  // On the way to JSON, a key that is a number or a boolean becomes a string.
  return role === 'key' ? (Object.keys(document)[0] ?? NOT_YAML) : document.key;
}

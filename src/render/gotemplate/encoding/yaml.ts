/** Writes and reads YAML as Go's libraries do. Each function throws a `CallError` where Go returns an error. */
import { BoundedMap, getOrMake } from '../../../base/collections.ts';
import { YamlError } from '../../../yaml/errors.ts';
import { parseFirst } from '../../../yaml/first-document.ts';
import { isValidUtf8 } from '../bytes.ts';
import { CallError, Declined, LimitError } from '../errors.ts';
import { showFloat } from '../show.ts';
import { Bytes, GoMap, Integer, int, Slice, Struct, type Value } from '../values.ts';
import { noText, orElse } from './fallback.ts';
import { decoded, jsonNumber, jsonString, marshalled, wellFormed } from './json.ts';
import { emit, type YamlNode } from './yaml-emitter.ts';

/** Follows `Marshal` of sigs.k8s.io/yaml, which writes JSON, reads that as YAML, and writes it again. */
export const marshalYaml = (value: Value): string => emit(value, { version: 2, nodeOf: nodeThroughJson });

/** Follows `Encode` of go-yaml v3, with an indent of 2. */
export const encodeYaml = (value: Value): string => emit(value, { version: 3, nodeOf: directNode });

export const withoutLastBreak = (text: string): string => (text.endsWith('\n') ? text.slice(0, -1) : text);

/** Helm's `toYaml`. It has no line break at its end, and is empty for a value that cannot be written. */
export const toYaml = (value: Value): string => orElse(() => withoutLastBreak(marshalYaml(value)), noText);

/** A large text, such as a file of the chart, is mostly read again in the chart's next render. */
const LARGE = 2000;
const large = new BoundedMap<string, unknown>(20);
/** A helper can give only text, so a library passes the same few maps around as YAML, hundreds of times. */
const small = new BoundedMap<string, unknown>(500);

/** Follows `Unmarshal` of sigs.k8s.io/yaml, which reads only the first document. */
export function fromYaml(text: string): Value {
  try {
    return decoded(getOrMake(text.length < LARGE ? small : large, text, () => parseFirst(text)));
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    if (error.kind === 'limit') throw new LimitError(`it reads YAML, and ${error.message}`);
    if (error.kind === 'uncertain') throw new Declined('a rare form of YAML');
    throw new CallError(`error converting YAML to JSON: yaml: ${error.message}`);
  }
}

/** JSON leaves these as they are, and YAML does not. */
const CHANGED_BY_JSON = /[\x7f-\x9f\ud800-\udfff\ufffe\uffff]/;
const REFUSED = /[\x7f-\x84\x86-\x9f\ufffe\uffff]|\x85(?:---|\.\.\.)[ \x85]/;
const MAX_KEY = 1024;

function nodeThroughJson(given: Value): YamlNode {
  const value = marshalled(given);
  if (typeof value === 'string') return stringThroughJson(value);
  if (typeof value === 'number') return { word: numberThroughJson(value) };
  if (value instanceof GoMap) return entriesThroughJson(value.entries);
  return value instanceof Struct ? value.fields : commonNode(value);
}

function stringThroughJson(text: string): string {
  if (!CHANGED_BY_JSON.test(text)) return text;
  if (REFUSED.test(text)) throw new CallError('YAML does not allow a control character that a string holds');
  // U+0085 is a line break to YAML, and so is folded.
  return wellFormed(text).replace(/[ \x85]+/g, (gap) => {
    const breaks = gap.split('\x85').length - 1;
    return breaks ? '\n'.repeat(breaks - 1) || ' ' : gap;
  });
}

function entriesThroughJson(entries: ReadonlyMap<string, Value>): ReadonlyMap<string, Value> {
  let isChanged = false;
  for (const key of entries.keys()) {
    if (key.length * 6 < MAX_KEY - 2 && !CHANGED_BY_JSON.test(key)) continue;
    if (key.includes('\x85') || [...jsonString(key)].length > MAX_KEY)
      throw new CallError('YAML does not allow a key that is so long, or on several lines');
    isChanged = true;
  }
  return isChanged ? new Map([...entries].map(([key, value]) => [stringThroughJson(key), value])) : entries;
}

/** A whole number comes back from JSON as an integer, if it fits 64 bits. */
function numberThroughJson(value: number): string {
  if (Number.isSafeInteger(value)) return String(value);
  const text = jsonNumber(value);
  return /^-?\d+$/.test(text) && BigInt(text) >= -(2n ** 63n) && BigInt(text) < 2n ** 64n ? text : float(value);
}

function directNode(value: Value): YamlNode {
  if (typeof value === 'number') return { word: float(value) };
  if (value instanceof Bytes) return Array.from(value.buffer, (byte) => int(byte));
  if (value instanceof Struct || (value instanceof Integer && value.type.name === 'time.Duration'))
    throw new Declined(`toYamlPretty of a ${value.type.name}`);
  const texts = value instanceof GoMap ? [...value.entries.keys()] : typeof value === 'string' ? [value] : [];
  if (!texts.every(isValidUtf8)) throw new Declined('toYamlPretty of a string that is not UTF-8');
  return value instanceof GoMap ? value.entries : typeof value === 'string' ? value : commonNode(value);
}

const commonNode = (value: null | boolean | Integer | Slice): YamlNode =>
  value instanceof Slice ? value.items : { word: String(value instanceof Integer ? value.value : value) };

function float(value: number): string {
  if (Number.isNaN(value)) return '.nan';
  return Number.isFinite(value) ? showFloat(value) : value > 0 ? '.inf' : '-.inf';
}

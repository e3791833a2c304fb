import { Field, isMapping } from '../../../model/field.ts';
import type { Key, Path } from '../../../model/origin.ts';
import { buildFailure, type Failure } from '../../../model/rendered.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { causedBy, listOf, withEntries } from '../../../model/write.ts';
import type { SetFlag } from '../request.ts';

/** `MaxIndex` and `MaxNestedNameLevel` of Helm's `strvals` package. */
const MAX_INDEX = 65_536;
const MAX_LEVELS = 30;

export interface Assignment {
  readonly path: Path;
  /** Its origin is the key's text inside the flag. */
  readonly value: Field;
}

/**
 * Reads `a.b=1,c[0]={x,y}` as Helm's `strvals.ParseInto` does, or its sibling for the flag. Throws a `Failure` where
 * Helm refuses it.
 */
export function parseAssignments(flag: SetFlag, source: Field): Assignment[] {
  const text = source.text() ?? '';
  if (flag === 'set-json' && text.trimStart().startsWith('{')) return objectAssignments(text, source);
  const reader = new Reader(text, flag, source);
  const assignments: Assignment[] = [];
  while (!reader.done) {
    const start = reader.offset;
    const path = reader.path();
    if (!path) continue;
    const origin = source.within(text.slice(start, reader.offset - 1));
    const value = new Field(reader.value(), origin);
    // Helm passes over an empty key.
    if (typeof path[0] === 'string') assignments.push({ path, value });
  }
  return assignments;
}

/** Text as the value of a `--set-string`, which then gives it back whole. */
export const escapedValue = (text: string): string => text.replace(/[\\,{]/g, '\\$&');

export const applyAssignments = (values: Field, assignments: readonly Assignment[]): Field =>
  assignments.reduce((result, { path, value }) => assign(result, path, value), values);

function assign(container: Field, [key, ...rest]: Path, value: Field): Field {
  if (key === undefined) return value;
  const child = assign(container.at(key), rest, value);
  if (typeof key === 'string')
    return withEntries(isMapping(container.value) ? container : causedBy(value, {}), [[key, child]]);
  const items = container.items();
  while (items.length < key) items.push(causedBy(value, null));
  return listOf(items.toSpliced(key, 1, child), Array.isArray(container.value) ? container : value);
}

function objectAssignments(text: string, source: Field): Assignment[] {
  const flatten = (field: Field, path: Path): Assignment[] =>
    path.length && (!field.entries().length || path.length >= MAX_LEVELS)
      ? [{ path, value: field }]
      : field.entries().flatMap(([key, child]) => flatten(child, [...path, key]));
  return flatten(new Field(parseJson(text, source), source.within(text)), []);
}

function parseJson(text: string, source: Field): unknown {
  try {
    return text.trim() ? JSON.parse(text) : null;
  } catch {
    if (isUnknown(text)) return text;
    throw buildFailure('the value of --set-json is not JSON', source);
  }
}

/** Follows Helm's `typedVal`. */
function typed(text: string): unknown {
  const word = text.toLowerCase();
  if (word === 'true' || word === 'false') return word === 'true';
  if (word === 'null') return null;
  return /^(?:0|[-+]\d+|[1-9]\d*)$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

class Reader {
  offset = 0;
  readonly #text: string;
  readonly #flag: SetFlag;
  readonly #source: Field;

  constructor(text: string, flag: SetFlag, source: Field) {
    this.#text = text;
    this.#flag = flag;
    this.#source = source;
  }

  get done(): boolean {
    return this.offset >= this.#text.length;
  }

  /** Reads past the `=`. An unresolved variable that stands for whole assignments has no path. */
  path(): Path | undefined {
    const path: Key[] = [];
    for (;;) {
      const [key, stop] = this.#until(this.#flag === 'set-literal' ? '=[.' : '=[.,');
      if (key) path.push(key);
      if (path.length > MAX_LEVELS + 1) throw this.#refusal(`a key has more than ${MAX_LEVELS} levels`);
      if (stop === '=') return path;
      if (stop === '[') path.push(this.#index());
      else if (stop !== '.') {
        if (isUnknown(key)) return undefined;
        throw this.#refusal('a key has no value; a comma inside a value must be written as \\,');
      }
    }
  }

  value(): unknown {
    if (this.#flag === 'set-literal') return this.#until('')[0];
    if (this.#flag === 'set-json') return this.#json();
    const read = (text: string) => (this.#flag === 'set' ? typed(text) : text);
    if (this.#text[this.offset] !== '{') return read(this.#until(',')[0]);
    this.offset++;
    const items: unknown[] = [];
    for (;;) {
      const [item, stop] = this.#until(',}');
      if (!stop) throw this.#refusal('a list does not end with }');
      items.push(read(item));
      if (stop === '}') break;
    }
    if (this.#text[this.offset] === ',') this.offset++;
    return items;
  }

  #index(): number {
    const [digits, stop] = this.#until(']');
    if (stop && isUnknown(digits)) return 0;
    if (!stop || !/^\d+$/.test(digits) || Number(digits) > MAX_INDEX)
      throw this.#refusal(`an index is not a number from 0 to ${MAX_INDEX}`);
    return Number(digits);
  }

  /** Up to the first comma outside strings and brackets. */
  #json(): unknown {
    const start = this.offset;
    for (let depth = 0; !this.done; ) {
      const [, stop] = this.#until('"{}[],');
      if (stop === '"') this.#until('"');
      else if (stop === '{' || stop === '[') depth++;
      else if (stop === '}' || stop === ']') depth--;
      else if (stop === ',' && depth === 0) return parseJson(this.#text.slice(start, this.offset - 1), this.#source);
    }
    return parseJson(this.#text.slice(start), this.#source);
  }

  /** The text before the next of `stops`, and that character. */
  #until(stops: string): [text: string, stop?: string] {
    let text = '';
    while (!this.done) {
      const character = this.#text.charAt(this.offset++);
      if (stops.includes(character)) return [text, character];
      text += character === '\\' && this.#flag !== 'set-literal' ? this.#text.charAt(this.offset++) : character;
    }
    return [text];
  }

  #refusal(cause: string): Failure {
    return buildFailure(`Helm cannot read this --${this.#flag}: ${cause}`, this.#source);
  }
}

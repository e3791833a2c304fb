/** Follows the encoder of BurntSushi/toml. It throws a `CallError` where Go returns an error. */
import { CallError, Declined } from '../errors.ts';
import { checkLength } from '../limits.ts';
import { showFloat } from '../show.ts';
import { Bytes, GoMap, Integer, isNil, Slice, type Value } from '../values.ts';
import { backslashed, escaped } from './escapes.ts';

/** Of the library. 1.6 writes floats with exponents, and reads TOML 1.1. */
export type TomlVersion = 1.5 | 1.6;

export function isTableList(value: Value): boolean {
  if (!(value instanceof Slice)) return false;
  if (value.items.some(isNil)) throw new CallError('toml: cannot encode array with nil element');
  return value.items.length > 0 && value.items.every((item) => item instanceof GoMap);
}

/** Plain values come first, since whatever follows the header of a table belongs to it. */
function groupsOf(map: GoMap): [plain: [string, Value][], tables: [string, Value][]] {
  const isTable = ([, value]: [string, Value]) => (value instanceof GoMap && !value.isNil) || isTableList(value);
  const entries = map.sorted();
  return [entries.filter((entry) => !isTable(entry)), entries.filter(isTable)];
}

const quoted = (text: string): string => `"${escaped(text, /[^ !#-[\]-~\x80-\uffff]/g, backslashed)}"`;

const keyOf = (key: string): string => (/^[\w-]+$/.test(key) ? key : quoted(key));

function float(value: number, version: TomlVersion): string {
  if (!Number.isFinite(value)) return showFloat(value).toLowerCase().replace('+', '');
  const text = version === 1.6 ? showFloat(value) : withoutExponent(showFloat(value));
  return /[.e]/.test(text) ? text : `${text}.0`;
}

function withoutExponent(text: string): string {
  const [, sign, first, rest = '', exponent] = /^(-?)(\d)\.?(\d*)e(.*)$/.exec(text) ?? [];
  if (!exponent) return text;
  const power = Number(exponent);
  if (power < 0) return `${sign}0.${'0'.repeat(-power - 1)}${first}${rest}`;
  return `${sign}${first}${rest.slice(0, power).padEnd(power, '0')}${rest.length > power ? '.' : ''}${rest.slice(power)}`;
}

function scalar(value: Exclude<Value, GoMap | Slice>, version: TomlVersion): string {
  if (value === null) throw new Declined('toToml of a nil in a list within a list');
  if (typeof value === 'string') return quoted(value);
  if (typeof value !== 'object') return typeof value === 'number' ? float(value, version) : String(value);
  if (value instanceof Bytes) return `[${value.buffer.join(', ')}]`;
  if (value instanceof Integer && value.type.name !== 'time.Duration') return String(value.value);
  throw new Declined(`toToml of a ${value.type.name}`);
}

export function toToml(root: Value, version: TomlVersion): string {
  let text = '';
  const write = (part: string): void => {
    text += part;
    checkLength(text.length);
  };

  function writeInline(value: Value): void {
    if (value instanceof GoMap) writeInlineTable(value);
    else if (value instanceof Slice) writeList(value.items);
    else write(scalar(value, version));
  }

  function writeList(items: readonly Value[]): void {
    write('[');
    for (const [at, item] of items.entries()) {
      if (at) write(', ');
      writeInline(item);
    }
    write(']');
  }

  function writeInlineTable(map: GoMap): void {
    const entries = groupsOf(map).flat();
    write('{');
    for (const [at, [key, value]] of entries.entries()) {
      if (isNil(value)) continue;
      write(`${keyOf(key)} = `);
      writeInline(value);
      if (at < entries.length - 1) write(', ');
    }
    write('}');
  }

  function writeTable(map: GoMap, path: readonly string[]): void {
    const margin = '  '.repeat(path.length);
    const [plain, tables] = groupsOf(map);
    for (const [key, value] of plain.filter(([, value]) => !isNil(value))) {
      write(`${margin}${keyOf(key)} = `);
      writeInline(value);
      write('\n');
    }
    for (const [key, value] of tables) {
      const inner = [...path, keyOf(key)];
      const isList = value instanceof Slice;
      const header = isList ? `[[${inner.join('.')}]]` : `[${inner.join('.')}]`;
      for (const table of isList ? value.items : [value]) {
        write(`${text && (isList || !path.length) ? '\n' : ''}${margin}${header}\n`);
        writeTable(table as GoMap, inner);
      }
    }
  }

  if (isTableList(root)) throw new CallError('toml: top-level values must be Go maps or structs');
  if (root instanceof GoMap) writeTable(root, []);
  else writeInline(root);
  return text;
}

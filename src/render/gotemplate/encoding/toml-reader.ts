/** Follows the decoder of BurntSushi/toml. It throws a `CallError` where Go returns an error. */
import { parse, TomlError } from 'smol-toml';
import { isValidUtf8 } from '../bytes.ts';
import { CallError, Declined } from '../errors.ts';
import { checkCount, MAX_DEPTH, tooDeep } from '../limits.ts';
import { GoMap, type GoType, int64, Slice, type Value } from '../values.ts';
import { isTableList, type TomlVersion } from './toml-writer.ts';

const TABLE_LIST: GoType = { name: '[]map[string]interface {}' };

/** An escape, or an inline table with a line break or a last comma. It may also match inside a string. */
const NEW_IN_TOML_1_1 = /\\[ex]|\{[^{}\n]*\n|,[ \t]*\}|^[ \t]*\}/m;

export function fromToml(text: string, version: TomlVersion): GoMap {
  if (!isValidUtf8(text)) throw new CallError('toml: the text is not UTF-8');
  const data = parsed(text);
  if (version === 1.5 && NEW_IN_TOML_1_1.test(text)) throw new Declined('fromToml of what may be TOML 1.1');
  // Go has another type for the tables under `[[name]]` than for those in brackets, and the parser does not tell which.
  const [hasHeaders, hasInline] = [/^[ \t]*\[\[/m.test(text), /[[,]\s*\{/.test(text)];
  let count = 0;

  function convert(item: unknown, depth: number): Value {
    checkCount(++count);
    if (depth > MAX_DEPTH) throw tooDeep();
    if (typeof item === 'bigint' && BigInt.asIntN(64, item) !== item)
      throw new CallError('toml: an integer is too large');
    if (typeof item !== 'object' || item === null) return typeof item === 'bigint' ? int64(item) : (item as Value);
    if (item instanceof Date) throw new Declined('fromToml of a date or a time');
    if (!Array.isArray(item))
      return new GoMap(new Map(Object.entries(item).map(([key, entry]) => [key, convert(entry, depth + 1)])));
    const list = new Slice(item.map((entry) => convert(entry, depth + 1)));
    if (!hasHeaders || !isTableList(list)) return list;
    if (hasInline) throw new Declined('fromToml of both kinds of lists of tables');
    return new Slice(list.items, TABLE_LIST);
  }

  return convert(data, 0) as GoMap;
}

function parsed(text: string): unknown {
  try {
    return parse(text, { integersAsBigInt: true, maxDepth: MAX_DEPTH });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    if (error.message.includes('excessively nested')) throw tooDeep();
    // Go lets a table be extended in some ways that TOML forbids.
    if (error.message.includes('redefine')) throw new Declined('fromToml of a key that is defined twice');
    throw new CallError(`toml: line ${error.line}: the text is not TOML`);
  }
}

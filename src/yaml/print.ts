/** Prints small values for splicing into someone's file. */
import { isMapping } from '../model/field.ts';
import { parseValues, YamlError } from './parse.ts';

export type Quote = '' | '"' | "'";

/** A string is left unquoted only if every dialect reads it back unchanged, also between brackets if `inFlow` is set. */
export function printScalar(value: unknown, quote: Quote = '', inFlow = false): string {
  if (typeof value !== 'string') return JSON.stringify(value);
  if (quote === "'" && !value.includes('\n')) return `'${value.replaceAll("'", "''")}'`;
  return !quote && isPlain(value) && !(inFlow && /[,[\]{}]/.test(value)) ? value : JSON.stringify(value);
}

/** On one line. With `"` as the quote it is JSON. */
export function printFlow(value: unknown, quote: Quote = ''): string {
  if (Array.isArray(value)) return `[${value.map((item) => printFlow(item, quote)).join(', ')}]`;
  return isMapping(value) ? `{${flowEntries(value, quote).join(', ')}}` : printScalar(value, quote, true);
}

/** The entries of a mapping or the items of a list, as they stand between brackets. */
export const flowEntries = (value: object, quote: Quote): string[] =>
  Object.entries(value).map(
    ([key, entry]) => (Array.isArray(value) ? '' : `${printScalar(key, quote, true)}: `) + printFlow(entry, quote),
  );

/** The lines of a mapping or list in block style. `indentUnit` is one level of indent. */
export function printBlock(value: object, indentUnit: string): string[] {
  return Object.entries(value).flatMap(([key, entry]) => {
    const lines = hasEntries(entry) ? printBlock(entry, indentUnit) : undefined;
    const inline = typeof entry === 'object' ? printFlow(entry) : printScalar(entry);
    if (Array.isArray(value)) return (lines ?? [inline]).map((line, index) => (index ? '  ' : '- ') + line);
    return lines
      ? [`${printScalar(key)}:`, ...lines.map((line) => indentUnit + line)]
      : [`${printScalar(key)}: ${inline}`];
  });
}

export const hasEntries = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0;

function isPlain(text: string): boolean {
  try {
    return (['kubectl', 'kustomize'] as const).every((dialect) => {
      const [document] = parseValues(`key: ${text}\n`, dialect);
      return isMapping(document) && document.key === text;
    });
  } catch (error) {
    if (error instanceof YamlError) return false;
    throw error;
  }
}

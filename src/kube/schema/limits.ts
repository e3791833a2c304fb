/** The keywords that bound a value of the right type. Each function gives the words that follow "must". */
import { isMapping } from '../../model/field.ts';
import { parseQuantity } from '../quantity.ts';
import type { Schema } from './schema.ts';

/** Go skips line ends, and nothing else. */
function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(joined);
}

const DATE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:\d\d)$/i;
/** The server takes a suffix or a sign alone for a quantity of zero. */
const WITHOUT_DIGITS = /^\s*(?=\S)[-+]?\.?(?:[KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?\s*$/;

export function formatDemand(value: unknown, { format }: Schema): string | undefined {
  if (typeof value !== 'string') return undefined;
  if (format === 'byte' && !isBase64(value)) return 'be base64';
  if (format === 'date-time' && !DATE_TIME.test(value)) return 'be a time such as 2026-01-31T09:00:00Z';
  if (format === 'quantity' && parseQuantity(value) === undefined && !WITHOUT_DIGITS.test(value))
    return 'be a quantity such as 500m or 2Gi';
  return undefined;
}

export function limitDemand(value: unknown, schema: Schema): string | undefined {
  const { keywords } = schema;
  if (typeof value === 'number') return rangeDemand(value, schema);
  if (typeof value === 'string' && (keywords.minLength || keywords.maxLength))
    return sizeDemand(lengthOf(value), keywords.minLength, keywords.maxLength, 'character');
  if (Array.isArray(value)) return sizeDemand(value.length, keywords.minItems, keywords.maxItems, 'item');
  if (isMapping(value) && (keywords.minProperties || keywords.maxProperties)) {
    // The server drops nulls and adds defaults before it counts.
    const size = new Set([...Object.keys(value).filter((key) => value[key] !== null), ...Object.keys(schema.defaults)])
      .size;
    return sizeDemand(size, keywords.minProperties, keywords.maxProperties, 'field');
  }
  return undefined;
}

const lengthOf = (text: string): number => (/[\ud800-\udbff]/.test(text) ? [...text] : text).length;

function rangeDemand(value: number, { keywords, format }: Schema): string | undefined {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = keywords;
  if (typeof minimum === 'number' && (exclusiveMinimum === true ? value <= minimum : value < minimum))
    return `be ${exclusiveMinimum === true ? 'above' : 'at least'} ${minimum}`;
  if (typeof maximum === 'number' && (exclusiveMaximum === true ? value >= maximum : value > maximum))
    return `be ${exclusiveMaximum === true ? 'below' : 'at most'} ${maximum}`;
  if (Number.isInteger(multipleOf) && value % Number(multipleOf)) return `be a multiple of ${multipleOf}`;
  return format === 'int32' && value !== (value | 0) ? 'fit in 32 bits' : undefined;
}

function sizeDemand(size: number, least: unknown, most: unknown, unit: string): string | undefined {
  if (typeof least === 'number' && size < least) return `have at least ${amount(least, unit)}`;
  return typeof most === 'number' && size > most ? `have at most ${amount(most, unit)}` : undefined;
}

const amount = (limit: number, unit: string): string => `${limit} ${unit}${limit === 1 ? '' : 's'}`;

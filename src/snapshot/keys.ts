import { hash } from 'node:crypto';
import { memoize } from '../base/collections.ts';
import { type Field, type Mapping, writtenOrigins } from '../model/field.ts';
import { originId } from '../model/origin.ts';

/**
 * Stands for a field in the key of a query. It is equal for fields that hold the same values from the same places,
 * since what is built from a field keeps both.
 */
export const fieldKey = (field: Field): string =>
  field.value === undefined ? '' : `${originId(field.origin)}\0${valueKey(field.value)}`;

let identities = 0;

/** Stands for this very object in a key, and does not keep it in memory. */
export const identityKey = memoize((_: object): string => `#${identities++}`);

const valueKey = (value: unknown): string =>
  typeof value === 'object' && value !== null ? containerKey(value) : `${typeof value} ${value}`;

/** Up to this length a key stands for itself, since a digest costs more than it saves. */
const SHORT_KEY = 200;

const containerKey = memoize((container: object): string => {
  const origins = writtenOrigins.get(container);
  const isList = Array.isArray(container);
  let text = isList ? '[' : '{';
  for (const key of Object.keys(container)) {
    const origin = origins?.get(isList ? Number(key) : key);
    text +=
      delimited(key) + delimited(valueKey((container as Mapping)[key])) + delimited(origin ? originId(origin) : '');
  }
  return text.length > SHORT_KEY ? `#${hash('sha256', text, 'base64')}` : text;
});

const delimited = (part: string): string => `${part.length}:${part}`;

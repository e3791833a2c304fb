import { memoize } from '../base/collections.ts';
import { digest } from '../host/cache.ts';
import { type Field, writtenOrigins } from '../model/field.ts';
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

const containerKey = memoize((container: object): string => {
  const origins = writtenOrigins.get(container);
  const entries = Array.isArray(container) ? [...container.entries()] : Object.entries(container);
  const parts = entries.map(([key, value]) => {
    const origin = origins?.get(key);
    return [key, valueKey(value), origin && originId(origin)];
  });
  return digest([JSON.stringify([Array.isArray(container), parts])]);
});

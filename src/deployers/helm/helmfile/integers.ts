import { memoize } from '../../../base/collections.ts';
import { isMapping, type Mapping } from '../../../model/field.ts';
import { int } from '../../../render/gotemplate/values.ts';

/** helmfile reads YAML itself, so unlike in a chart a whole number is an `int`. */
export function withIntegers(data: unknown): unknown {
  if (typeof data === 'number') return Number.isSafeInteger(data) ? int(data) : data;
  return Array.isArray(data) ? data.map(withIntegers) : isMapping(data) ? mappingWithIntegers(data) : data;
}

export const mappingWithIntegers = memoize(
  (data: Mapping): Mapping => ({
    ...data,
    ...Object.fromEntries(Object.entries(data).map(([key, value]) => [key, withIntegers(value)])),
  }),
);

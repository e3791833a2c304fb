import { getOrMake, memoize } from '../base/collections.ts';
import type { Mapping } from '../model/field.ts';
import type { KubeObject } from '../model/object.ts';

/** The bytes that the API server allows for all annotations of an object. */
export const ANNOTATIONS_LIMIT = 262_144;
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
/** Go writes `<` as `\u003c`, and nothing takes more. */
const ESCAPED = 6;

/** The characters of a value's keys and scalars, and one for each entry: less than its JSON, and far cheaper. */
function lengthOf(value: unknown): number {
  if (typeof value !== 'object' || value === null) return String(value).length + 1;
  let length = 1;
  if (Array.isArray(value)) for (const item of value) length += lengthOf(item);
  else for (const key of Object.keys(value)) length += key.length + lengthOf((value as Mapping)[key]);
  return length;
}

// Overlays copy an object's top level and share what is below it.
const sharedLengthOf = memoize<object, number>(lengthOf);

/** The bytes of annotations that a client-side apply gives an object, if they pass the limit. */
export const oversizeOnApply = (object: KubeObject): number | undefined =>
  getOrMake(sizes, object.value as object, () => measure(object));

// Clusters share most of their objects' values.
const sizes = new WeakMap<object, number | undefined>();

function measure(object: KubeObject): number | undefined {
  let length = 0;
  for (const [key, { value }] of object.entries())
    length += key.length + (typeof value === 'object' && value ? sharedLengthOf(value) : lengthOf(value));
  // Annotations count twice: as themselves, and in the copy.
  if (length * (ESCAPED + 3) < ANNOTATIONS_LIMIT) return undefined;
  // Aliases can make an object too large to write out.
  if (length > 64 * ANNOTATIONS_LIMIT) return length;
  const json = JSON.stringify(object.value);
  const annotations = object.at('metadata', 'annotations').entries();
  const own = annotations.map(([key, field]) => (key === LAST_APPLIED ? '' : key + field.text())).join('');
  const old = object.annotation(LAST_APPLIED).string();
  const size = escapedSize(json) - (old ? escapedSize(JSON.stringify(old)) : 0) + Buffer.byteLength(own + LAST_APPLIED);
  return size > ANNOTATIONS_LIMIT ? size : undefined;
}

const escapedSize = (json: string): number =>
  Buffer.byteLength(json) + (ESCAPED - 1) * (json.match(/[<>&]/g)?.length ?? 0);

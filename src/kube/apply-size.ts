import { getOrMake, memoize } from '../base/collections.ts';
import type { Mapping } from '../model/field.ts';
import type { KubeObject } from '../model/object.ts';

/** The bytes that the API server allows for all annotations of an object. */
export const ANNOTATIONS_LIMIT = 262_144;
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
/** The most bytes that one character takes in Go's JSON, which writes `<` as `\u003c`. */
const ESCAPED = 6;

/** A cheap estimate of a value's length as JSON: the characters of its keys and scalars, and one for each entry. */
function lengthOf(value: unknown): number {
  if (typeof value !== 'object' || value === null) return String(value).length + 1;
  let length = 1;
  if (Array.isArray(value)) for (const item of value) length += lengthOf(item);
  else for (const key of Object.keys(value)) length += key.length + lengthOf((value as Mapping)[key]);
  return length;
}

// Overlays copy an object's top level and share what is below it, so the shared parts are measured once.
const sharedLengthOf = memoize<object, number>(lengthOf);

/** The bytes of annotations that a client-side apply gives an object, if they pass the limit. */
export const oversizeOnApply = (object: KubeObject): number | undefined =>
  getOrMake(sizes, object.value as object, () => measure(object));

// The same object is often deployed to many clusters, so each value is measured once.
const sizes = new WeakMap<object, number | undefined>();

function measure(object: KubeObject): number | undefined {
  let length = 0;
  for (const [key, { value }] of object.entries())
    length += key.length + (typeof value === 'object' && value ? sharedLengthOf(value) : lengthOf(value));
  // Most objects are too small to pass the limit, even if every character is escaped in the last-applied copy and also
  // takes three bytes in an annotation of its own.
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

/** Paths of fields, and the ways in which they are spelled. */

import type { Field } from './field.ts';
import type { Path } from './origin.ts';

export const startsWith = (path: Path, prefix: Path): boolean =>
  prefix.length <= path.length && prefix.every((key, index) => key === path[index]);

/** Whether one path lies at or below the other. */
export const touches = (a: Path, b: Path): boolean => startsWith(a, b) || startsWith(b, a);

/** For messages: `spec.sources[0].helm`. */
export const dotted = (path: Path): string =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index ? `.${key}` : key)).join('');

/** As a JSON pointer: `/metadata/labels/a.io~1b`. */
export const pointerTo = (path: Path): string =>
  path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

/** The keys of a JSON pointer. Whatever stands before its first slash is ignored. */
export const keysInPointer = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));

export const fieldAtPointer = (root: Field, pointer: string): Field =>
  keysInPointer(pointer).reduce((field, key) => field.at(Array.isArray(field.value) ? Number(key) : key), root);

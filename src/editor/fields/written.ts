/** The entry at a cursor, in the terms of the world: a field with an origin. */
import { Field } from '../../model/field.ts';
import { startsWith } from '../../model/field-path.ts';
import { descend, isSamePlace, type Origin, type Path } from '../../model/origin.ts';
import type { YamlCursor } from '../../yaml/cursor.ts';

export interface Written extends Pick<YamlCursor, 'path' | 'on' | 'word' | 'span'> {
  readonly file: string;
  /** Every scalar in it is a string. */
  readonly document: Field;
  readonly origin: Origin;
}

/** The entry in the file and, if that is a literal block, the one inside it. The innermost comes first. */
export function layersAt(file: string, cursor: YamlCursor | undefined, host?: Origin): Written[] {
  if (!cursor) return [];
  const { document, path, on, word, span } = cursor;
  const start: Origin = host
    ? { kind: 'embedded', host, document, path: [] }
    : { kind: 'yaml', file, document, path: [] };
  const origin = path.reduce(descend, start);
  const written = { file, document: new Field(cursor.root, start), origin, path, on, word, span };
  return [...layersAt(file, cursor.inner, origin), written];
}

/** The way from `outer` down to `inner`, if one holds the other. */
export function pathBetween(outer: Origin, inner: Origin): Path | undefined {
  if (!('path' in outer && 'path' in inner) || !startsWith(inner.path, outer.path)) return undefined;
  return isSamePlace({ ...inner, path: outer.path }, outer) ? inner.path.slice(outer.path.length) : undefined;
}

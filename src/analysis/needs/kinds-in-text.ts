/** What a file could supply, judged without parsing it. */
import type { GroupKind } from '../../model/object.ts';
import { WRITERS } from './writers.ts';

/** What follows each top-level `kind:`, without quotes or a comment. In a template, that may be an expression. */
export const kindsWrittenIn = (text: string): string[] =>
  [...text.matchAll(/^kind: *([^#\n]*)/gm)].map(([, kind = '']) => kind.replace(/["']/g, '').trim());

/** Whether an object of this kind is one of the `wanted` kind, or is there to write one. */
export const canSupply = (kind: string, wanted: GroupKind): boolean =>
  kind === wanted.kind ||
  WRITERS.some((writer) => writer.kind === kind && writer.writes === wanted.kind && !writer.incidental);

import type { Field } from '../model/field.ts';
import { originId } from '../model/origin.ts';

/**
 * A base or a patch puts one line into many objects. Given the uses that are sound, this tells whether a line is among
 * them, in which case an edit that mends one use would break another.
 */
export function linesOf(uses: Iterable<Field>): { has(field: Field): boolean } {
  let lines: Set<string> | undefined;
  return {
    has(field) {
      lines ??= new Set(Array.from(uses, (use) => originId(use.origin)));
      return lines.has(originId(field.origin));
    },
  };
}

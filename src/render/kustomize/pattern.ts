import { RE2JS, RE2JSSyntaxException } from 're2js';
import { BoundedMap, getOrMake } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { Declined } from './declined.ts';

/** Overlays repeat the same few patterns, and compiling one is slow. */
const compiled = new BoundedMap<string, RE2JS>(500);

function compile(source: string): RE2JS {
  return getOrMake(compiled, source, () => RE2JS.compile(source));
}

export const isLiteral = (pattern: string): boolean => !/[\\^$.*+?()[\]{}|]/.test(pattern);

/**
 * Tests text with one of Go's regular expressions. A pattern that does not compile is declined, because what kustomize
 * does with it depends on the field that holds it.
 */
export function patternTest(
  source: string,
  at: Field,
  wrap = (body: string) => `^(?:${body})$`,
): (text: string) => boolean {
  try {
    const expression = compile(wrap(source));
    return (text) => expression.test(text);
  } catch (error) {
    throw error instanceof RE2JSSyntaxException ? new Declined(`the regular expression ${source}`, at) : error;
  }
}

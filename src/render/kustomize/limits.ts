/**
 * Limits on what patches and replacements may build. Copying a value into itself a few times, or following one very
 * long path, would exhaust the memory or the stack.
 */

import { memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { buildFailure } from '../../model/rendered.ts';
import { MAX_DEPTH, MAX_NODES } from '../../yaml/parse.ts';

interface Size {
  readonly nodes: number;
  readonly depth: number;
}

const sizeOf: (container: object) => Size = memoize((container) => {
  const size = { nodes: 1, depth: 1 };
  for (const child of Object.values(container)) {
    const { nodes, depth } = typeof child === 'object' && child ? sizeOf(child) : { nodes: 1, depth: 0 };
    size.nodes += nodes;
    size.depth = Math.max(size.depth, depth + 1);
  }
  return size;
});

/** `document`, or a `Failure` at `cause` if it has grown past the limits of a file. */
export function bounded(document: Field, cause: Field): Field {
  const { nodes, depth } = sizeOf(Object(document.value));
  if (nodes <= MAX_NODES && depth <= MAX_DEPTH) return document;
  throw buildFailure(`the result is past the limit of 1,000,000 nodes or ${MAX_DEPTH} levels`, cause);
}

export function checkDepth(steps: readonly string[], path: Field): void {
  if (steps.length > MAX_DEPTH) throw buildFailure(`this path is deeper than the limit of ${MAX_DEPTH} levels`, path);
}

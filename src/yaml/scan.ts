/** Where js-yaml finds each node of a text, and in which style. */
import { loadAll, type State, YAMLException } from 'js-yaml';
import type { Span } from '../base/span.ts';
import { schemas } from './dialects.ts';

type Style = 'plain' | 'quoted' | 'block scalar' | 'flow collection' | 'block collection';

/** Its span leaves out its tag and anchor. It may take in the blank lines after a node in block style. */
export interface ScannedNode extends Span {
  readonly style: Style;
  readonly value: unknown;
}

export interface Scanned {
  /** In the order in which they end, without aliases and empty nodes. */
  readonly nodes: readonly ScannedNode[];
  /** In js-yaml's words. The nodes stop here. */
  readonly fault?: { readonly reason: string; readonly offset: number };
}

const BEFORE_NODE = /[ \t\r\n]+|#.*|[!&][^ \t\r\n]*/y;

/** Only for a text that has met none of the limits of `parseValues`. */
export function scan(text: string): Scanned {
  const nodes: ScannedNode[] = [];
  const opened: number[] = [];

  function listener(event: string, { position: end, kind, result: value }: State): void {
    if (event === 'open') return void opened.push(end);
    let start = opened.pop() ?? 0;
    for (BEFORE_NODE.lastIndex = start; BEFORE_NODE.test(text); ) start = BEFORE_NODE.lastIndex;
    const last = nodes.at(-1);
    // js-yaml first tries a value as a key, and so closes it twice.
    if (!kind || start >= end || (last?.start === start && last.value === value)) return;
    const isKeyed = last !== undefined && last.start >= start && text[end - 1] !== (kind === 'mapping' ? '}' : ']');
    nodes.push({ start, end, value, style: styleOf(text.charAt(start), kind, isKeyed) });
  }

  try {
    loadAll(text, null, { schema: schemas.kubectl, json: true, listener });
    return { nodes };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return { nodes, fault: { reason: error.reason, offset: error.mark?.position ?? 0 } };
  }
}

/** `isKeyed` tells a mapping whose first key is in brackets from a collection in brackets. */
function styleOf(first: string, kind: string, isKeyed: boolean): Style {
  if (kind !== 'scalar') return '[{'.includes(first) && !isKeyed ? 'flow collection' : 'block collection';
  return '"\''.includes(first) ? 'quoted' : '|>'.includes(first) ? 'block scalar' : 'plain';
}

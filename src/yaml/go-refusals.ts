/** What js-yaml takes and Helm's parser, go-yaml v2 on its way to JSON, refuses or reads another way. */
import { YamlError } from './errors.ts';
import { lineAround } from './lines.ts';
import type { Scanned, ScannedNode } from './scan.ts';

/** A sign of each case below. Few texts have any, and only those are parsed a second time. */
const SIGNS =
  /\t|\\(?:\/|u[dD])|\.(?:inf|nan)\b|(?:null|[~\]}]) ?:\s|:[,\]}]|[[{,] ?:|\?(?<!\w\[\?)(?<=[[{,][^\n"'[\]{}?]*\?)/gi;

export function mayBeRefused(text: string): boolean {
  for (const { index } of text.matchAll(SIGNS)) if (!isInBlockScalar(text, index)) return true;
  return false;
}

/** Below the first line of a block scalar, where any text may stand. The descriptions in a CRD are full of signs. */
function isInBlockScalar(text: string, offset: number): boolean {
  const lines = text.slice(Math.max(offset - 10 * REACH, 0), offset + 1).split('\n');
  let indent = Number.POSITIVE_INFINITY;
  // The first of these may be only the end of a line.
  for (let at = lines.length - 1; at > 0; at--) {
    const line = lines[at] as string;
    const own = line.search(/[^ \r]/);
    if (own < 0 || own >= indent) continue;
    if (at < lines.length - 1 && /: [|>][-+]?$/.test(line))
      return at < lines.length - 2 && own < indent - 1 && !/^ *-/.test(line);
    indent = own;
  }
  return false;
}

export function refusalAmong(text: string, { nodes, fault }: Scanned): YamlError | undefined {
  if (fault) return undefined;
  const inFlow = new Uint8Array(text.length);
  for (const { style, start, end } of nodes) if (style === 'flow collection') inFlow.fill(1, start, end);
  for (const node of nodes) {
    const refusal = keyRefusal(text, node) ?? scalarRefusal(text, node, inFlow[node.start] === 1);
    if (refusal) return refusal;
  }
  const scalars = nodes.filter(({ style }) => !style.endsWith('collection'));
  return tabRefusal(text, scalars, inFlow);
}

function keyRefusal(text: string, { start, end, value, style }: ScannedNode): YamlError | undefined {
  if (typeof value !== 'object' || style === 'block collection' || !/^ *:\s/.test(text.slice(end, end + 9)))
    return undefined;
  if (value === null) return new YamlError('a key is null, which JSON does not allow; quote it', start);
  // Go takes empty brackets at the start for the whole document.
  return new YamlError('a key is a list or a mapping; quote it', start, end - start > 2 ? 'syntax' : 'uncertain');
}

const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;

function scalarRefusal(text: string, { start, end, style }: ScannedNode, isInFlow: boolean): YamlError | undefined {
  if (text[start] === '"' && style === 'quoted') {
    const escapes = text.slice(start, end).matchAll(/\\(?:(\/|u[dD][89a-fA-F])|.)/g);
    for (const { 1: unknown, index } of escapes)
      if (unknown) return new YamlError("Go's parser does not know this escape sequence", start + index);
  }
  if (style !== 'plain') return undefined;
  const written = text.slice(start, end).trimEnd();
  // Helm lets it pass where it wants a string.
  if (NOT_FINITE.test(written)) return new YamlError('JSON has no number that is not finite', start, 'uncertain');
  if (!isInFlow) return undefined;
  if (written.startsWith('?') || /^:[,[\]{}]/.test(text.slice(end, end + 2)))
    return new YamlError('between brackets, this value needs quotes', start, 'uncertain');
  if (!written.includes('?') && !written.startsWith(':')) return undefined;
  return new YamlError('between brackets, a value that holds `?` or starts with `:` needs quotes', start);
}

const LEADING_TAB = /^[- ]*\t(?<=^ *\t|- *\t)/gm;

function tabRefusal(text: string, scalars: readonly ScannedNode[], inFlow: Uint8Array): YamlError | undefined {
  let next = 0;
  for (const { 0: lead, index } of text.matchAll(LEADING_TAB)) {
    const tab = index + lead.length - 1;
    while ((scalars[next]?.start ?? Infinity) < tab) next++;
    if (!inFlow[tab] && !isTabAllowed(text, scalars[next - 1], tab, lead.length - 1))
      return new YamlError('this line is indented with a tab, where YAML needs spaces', tab);
  }
  return undefined;
}

/** How far back or ahead a tab's neighbours are read, so that many tabs take linear time. */
const REACH = 500;

/** Outside brackets, a tab at the start of a line must be part of the scalar before it. */
function isTabAllowed(text: string, scalar: ScannedNode | undefined, tab: number, column: number): boolean {
  if (!scalar) return false;
  const { start, end, style } = scalar;
  const upToTab = (from: number) => text.slice(from, Math.min(tab, from + REACH));
  // Without an indent in its header, a block scalar cannot start with a tab.
  if (style === 'block scalar') return tab < end && !(tab - start < REACH && /^.[-+]?\s*$/.test(upToTab(start)));
  if (style === 'quoted' || (tab >= end && upToTab(end).trim())) return tab < end;
  // Blank lines after a plain value are read as part of it, if they are indented further than its key or dash.
  const before = text.slice(Math.max(start - REACH, 0), start);
  const line = before.slice(lineAround(before, before.length).start);
  const [, indent = ''] = /^([- ]*)(?:\w.*:|-) +$/.exec(line) ?? [];
  return column > indent.length;
}

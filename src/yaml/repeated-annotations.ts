/** kustomize refuses a repeated key, except `metadata.annotations` and the keys in it, which it rewrites first. */
import { isMapping } from '../model/field.ts';
import { lineAround } from './lines.ts';

/** Put before a key so that it is no longer a repeat. */
const AGAIN = '(again)';

/** `text` with the repeated key at `offset` set apart, if kustomize allows it there. */
export function withRepeatMarked(text: string, offset: number): string | undefined {
  const [top, second, ...deeper] = keysDownTo(text, offset);
  if (top !== 'metadata' || second?.replaceAll(AGAIN, '') !== 'annotations' || deeper.length > 1) return undefined;
  const { start } = lineAround(text, offset);
  const key = start + text.slice(start).search(/[^\s"']/);
  return text.slice(0, key) + AGAIN + text.slice(key);
}

/** Of two `annotations`, the first wins where they clash. Within one, the last key wins. */
export function mergeRepeats(document: unknown): void {
  const metadata = isMapping(document) ? document.metadata : undefined;
  if (!isMapping(metadata)) return;
  const keys = Object.keys(metadata).filter((key) => key.replaceAll(AGAIN, '') === 'annotations');
  if (!keys.length) return;
  const entries = keys.toReversed().flatMap((key) => (isMapping(metadata[key]) ? Object.entries(metadata[key]) : []));
  for (const key of keys) Reflect.deleteProperty(metadata, key);
  const annotations = Object.fromEntries(entries.map(([key, value]) => [key.replaceAll(AGAIN, ''), value]));
  Object.assign(metadata, { annotations });
}

/** By indent, from the top of the document to the line at `offset`. */
function keysDownTo(text: string, offset: number): string[] {
  const keys: string[] = [];
  for (let end = offset, indent = Number.POSITIVE_INFINITY; indent > 0 && end >= 0; ) {
    const line = lineAround(text, end);
    const [, blanks, key = ''] = /^( *)["']?([^\s#"':][^\s"':]*)/.exec(text.slice(line.start, line.end)) ?? [];
    if (blanks !== undefined && blanks.length < indent) {
      keys.unshift(key);
      indent = blanks.length;
    }
    end = line.start - 1;
  }
  return keys;
}

/** Where the documents of a text lie. The parser of values and the parser of positions must agree on it. */

import type { Span } from '../base/span.ts';

const MARKER = /^(?:---|\.\.\.)(?=\s|$)/gm;
const CONTENT = /^(?!%)[ \t]*[^\s#]/m;
/** A text with more documents is refused for its number of nodes, so no finding points past this many. */
const MAX_DOCUMENTS = 1_000_000;
const NEXT_JSON_OBJECT = /\}\r?\n(?=\{)/g;

/** Rewrites what Go's libraries take and ours do not. Every offset stays as it is. */
export function normalised(text: string): string {
  let result = text;
  // yq writes `!!merge <<:`, which js-yaml refuses after an anchor.
  if (text.includes('!!merge')) result = result.replace(/!!merge <<(?=:)/g, (tagged) => '<<'.padEnd(tagged.length));
  if (text.includes('\r')) result = result.replace(/\r(?!\n)/g, '\n');
  if (text.includes('---#')) result = result.replace(/^---#.*/gm, (line) => '---'.padEnd(line.length));
  // Joining files that Windows saved leaves a byte-order mark at the start of each document.
  if (text.includes('\uFEFF')) result = result.replace(/^(---.*)(\r?\n)\uFEFF/gm, '$1 $2');
  return result;
}

/** The objects of a stream of JSON, as `jq` prints and kubectl reads it. `undefined` for any other text. */
export function jsonStream(text: string): Span[] | undefined {
  if (!/^\{\s*"/.test(text) || text.search(MARKER) >= 0) return undefined;
  const starts = [0, ...Array.from(text.matchAll(NEXT_JSON_OBJECT), ({ 0: match, index }) => index + match.length)];
  return starts.length > 1
    ? starts.map((start, index) => ({ start, end: starts[index + 1] ?? text.length }))
    : undefined;
}

/** Each document of a normalised text, empty ones too. It also serves for templates and broken files. */
export function documentSpans(text: string): Span[] {
  const spans = jsonStream(text) ?? [];
  if (spans.length) return spans;
  let [start, isOpened] = [0, false];
  const close = (end: number, isEnded: boolean) => {
    if (isOpened || isEnded || CONTENT.test(text.slice(start, end))) spans.push({ start, end });
  };
  for (const { 0: marker, index } of text.matchAll(MARKER)) {
    if (spans.length >= MAX_DOCUMENTS) break;
    close(index, marker === '...');
    isOpened = marker === '---';
    start = isOpened ? index : index + marker.length;
  }
  close(text.length, false);
  return spans;
}

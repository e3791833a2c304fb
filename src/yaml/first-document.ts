/** Reads a text as Helm does. Its parser stops after the first document, so it overlooks most faults that follow. */
import { YamlError } from './errors.ts';
import { mayBeRefused, refusalAmong } from './go-refusals.ts';
import { lineAround } from './lines.ts';
import { MAX_NODES, parseValues } from './parse.ts';
import { scan } from './scan.ts';
import { normalised } from './stream.ts';

const CONTROL = /[^\t\n\r -~\x85\xa0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;
/** These are line breaks to Go, but stay in a value as they are. */
const SEPARATORS = /[\u2028\u2029]/g;
const MARKER = /^(?:---|\.\.\.)(?=[ \t\r\n]|$)/gm;
const CONTENT = /^(?!%) *[^\s#]/m;
const MORE_CONTENT = 'end of the stream or a document separator is expected';
/** Go reads one token past the document, and finds no fault in these. */
const HARMLESS = /^(?:-\s|[\w./-]+:\s|[\]},])/;

/** The value of the first document, or `null`. Throws a `YamlError`. */
export function parseFirst(written: string): unknown {
  // js-yaml drops a byte-order mark, and then counts its offsets from there.
  if (!written.startsWith('\ufeff')) return read(written.replaceAll('\x85', '\n'));
  try {
    return read(written.slice(1).replaceAll('\x85', '\n'));
  } catch (error) {
    throw error instanceof YamlError ? new YamlError(error.message, error.offset + 1, error.kind) : error;
  }
}

function read(written: string): unknown {
  const text = normalised(written);
  const broken = text.replace(SEPARATORS, '\n');
  const { value, end } = parseStart(broken.slice(0, endOfFirst(broken)));
  const control = text.search(CONTROL);
  if (control >= 0)
    throw new YamlError(
      'it holds a control character, or is not UTF-8',
      control,
      control < end ? 'syntax' : 'uncertain',
    );
  if (broken === text) return value;
  // Go also drops the blanks around such a break.
  const spaced = text.search(/\s[\u2028\u2029]|[\u2028\u2029](?:\s|$)/);
  if (spaced >= 0) throw new YamlError('it holds a Unicode line separator', spaced, 'uncertain');
  try {
    return parseValues(text.slice(0, end), 'kubectl')[0] ?? null;
  } catch (error) {
    throw error instanceof YamlError ? new YamlError(error.message, error.offset, 'uncertain') : error;
  }
}

function endOfFirst(text: string): number {
  let isOpened = false;
  for (const { 0: marker, index } of text.matchAll(MARKER)) {
    if (isOpened || CONTENT.test(text.slice(0, index))) return index;
    if (marker === '...') throw new YamlError('`...` ends a document that has not begun', index);
    isOpened = true;
  }
  return text.length;
}

/** A document also ends where its top node does, as at a line that is indented less than the first. */
function parseStart(text: string): { value: unknown; end: number } {
  try {
    return { value: parseWhole(text), end: text.length };
  } catch (error) {
    if (!(error instanceof YamlError) || error.kind === 'limit') throw error;
    const { nodes, fault } = scan(text);
    const top = nodes.at(-1);
    if (fault?.reason !== MORE_CONTENT || !top || fault.offset >= text.length) throw error;
    const columnOf = (offset: number) => offset - lineAround(text, offset).start;
    if (top.style === 'block collection' && columnOf(fault.offset) >= columnOf(top.start)) throw error;
    if (top.style === 'plain' && text[fault.offset] === ':') throw error;
    if (!HARMLESS.test(text.slice(fault.offset))) throw new YamlError(error.message, error.offset, 'uncertain');
    return { value: parseWhole(text.slice(0, fault.offset)), end: fault.offset };
  }
}

function parseWhole(written: string): unknown {
  const text = withEmptyItemsFilled(written);
  // js-yaml takes these dashes for a marker, and Go for a part of the key.
  const first = text.search(CONTENT);
  if (/^ *---\S*:\s/.test(text.slice(first))) throw new YamlError('a key starts with `---`', first, 'uncertain');
  const [value = null] = parseValues(text, 'kubectl');
  const refusal = mayBeRefused(text) && refusalAmong(text, scan(text));
  if (refusal) throw refusal;
  return value;
}

/** An empty item, and how far its dash and the next line's are indented. It starts at the dash, as few lines have one. */
const EMPTY_ITEM = /-(?=[ \r]*\n)(?<=^([- ]* )-)(?=[ \r]*\n(?:[ \r]*(?:#.*\r?)?\n){0,100}( *)-\s)/gm;

/** After an empty item, js-yaml adds the next item of an outer list to the inner one. A null that is written ends it. */
function withEmptyItemsFilled(text: string): string {
  const dashes = [...text.matchAll(EMPTY_ITEM)]
    .filter(([, lead = '', next = '']) => next.length < lead.length)
    .map(({ index }) => index + 1);
  if (!dashes.length || text.length > MAX_NODES) return text;
  const { nodes, fault } = scan(text);
  const isText = new Uint8Array(text.length).fill(1, fault?.offset ?? text.length);
  for (const { style, start, end } of nodes) if (style !== 'block collection') isText.fill(1, start, end);
  const cuts = dashes.filter((after) => !isText[after - 1]);
  return [0, ...cuts].map((start, at) => text.slice(start, cuts[at])).join(' ~');
}

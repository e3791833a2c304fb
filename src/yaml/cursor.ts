/** What is at an offset of a YAML text, which may be half typed. */
import { type Document, isAlias, isCollection, isMap, isNode, isScalar, isSeq, type Node, Scalar } from 'yaml';
import { type Span, splice, type TextEdit } from '../base/span.ts';
import type { Path } from '../model/origin.ts';
import { lineAround } from './lines.ts';
import { YamlText } from './locate.ts';
import { scalarText, spanOf } from './nodes.ts';

export interface YamlCursor {
  readonly document: number;
  /** The entry at the cursor. On a key, its last step is `word`. */
  readonly path: Path;
  /** An `item` of a list, as in `- na`, may yet become the first key of a mapping. */
  readonly on: 'key' | 'value' | 'item';
  /** The whole scalar, also what follows the cursor. It is empty where nothing is typed yet. */
  readonly word: string;
  /** Where `word` is, without its quotes. Only a value can span several lines. */
  readonly span: Span;
  /** It is a key that has no colon yet. */
  readonly isBare: boolean;
  /** The document as plain data, with the entry at the cursor. Every scalar is a string. */
  readonly root: unknown;
  /** The whole text, with quotes and brackets closed and a bare key blanked. Earlier offsets stay as they are. */
  readonly repaired: string;
  /** In a literal block, what is there if that is read as YAML. Its `span` and `repaired` are of the whole text too. */
  readonly inner?: YamlCursor | undefined;
}

interface Hit {
  readonly node: Node;
  readonly path: Path;
  readonly on: YamlCursor['on'];
  readonly isInFlow: boolean;
}

/** One way to finish the cursor's line, and how the text then parses. */
interface Reading extends Hit {
  readonly document: number;
  readonly parsed: Document.Parsed;
  readonly ending: string;
}

/** Stands for a word that is not typed yet, so that the parser says where it would belong. */
const FILLER = 'x';
const BARE_LINE = /^[ \t]*(?:[\w./][\w./-]*)?[ \t]*(?:#.*)?$/;
const QUOTE_OR_BRACKET = /(?<![^\s[{,])(?:"(?:[^"\\]|\\.)*"?|'(?:[^']|'')*'?|#.*)|[[\]{}]/g;

/** Each assistant asks about the same place. */
let last: { text: string; offset: number; cursor: YamlCursor | undefined } | undefined;

/** `undefined` in a comment, between tokens, and where the text around the cursor makes no sense. */
export function yamlCursorAt(text: string, offset: number): YamlCursor | undefined {
  if (last?.text !== text || last.offset !== offset) last = { text, offset, cursor: read(text, offset) };
  return last.cursor;
}

function read(text: string, offset: number): YamlCursor | undefined {
  const { start, end } = lineAround(text, offset);
  if (offset > end) return undefined;
  const [before, after] = [text.slice(start, offset), text.slice(offset, end)];
  const filler = isAtEmptyPlace(before, after) ? FILLER : '';
  const { closers, length } = unclosedIn(before + after);
  const endAt = Math.max(offset, start + length);
  const readWith = (ending: string) =>
    readingOf(text.slice(0, offset) + filler + text.slice(offset, endAt) + ending + text.slice(endAt), offset, ending);
  const best = bestReading(before + after, closers, readWith);
  return best && cursorOf(text, offset, best, filler, endAt);
}

const isAtEmptyPlace = (before: string, after: string): boolean =>
  /(?:^|[\s[{,])$/.test(before) && /^\s*(?:$|[\]},])|^\s+#/.test(after);

/** Tries the ways to finish a line, with a colon or by closing what is open, and keeps the one with the fewest faults. */
function bestReading(
  line: string,
  closers: readonly string[],
  readWith: (ending: string) => Reading | undefined,
): Reading | undefined {
  let best = readWith('');
  // A word alone on its line also parses as a value, but more likely a key is being typed.
  if (BARE_LINE.test(line) && !best?.isInFlow && !isBlock(best?.node)) {
    const asKey = readWith(':');
    return faultsOf(asKey) <= faultsOf(best) ? asKey : best;
  }
  const endings = closers.map((_, index) => closers.slice(0, index + 1).join(''));
  // A word between two entries, as in `- na` above `namespace: a`, can only be a key.
  if (/^[\s-]*[\w./-]*\s*$/.test(line)) endings.push(':');
  for (const ending of endings) {
    if (faultsOf(best) === 0) break;
    const other = readWith(ending);
    if (faultsOf(other) < faultsOf(best)) best = other;
  }
  return best;
}

const faultsOf = (reading: Reading | undefined) => reading?.parsed.errors.length ?? Number.POSITIVE_INFINITY;

const isBlock = (node: unknown) => isScalar(node) && node.type?.startsWith('BLOCK') === true;

/** What closes the quote and the brackets that a line leaves open, innermost first, and its length without a comment. */
function unclosedIn(line: string): { closers: string[]; length: number } {
  const closers: string[] = [];
  for (const { 0: token, index } of line.matchAll(QUOTE_OR_BRACKET)) {
    const first = token.charAt(0);
    if (first === '#') return { closers, length: line.slice(0, index).trimEnd().length };
    if (first === '[' || first === '{') closers.unshift(first === '[' ? ']' : '}');
    else if (first === ']' || first === '}') closers.shift();
    else if (token.length === 1 || !token.endsWith(first)) closers.unshift(first);
  }
  return { closers, length: line.trimEnd().length };
}

function readingOf(text: string, offset: number, ending: string): Reading | undefined {
  const yaml = new YamlText(text);
  const document = yaml.spans.findLastIndex(({ start }) => start <= offset);
  const parsed = yaml.document(document);
  const hit = hitIn(parsed?.contents, offset, { path: [], on: 'value', isInFlow: false });
  return parsed && hit && { ...hit, document, parsed, ending };
}

function hitIn(node: unknown, offset: number, place: Omit<Hit, 'node'>): Hit | undefined {
  const span = spanOf(node);
  if (!isNode(node) || !span || offset < span.start || offset > span.end || span.start === span.end) return undefined;
  // A block ends after its last line break, which is where the next key starts.
  if (!isCollection(node)) return isBlock(node) && offset === span.end ? undefined : { ...place, node };
  const isInFlow = node.flow === true;
  const inside = (child: unknown, key: string | number, on: Hit['on']) =>
    hitIn(child, offset, { path: [...place.path, key], on, isInFlow });
  let hit: Hit | undefined;
  if (isSeq(node)) for (const [index, item] of node.items.entries()) hit ??= inside(item, index, 'item');
  if (isMap(node))
    for (const { key, value } of node.items) {
      const name = scalarText(key);
      if (name !== undefined) hit ??= inside(key, name, 'key') ?? inside(value, name, 'value');
    }
  return hit;
}

function cursorOf(text: string, offset: number, reading: Reading, filler: string, endAt: number): YamlCursor {
  const { node, parsed, document, on, ending } = reading;
  const { start = offset, end = offset } = spanOf(node) ?? {};
  const quote = isScalar(node) && node.type?.startsWith('QUOTE') ? 1 : 0;
  const span = { start: start + quote, end: Math.max(end - quote - filler.length, offset - quote, start + quote) };
  const word = filler
    ? text.slice(span.start, span.end)
    : (scalarText(isAlias(node) ? node.resolve(parsed) : node) ?? '');
  if (isScalar(node)) node.value = word;
  const isBare = on === 'key' && !/^["']?[ \t]*:/.test(text.slice(span.end));
  const edits: TextEdit[] = ending && ending !== ':' ? [{ start: endAt, end: endAt, text: ending }] : [];
  if (isBare && !quote) edits.push({ ...span, text: ' '.repeat(span.end - span.start) });
  const isLiteral = isScalar(node) && node.type === Scalar.BLOCK_LITERAL;
  const inner = isLiteral ? insideBlock(text, offset, span) : undefined;
  const path = on === 'key' ? [...reading.path.slice(0, -1), word] : reading.path;
  const repaired = inner?.repaired ?? splice(text, edits);
  return { document, path, on, word, span, isBare, root: dataOf(parsed), repaired, inner };
}

/** The block is read with its indent, which keeps every offset. Only its `---` must move to the margin. */
function insideBlock(text: string, offset: number, block: Span): YamlCursor | undefined {
  const start = text.indexOf('\n', block.start) + 1;
  if (!start || offset < start) return undefined;
  const body = text.slice(start, block.end);
  const indent = /^( *)\S/m.exec(body)?.[1] ?? '';
  const inner = read(body.replace(new RegExp(`^${indent}---(?=\\s|$)`, 'gm'), `---${indent}`), offset - start);
  const moved = (cursor: YamlCursor): YamlCursor => ({
    ...cursor,
    span: { start: start + cursor.span.start, end: start + cursor.span.end },
    repaired:
      text.slice(0, start) +
      cursor.repaired.replace(new RegExp(`^---${indent}`, 'gm'), `${indent}---`) +
      text.slice(block.end),
    inner: cursor.inner && moved(cursor.inner),
  });
  return inner && moved(inner);
}

function dataOf(document: Document.Parsed): unknown {
  // The parser would warn on the console of each `{{ x }}`, which it reads as a mapping in a key.
  document.options.logLevel = 'error';
  try {
    return document.toJS();
  } catch {
    // An alias has no anchor yet, or expands past the parser's limit.
    return undefined;
  }
}

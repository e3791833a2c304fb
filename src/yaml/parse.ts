import { hash } from 'node:crypto';
import { type LoadOptions, loadAll, YAMLException } from 'js-yaml';
import { BoundedMap } from '../base/collections.ts';
import { Field, isMapping } from '../model/field.ts';
import type { Origin } from '../model/origin.ts';
import { buildFailure, Failure } from '../model/rendered.ts';
import { type Dialect, schemas } from './dialects.ts';
import { explained, YamlError } from './errors.ts';
import { isUncertain, mended, REPEATED_KEY } from './go-differences.ts';
import { lateMerger } from './late-merges.ts';
import { lineAt } from './lines.ts';
import { mergeRepeats } from './repeated-annotations.ts';
import { jsonStream, normalised } from './stream.ts';

export { YamlError };

export const MAX_DEPTH = 200;
export const MAX_NODES = 1_000_000;

const TOO_DEEP = `it is nested deeper than the limit of ${MAX_DEPTH} levels`;
const TOO_MANY = 'it has more than the limit of 1,000,000 nodes once aliases are expanded';

/** Each form that only Go accepts is rewritten and the text parsed again. This limits the characters of all retries. */
const MAX_RETRIED = 20_000_000;

const withRepeats = new WeakSet<object>();

/** Whether a document comes from a text in which some key is repeated. */
export const mayRepeatKey = (value: unknown): boolean => isMapping(value) && withRepeats.has(value);

/** A chart's CRDs are its largest files by far, and a template may parse them too. */
const LARGE = 30_000;
/** By digest and held weakly, or each keystroke in a large file would leave its text and its values here. */
const large = new BoundedMap<string, WeakRef<readonly unknown[]>>(20);

/** The value of each document, `null` for an empty one. Throws a `YamlError`. */
export function parseValues(text: string, dialect: Dialect): readonly unknown[] {
  if (dialect !== 'kubectl' || text.length <= LARGE) return parseAnew(text, dialect);
  const digest = hash('sha256', text);
  const known = large.get(digest)?.deref();
  if (known) return known;
  const values = parseAnew(text, dialect);
  large.set(digest, new WeakRef(values));
  return values;
}

function parseAnew(written: string, dialect: Dialect): unknown[] {
  const text = normalised(written);
  // Only a large text can hold enough nodes to exhaust memory before it is measured.
  const counter = text.length > MAX_NODES ? nodeCounter() : undefined;
  const parts = (dialect === 'kubectl' && jsonStream(text)) || [{ start: 0, end: text.length }];
  const values = parts.flatMap(({ start, end }) => load(text.slice(start, end), dialect, start, counter));
  if (counter || mayHoldAlias(text) || text.includes('{{')) measure(values, text);
  return values;
}

/** The `&&` of a CRD's rules or a script is an anchor only if some alias is `*&`. */
const mayHoldAlias = (text: string): boolean => text.includes('*') && /&[^\s&]|\*&/.test(text);

/** The documents of a file, in order, empty ones too. Throws a `Failure` at the line of the fault. */
export function parseFile(text: string, file: string, dialect: Dialect): Field[] {
  return parseFields(
    text,
    dialect,
    (document) => ({ kind: 'yaml', file, document, path: [] }),
    (error) => unreadableAt(text, file, error),
  );
}

export function unreadableAt(text: string, file: string, { message, offset }: YamlError): Failure {
  const start = Math.min(offset, Math.max(text.trimEnd().length - 1, 0));
  return new Failure('unreadable', message, { kind: 'text', file, start, end: start + 1 });
}

/** The documents inside a string field, such as an inline patch. Throws a `Failure`. */
export function parseEmbedded(host: Field, dialect: Dialect): Field[] {
  const text = host.string() ?? '';
  const originAt = (offset: number) => {
    const { start, end } = lineAt(text, Math.min(offset, text.trimEnd().length));
    return host.withinAt(text.slice(start, end), start);
  };
  return parseFields(
    text,
    dialect,
    (document) => ({ kind: 'embedded', host: host.origin, document, path: [] }),
    ({ message, offset }) => buildFailure(`this text is not YAML: ${message}`, originAt(offset)),
  );
}

function parseFields(
  text: string,
  dialect: Dialect,
  originOf: (document: number) => Origin,
  failure: (error: YamlError) => Failure,
): Field[] {
  try {
    return parseValues(text, dialect).map((value, document) => new Field(value, originOf(document)));
  } catch (error) {
    throw error instanceof YamlError ? failure(error) : error;
  }
}

/** `offset` is where `part` starts in the whole text. */
function load(part: string, dialect: Dialect, offset: number, counter: LoadOptions['listener']): unknown[] {
  let text = part;
  let result = loadOnce(text, dialect, MAX_DEPTH, counter);
  for (let retried = 0; result instanceof YAMLException && retried < MAX_RETRIED; retried += text.length) {
    const retry = mended(text, result.reason, result.mark?.position ?? 0);
    if (retry === undefined) break;
    text = retry;
    result = loadOnce(text, dialect, MAX_DEPTH, counter);
  }
  // js-yaml counts some levels twice, so a text that comes near the limit is parsed again and measured.
  if (result instanceof YAMLException && result.reason.includes('maxDepth')) {
    const deepAt = offset + result.mark.position;
    result = loadOnce(text, dialect, 2 * MAX_DEPTH, counter);
    if (Array.isArray(result)) measure(result, text, deepAt);
  }
  if (result instanceof YAMLException) throw errorOf(text, result, offset + part.length - text.length);
  if (text === part) return result;
  if (dialect === 'kustomize') result.forEach(mergeRepeats);
  return noteRepeats(result);
}

function loadOnce(
  text: string,
  dialect: Dialect,
  maxDepth: number,
  counter: LoadOptions['listener'],
): unknown[] | YAMLException {
  const own = counter ?? (text.endsWith('\n') ? undefined : lastLineKeeper(text));
  const merger = dialect === 'kubectl' && text.includes('<<') ? lateMerger() : undefined;
  const listener: LoadOptions['listener'] =
    !merger || !own
      ? (own ?? merger)
      : function (event, state) {
          own.call(this, event, state);
          merger.call(this, event, state);
        };
  const options: LoadOptions & { maxDepth: number; maxTotalMergeKeys: number } = {
    schema: schemas[dialect],
    maxDepth,
    maxTotalMergeKeys: MAX_NODES,
    ...(listener && { listener }),
  };
  // The first parse refuses repeated keys. That shows which texts have any, so only those are searched for them later.
  const strict = tryLoad(text, options);
  if (Array.isArray(strict) || strict.reason !== REPEATED_KEY || dialect === 'kustomize') return strict;
  const lenient = tryLoad(text, { ...options, json: true });
  return Array.isArray(lenient) ? noteRepeats(lenient) : lenient;
}

function tryLoad(text: string, options: LoadOptions): unknown[] | YAMLException {
  try {
    return loadAll(text, null, options);
  } catch (error) {
    if (error instanceof YAMLException) return error;
    throw error;
  }
}

function noteRepeats(documents: unknown[]): unknown[] {
  for (const document of documents) if (isMapping(document)) withRepeats.add(document);
  return documents;
}

function errorOf(text: string, { reason, mark }: YAMLException, shift: number): YamlError {
  const { message, offset } = explained(text, reason, mark?.position ?? 0);
  const limit = reason.includes('maxDepth') ? TOO_DEEP : reason.includes('maxTotal') ? TOO_MANY : undefined;
  return new YamlError(
    limit ?? message,
    offset + shift,
    limit ? 'limit' : isUncertain(reason) ? 'uncertain' : 'syntax',
  );
}

/** js-yaml ends its input with a line break, which Go does not add to a block scalar on the last line. */
function lastLineKeeper(text: string): NonNullable<LoadOptions['listener']> {
  const lastLine = text.slice(text.lastIndexOf('\n') + 1).trim();
  return (event, state) => {
    const isLast = event === 'close' && state.position >= text.length && typeof state.result === 'string';
    if (isLast && lastLine && state.result.trimEnd().endsWith(lastLine)) state.result = state.result.replace(/\n$/, '');
  };
}

function nodeCounter(): NonNullable<LoadOptions['listener']> {
  let events = 0;
  // Each node opens and closes, and so does its key, in some styles twice. `measure` has the exact count.
  return (_, state) => {
    if (++events > 6 * MAX_NODES) throw new YamlError(TOO_MANY, state.position, 'limit');
  };
}

/** Checks the limits with aliases expanded, in time that is linear in the text. */
function measure(documents: unknown[], text: string, blamed?: number): void {
  const firstAlias = () => blamed ?? Math.max(text.search(/(?<=[\s[,])\*[\w-]/), 0);
  const sizes = new Map<object, { nodes: number; depth: number } | 'open'>();
  const leaf = { nodes: 1, depth: 0 };

  function sizeOf(value: unknown, level: number): { nodes: number; depth: number } {
    if (typeof value !== 'object' || value === null) return leaf;
    const known = sizes.get(value);
    if (known === 'open')
      throw new YamlError(`an alias refers to the node that holds it, so ${TOO_DEEP}`, firstAlias());
    if (level + (known?.depth ?? 1) > MAX_DEPTH + 1) throw new YamlError(TOO_DEEP, firstAlias(), 'limit');
    if (known) return known;
    // This is what js-yaml makes of a mapping as a key, which is how `{{ x }}` reads. Go refuses it.
    if (Object.hasOwn(value, '[object Object]')) {
      const offset = Math.max(text.search(/\{\{(?<=(?:^|[:-])[ \t]*\{\{)/m), 0);
      throw new YamlError('`{{` starts a mapping here, not a template; quote the value', offset);
    }
    sizes.set(value, 'open');
    const size = { nodes: 1, depth: 1 };
    for (const child of Object.values(value)) {
      const { nodes, depth } = sizeOf(child, level + 1);
      size.nodes += nodes;
      size.depth = Math.max(size.depth, depth + 1);
    }
    if (size.nodes > MAX_NODES) throw new YamlError(TOO_MANY, firstAlias(), 'limit');
    sizes.set(value, size);
    return size;
  }

  sizeOf(documents, 0);
}

/** Follows a part of a value back to what fed it: the given values, the clock, chance and the cluster. */
import type { Span } from '../../../base/span.ts';
import type { Key, Path } from '../../../model/origin.ts';
import { pathAround, spanAt } from '../../../yaml/spans.ts';
import type { Entry, Output, Result, Traced } from '../run/traced.ts';
import { GoMap, Integer, Slice, type Value } from '../values.ts';
import { align, piecesIn } from './align.ts';

export type Input =
  /** `value` is what the template saw there, which may be nothing. */
  | { readonly is: 'value'; readonly path: Path; readonly value: Value | undefined }
  /** `layout` is that of the `date` which the result went through. */
  | { readonly is: 'mark'; readonly result: Result; readonly layout: string | undefined };

/** All of a value, unless a span of its text or a path into it is given. */
interface Part {
  readonly traced: Traced;
  readonly span?: Span | undefined;
  readonly path?: Path | undefined;
  readonly layout?: string | undefined;
  /** The order of a list plays no part in what is asked about. */
  readonly isUnordered?: boolean | undefined;
}

/** A template can make a graph with any number of ways through it. */
const MAX_PARTS = 100_000;

const CHOOSING = /^(?:and|or|default|coalesce|required)$/;
const PARSING = /^(?:from|mustFrom)(?:Yaml|Json)(?:Array)?$/;
const PRINTING = /^(?:to|mustTo)(?:Yaml|YamlPretty|Json|PrettyJson|RawJson)$/;
const UNORDERING = /^(?:sortAlpha|len|has|empty)$/;

/** In the order of the text. A value that only a condition reads feeds nothing. */
export function inputsOf(traced: Traced, span?: Span): Input[] {
  const inputs: Input[] = [];
  const seen = new Set<Traced>();
  const work: Part[] = [{ traced, span }];
  for (let count = 0, part = work.pop(); part && count < MAX_PARTS; count++, part = work.pop()) {
    const isWhole = !part.span && !part.path?.length;
    if (isWhole && seen.has(part.traced)) continue;
    if (isWhole) seen.add(part.traced);
    const input = inputAt(part);
    const { layout, isUnordered } = part;
    if (input) inputs.push(input);
    else for (const source of sourcesOf(part).toReversed()) work.push({ layout, isUnordered, ...source });
  }
  return inputs;
}

function inputAt({ traced, path = [], layout, isUnordered }: Part): Input | undefined {
  if (traced.is === 'result') {
    const isOrder = traced.name === 'keys' || traced.name === 'values';
    // In `printf "%s" now | date`, it is `date` that reads the clock, but the author meant `now` to.
    const isMeant =
      traced.mark !== 'clock' || !traced.args.flatMap((arg) => inputsOf(arg)).some(({ is }) => is === 'mark');
    const isMarked = traced.mark && isMeant && !(isOrder && isUnordered);
    return isMarked ? { is: 'mark', result: traced, layout: layoutOf(traced) ?? layout } : undefined;
  }
  if (traced.is === 'entry' && traced.written) return undefined;
  const [container, keys] = traced.is === 'entry' ? [traced.of.value, [traced.key, ...path]] : [traced.value, path];
  const given = givenPath(container, keys);
  const isMerged = traced.is === 'entry' && traced.of.is === 'result';
  return given && !isMerged ? { is: 'value', path: given, value: path.reduce(childOf, traced.value) } : undefined;
}

const childOf = (value: Value | undefined, key: Key): Value | undefined =>
  value instanceof GoMap
    ? value.entries.get(String(key))
    : value instanceof Slice
      ? value.items[Number(key)]
      : undefined;

/** The innermost map or list on the way that knows its place among the given values decides. */
function givenPath(start: Value | undefined, keys: Path): Path | undefined {
  let [value, found]: [Value | undefined, Path | undefined] = [start, undefined];
  for (let depth = 0; depth <= keys.length; value = childOf(value, keys[depth++] ?? '')) {
    if ((value instanceof GoMap || value instanceof Slice) && value.path) found = [...value.path, ...keys.slice(depth)];
  }
  return found;
}

function layoutOf({ name, args }: Result): string | undefined {
  if (name.startsWith('htmlDate')) return '2006-01-02';
  const layout = name === 'Format' ? args[1] : /^date(?:InZone|_in_zone)?$/.test(name) ? args[0] : undefined;
  return typeof layout?.value === 'string' ? layout.value : undefined;
}

function sourcesOf(part: Part): Part[] {
  const { traced } = part;
  if (traced.is === 'output') return ofOutput(traced, part.span ?? { start: 0, end: traced.value.length + 1 });
  if (traced.is === 'entry') return [ofEntry(traced, part)];
  if (traced.is !== 'result') return [];
  const [layout, isUnordered] = [layoutOf(traced), UNORDERING.test(traced.name)];
  return ofResult(traced, part).map((source) => ({
    ...source,
    ...(layout && { layout }),
    ...(isUnordered && { isUnordered }),
  }));
}

const ofEntry = ({ written, of, key }: Entry, { span, path = [] }: Part): Part =>
  written ? { traced: written, span, path } : { traced: of, path: [key, ...path] };

function ofOutput(output: Output, span: Span): Part[] {
  const { template } = output;
  return [...piecesIn(output, span)].flatMap(([{ printed, place }, { start, end }]): Part[] => {
    if (printed) return [{ traced: printed, span: typeof printed.value === 'string' ? { start, end } : undefined }];
    return template ? [{ traced: template, span: { start: place.start + start, end: place.start + end } }] : [];
  });
}

function ofResult(result: Result, { span, path = [] }: Part): Part[] {
  const { name, args, value } = result;
  const [first] = args;
  const chosen = chosenBy(result, path);
  if (chosen) return [{ ...chosen, span: chosen.traced.value === value ? span : undefined }];
  if (first && path.length && PARSING.test(name)) return [{ traced: first, span: spanAt(String(first.value), path) }];
  if (first && span && PRINTING.test(name)) return [{ traced: first, path: pathAround(String(value), span) }];
  const wanted = path.reduce(childOf, value);
  const holders = path.length ? args.filter((arg) => holds(arg.value, path, wanted)) : [];
  if (holders.length) return holders.map((traced) => ({ traced, path }));
  return args.flatMap((traced): Part[] => {
    const part = span && typeof traced.value === 'string' ? align(String(value), span, traced.value) : undefined;
    return part && part.start === part.end && traced.value !== ''
      ? []
      : [{ traced, span: traced.value ? part : undefined }];
  });
}

/** A copy of a map is no longer the same object, so any map counts. */
function holds(container: Value | undefined, path: Path, wanted: Value | undefined): boolean {
  const found = path.reduce(childOf, container);
  return container instanceof GoMap && (found === wanted || (found instanceof GoMap && wanted instanceof GoMap));
}

/** For a function that only hands on a part of one argument: that part. */
function chosenBy({ name, args, value }: Result, path: Path): Part | undefined {
  const partOf = (traced: Traced | undefined, keys: Path) => traced && { traced, path: keys };
  const keysOf = (keys: readonly Traced[]) =>
    keys.map(({ value: key }) => (key instanceof Integer ? Number(key.value) : String(key)));
  if (CHOOSING.test(name))
    return partOf(
      args.findLast((arg) => (arg.value ?? null) === (value ?? null)),
      path,
    );
  if (name === 'ternary') return partOf(args[args[2]?.value ? 0 : 1], path);
  if (name === 'index' || name === 'get') return partOf(args[0], [...keysOf(args.slice(1)), ...path]);
  if (name === 'dig') {
    const keys = keysOf(args.slice(0, -2));
    const isFound = keys.reduce(childOf, args.at(-1)?.value) !== undefined;
    return isFound ? partOf(args.at(-1), [...keys, ...path]) : partOf(args.at(-2), path);
  }
  if (!path.length) return undefined;
  if (name === 'list' || name === 'tuple') return partOf(args[Number(path[0])], path.slice(1));
  const at = name === 'dict' ? args.findLastIndex((key, index) => index % 2 === 0 && key.value === path[0]) : -1;
  return at < 0 ? undefined : partOf(args[at + 1], path.slice(1));
}

/** Goes between the paths and the offsets of one YAML document that a template has written. */
import { BoundedMap, getOrMake } from '../base/collections.ts';
import type { Span } from '../base/span.ts';
import type { Path } from '../model/origin.ts';
import { type LocatedNode, YamlText } from './locate.ts';
import { entriesOf, itemsOf, spanOf } from './nodes.ts';

/** The fields of one text are asked for one after another, and each may lead through a chain of `toYaml` and `fromYaml`. */
const recent = new BoundedMap<string, YamlText>(32);

const parsed = (text: string): YamlText => getOrMake(recent, text, () => new YamlText(text));

/** The text of the value at a path, or at its nearest ancestor. */
export const spanAt = (text: string, path: Path): Span | undefined => spanOf(parsed(text).find(0, path).value);

/** The path of the innermost value that holds a span. */
export function pathAround(text: string, { start, end }: Span): Path {
  const last = start + text.slice(start, end).trimEnd().length;
  const path: (string | number)[] = [];
  let node: unknown = parsed(text).document(0)?.contents;
  for (;;) {
    const children = [...itemsOf(node).entries(), ...entriesOf(node).map(({ name, value }) => [name, value] as const)];
    const child = children.find(([, value]) => {
      const span = spanOf(value);
      return span && span.start <= start && last <= span.end;
    });
    if (!child) return path;
    path.push(child[0]);
    node = child[1];
  }
}

/** Where an entry is written. */
export interface EntryStart {
  /** Its key, or its dash. */
  readonly start: number;
  /** The colon after its key, or its dash. A template nearly always spells that out, even where it prints the key. */
  readonly sign: number;
}

/** Where the entry at a path is written, if it exists. The first key of a mapping stands for a document or a list item. */
export function entryAt(text: string, path: Path): EntryStart | undefined {
  const located: LocatedNode = parsed(text).find(0, path);
  if (located.missing.length) return undefined;
  const key = spanOf(located.key ?? entriesOf(located.value)[0]?.key);
  if (key) return { start: key.start, sign: text.indexOf(':', key.end) };
  const start = spanOf(located.value)?.start;
  if (start === undefined) return undefined;
  const before = text.slice(0, start).trimEnd();
  return { start, sign: before.endsWith('-') ? before.length - 1 : start };
}

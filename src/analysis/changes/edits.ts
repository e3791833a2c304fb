/** What was edited in a file between two revisions, as small as it can be told. */
import { cachePer } from '../../base/collections.ts';
import { isYamlFile } from '../../base/path.ts';
import { Field, isMapping } from '../../model/field.ts';
import { type Origin, originId } from '../../model/origin.ts';
import type { World } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { pairBy } from './pairs.ts';

/** A value or a line that was added, changed or removed. */
export interface FileEdit {
  /** Of the base. */
  readonly before?: Field | undefined;
  readonly after?: Field | undefined;
  /** In the work tree. For a removal, the key that held it. */
  readonly at: Origin;
}

const editsByFile = cachePer<World, string, readonly FileEdit[]>();

/** None for a file that the work tree lacks. */
export function editsIn(world: World, file: string): readonly FileEdit[] {
  return editsByFile(world, file, () => {
    const [oldText = '', newText] = [world.base?.repository.textOf(file), world.repository.textOf(file)];
    if (newText === undefined || newText === oldText) return [];
    const isData = (isYamlFile(file) || /\.json$|(^|\/)Kustomization$/.test(file)) && !/(^|\/)templates\//.test(file);
    const [olds, news] = isData
      ? [oldText ? world.base?.repository.documentsOf(file) : [], world.repository.documentsOf(file)]
      : [];
    if (olds && news) return itemEdits(olds, news, undefined);
    const line = (text: string, start: number) =>
      new Field(text, { kind: 'text', file, start, end: start + text.length });
    return lineEdits(linesOf(oldText, line), linesOf(newText, line), undefined);
  });
}

function valueEdits(before: Field, after: Field): FileEdit[] {
  if (before.value === after.value) return [];
  if (isMapping(before.value) && isMapping(after.value)) {
    const removed = before.entries().filter(([key]) => after.at(key).value === undefined);
    return [
      ...after.entries().flatMap(([key, child]) => valueEdits(before.at(key), child)),
      ...removed.map(([, child]) => ({ before: child, at: after.keyOrigin })),
    ];
  }
  if (Array.isArray(before.value) && Array.isArray(after.value))
    return itemEdits(before.items(), after.items(), after.keyOrigin);
  const [oldText, newText] = [before.string(), after.string()];
  if (oldText?.includes('\n') && newText?.includes('\n')) {
    const lines = (field: Field, text: string) => linesOf(text, (line) => causedBy(field.within(line), line));
    return lineEdits(lines(before, oldText), lines(after, newText), after.keyOrigin);
  }
  return [{ before: before.value === undefined ? undefined : before, after, at: after.origin }];
}

/** Items are one if they are equal, else if they have one name, one kind, or one place. */
const ITEM_KEYS = [
  (item: Field) => JSON.stringify(item.value),
  (item: Field) =>
    [['kind'], ['metadata', 'name'], ['name'], ['path']].map((path) => item.at(...path).text() ?? '').join('') ||
    undefined,
  (item: Field) => item.at('kind').text(),
  ({ origin }: Field) => originId(origin),
];

/** For the items of a list, or the documents of a file, which have no `holder`. */
function itemEdits(before: readonly Field[], after: readonly Field[], holder: Origin | undefined): FileEdit[] {
  const pairs = pairBy({ before, after }, ITEM_KEYS);
  const predecessors = new Map(pairs.map((pair) => [pair.after, pair.before]));
  const kept = new Set(predecessors.values());
  return [
    ...after.flatMap((item) => {
      const old = predecessors.get(item);
      return old ? valueEdits(old, item) : [{ after: item, at: item.origin }];
    }),
    ...before.flatMap((item) => (holder && !kept.has(item) ? [{ before: item, at: holder }] : [])),
  ];
}

interface Line {
  /** Without its indentation. */
  readonly field: Field;
  readonly indentation: number;
}

const linesOf = (text: string, fieldOf: (line: string, start: number) => Field): Line[] =>
  [...text.matchAll(/^([ \t]*)(\S.*)/gm)].map(({ 1: spaces = '', 2: line = '', index }) => ({
    field: fieldOf(line.trimEnd(), index + spaces.length),
    indentation: spaces.length,
  }));

/** Lines that only moved are no edits. A removed line is shown at the line that encloses it, or else at `holder`. */
function lineEdits(before: readonly Line[], after: readonly Line[], holder: Origin | undefined): FileEdit[] {
  const textOf = (line: Line | undefined) => line && `${line.indentation} ${line.field.value}`;
  const shared = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shared && textOf(before[head]) === textOf(after[head])) head++;
  while (head + tail < shared && textOf(before.at(-tail - 1)) === textOf(after.at(-tail - 1))) tail++;
  const middle = (lines: readonly Line[]) => lines.slice(head, lines.length - tail);
  const successors = new Map(before.slice(0, head).map((line, index) => [line, after[index]]));
  for (const pair of pairBy({ before: middle(before), after: middle(after) }, [textOf]))
    successors.set(pair.before, pair.after);
  const kept = new Set(successors.values());
  const added = middle(after).filter((line) => !kept.has(line));
  const edits: FileEdit[] = added.map(({ field }) => ({ after: field, at: field.origin }));
  const enclosing: Line[] = [];
  for (const line of before.slice(0, before.length - tail)) {
    const successor = successors.get(line);
    if (successor?.field.string()?.startsWith('{{')) continue;
    while ((enclosing.at(-1)?.indentation ?? -1) >= line.indentation) enclosing.pop();
    const at = enclosing.at(-1)?.field.origin ?? holder ?? (added[0] ?? after[head] ?? after.at(-1))?.field.origin;
    if (successor) enclosing.push(successor);
    else if (at) edits.push({ before: line.field, at });
  }
  return edits;
}

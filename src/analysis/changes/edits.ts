/** What was edited in a file between two revisions, down to single values and lines. */
import { cachePer } from '../../base/collections.ts';
import { isYamlFile } from '../../base/path.ts';
import { areLists, type Comparison, childrenByKey, differences, type FieldPair } from '../../model/differences.ts';
import { Field } from '../../model/field.ts';
import { type Origin, originId } from '../../model/origin.ts';
import type { World } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { pairBy } from './pairs.ts';

/** A value or a line that was added, changed or removed. */
export interface FileEdit {
  /** In the base revision. */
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
    if (olds && news) return documentEdits(olds, news);
    const line = (text: string, start: number) =>
      new Field(text, { kind: 'text', file, start, end: start + text.length });
    return lineEdits(linesOf(oldText, line), linesOf(newText, line), undefined);
  });
}

/** The documents of a file at the base that have no version in the work tree. */
export function removedDocumentsOf({ repository, base }: World, file: string): Field[] {
  const [olds, news] = [base?.repository.documentsOf(file), repository.documentsOf(file)];
  if (!olds || !news) return [];
  const kept = new Set(predecessorsOf(olds, news).values());
  return olds.filter((document) => !kept.has(document));
}

/** A document that was removed is no edit, since nothing in the work tree could show it. */
function documentEdits(before: readonly Field[], after: readonly Field[]): FileEdit[] {
  const predecessors = predecessorsOf(before, after);
  return after.flatMap((document) => {
    const pair = { path: [], before: predecessors.get(document) ?? causedBy(document, undefined), after: document };
    return differences(pair, AS_EDITED).flatMap((difference) => editsOf(difference, document));
  });
}

function editsOf({ path, before, after }: FieldPair, document: Field): FileEdit[] {
  if (after.value === undefined) return [{ before, at: document.at(...path.slice(0, -1)).keyOrigin }];
  const [oldText, newText] = [before.string(), after.string()];
  if (oldText?.includes('\n') && newText?.includes('\n')) {
    const lines = (field: Field, text: string) => linesOf(text, (line) => causedBy(field.within(line), line));
    return lineEdits(lines(before, oldText), lines(after, newText), after.keyOrigin);
  }
  return [{ before: before.value === undefined ? undefined : before, after, at: after.origin }];
}

const AS_EDITED: Comparison = { childrenOf: (pair) => (areLists(pair) ? pairItems(pair) : childrenByKey(pair)) };

/** Each item with its earlier version, wherever that stood in the list, and then the items that were removed. */
function pairItems({ path, before, after }: FieldPair): FieldPair[] {
  const [oldItems, newItems] = [before.items(), after.items()];
  const predecessors = predecessorsOf(oldItems, newItems);
  const kept = new Set(predecessors.values());
  const absent = causedBy(after, undefined);
  return [
    ...newItems.map((item, index) => ({
      path: [...path, index],
      before: predecessors.get(item) ?? absent,
      after: item,
    })),
    ...oldItems.flatMap((item, index) =>
      kept.has(item) ? [] : { path: [...path, index], before: item, after: absent },
    ),
  ];
}

/** Two items are versions of each other if they are equal, or else have the same name, kind or place, in that order. */
const ITEM_KEYS = [
  (item: Field) => JSON.stringify(item.value),
  (item: Field) =>
    [['kind'], ['metadata', 'name'], ['name'], ['path']].map((path) => item.at(...path).text() ?? '').join('') ||
    undefined,
  (item: Field) => item.at('kind').text(),
  ({ origin }: Field) => originId(origin),
];

const predecessorsOf = (before: readonly Field[], after: readonly Field[]): Map<Field, Field> =>
  new Map(pairBy({ before, after }, ITEM_KEYS).map((pair) => [pair.after, pair.before]));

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

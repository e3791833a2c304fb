/** The structure of a template as its indentation shows it, without running it. */
import { groupBy, memoize } from '../../../base/collections.ts';
import type { Key } from '../../../model/origin.ts';
import type { ChartFile } from '../chart/file.ts';
import { type Action, definedBy } from './actions.ts';
import { type Mark, marksIn } from './marks.ts';

export interface Entry {
  readonly mark: Mark;
  readonly below: readonly Mark[];
}

export const isInDefine = (mark: Mark): boolean => mark.blocks.some(definedBy);

export const valueText = ({ file, valueStart, end }: Mark): string => file.text.slice(valueStart, end);

/** The marks of each document that a template writes itself. */
export const outlineOf = memoize((file: ChartFile): readonly (readonly Mark[])[] => {
  const separators = [...file.text.matchAll(/^---/gm)].map(({ index }) => index);
  const marks = marksIn(file).filter((mark) => !isInDefine(mark));
  return [...groupBy(marks, ({ start }) => separators.findLastIndex((offset) => offset < start)).values()];
});

/** The outermost of `marks` that have this key or index. A key may stand in several branches. */
export function entriesAt(marks: readonly Mark[], key: Key): Entry[] {
  const isIndex = typeof key === 'number';
  const level = marks.filter((mark) => mark.column === marks[0]?.column && (!isIndex || mark.startsItem));
  return level.flatMap((mark, index) => {
    if ((isIndex ? index : mark.key) !== key) return [];
    const next = level[index + 1];
    return [{ mark, below: marks.slice(marks.indexOf(mark) + Number(!isIndex), next && marks.indexOf(next)) }];
  });
}

/** The actions that write a mark's value: on its line, or up to the next mark that is no deeper. */
export function actionsUnder(mark: Mark): Action[] {
  const { file } = mark;
  const isInline = !/^(?:$|[|>]|\{\{-?\s*(?:if|with|range)\b)/.test(valueText(mark));
  const next = marksIn(file).find(({ start, column }) => start > mark.start && column <= mark.column);
  const end = isInline ? mark.end : (next?.start ?? file.text.length);
  return file.actions.filter(({ start }) => start >= mark.start && start < end);
}

/** Finds the YAML keys and list items in a template's text. A rendered field is traced back to one of these marks. */

import { memoize } from '../../../base/collections.ts';
import { type Span, splice } from '../../../base/span.ts';
import type { ChartFile } from '../chart/file.ts';
import { type Action, enclosing, mentions, prints } from './actions.ts';

/** A key, or a scalar in a list. The span runs to the end of its line. */
export interface Mark extends Span {
  readonly file: ChartFile;
  /** Absent for an item, and for a key that an action writes. */
  readonly key: string | undefined;
  readonly column: number;
  /** A dash stands before it. */
  readonly startsItem: boolean;
  /** The blocks that it stands in, innermost first. */
  readonly blocks: readonly Action[];
  /** Where the key's value, or the item, starts. It is `end` if that is on other lines. */
  readonly valueStart: number;
}

/** In masked text, these stand for each character of an action that writes nothing, a scalar, or whole lines. */
const [SILENT, SCALAR, LINES] = ['\uE000', '\uE001', '\uE002'];
const LEAD = /^[ \t\uE000]*(?:-[ \t][ \t\uE000]*)*/;
const KEY = /^(?:"[^"]*"|'[^']*'|[^\s"'#&*!|>%@`[\]{},?\uE002][^#"'\uE002]*?):(?=[ \t\r\uE000\uE002]|$)/;
const MAX_KEY_LENGTH = 400;

function masked({ text, actions }: ChartFile): string {
  const filler = (action: Action) => {
    if (!prints(action)) return SILENT;
    return mentions(action, 'nindent', 'indent', 'toYaml') ? LINES : SCALAR;
  };
  return splice(
    text,
    actions.map((action) => ({ ...action, text: filler(action).repeat(action.end - action.start) })),
  );
}

export const marksIn = memoize((file: ChartFile): readonly Mark[] => {
  const marks: Mark[] = [];
  let [offset, inJson, next] = [0, false, 0];
  const blocksAt = (start: number) => {
    while ((file.actions[next]?.end ?? Number.POSITIVE_INFINITY) <= start) next++;
    const following = file.actions[next];
    return following ? enclosing(following) : [];
  };
  for (const line of masked(file).split('\n')) {
    const mark = inJson && /^\s*"/.test(line) ? undefined : markOn(file, line, offset, blocksAt);
    if (mark) marks.push(mark);
    const last = line.replaceAll(SILENT, '').trimEnd().at(-1);
    if (last) inJson = '{[,'.includes(last);
    offset += line.length + 1;
  }
  return marks;
});

function markOn(
  file: ChartFile,
  line: string,
  offset: number,
  blocksAt: (start: number) => Mark['blocks'],
): Mark | undefined {
  const lead = LEAD.exec(line)?.[0] ?? '';
  const rest = line.slice(lead.length).trimEnd();
  const [start, end] = [offset + lead.length, offset + lead.length + rest.length];
  const key = KEY.exec(rest.slice(0, MAX_KEY_LENGTH))?.[0].slice(0, -1);
  const written = file.text.slice(start, end);
  // An action that trims the space before it would join the anchor to the key.
  if (written.startsWith('{{-')) return undefined;
  const [column, startsItem] = [lead.replaceAll(SILENT, '').length, lead.includes('-')];
  const mark = (name: string | undefined, valueStart: number): Mark => ({
    file,
    start,
    end,
    column,
    startsItem,
    key: name,
    valueStart,
    blocks: blocksAt(start),
  });
  if (key === undefined) {
    const isItem =
      startsItem && /^[^#&*!\uE002-]|^-\S/.test(rest) && !/^\{\{\s*(?:include|template|tpl)\b/.test(written);
    return isItem ? mark(undefined, start) : undefined;
  }
  const valueStart = end - rest.slice(key.length + 1).trimStart().length;
  return mark(key.includes(SCALAR) ? undefined : key.trim().replace(/^["']|["']$/g, ''), valueStart);
}

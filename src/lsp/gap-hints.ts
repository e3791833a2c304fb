import type { InlayHint } from 'vscode-languageserver';
import { groupBy } from '../base/collections.ts';
import type { View } from '../editor/assistant.ts';
import { reportGaps } from '../engine/gaps.ts';
import { offsetAt } from '../yaml/lines.ts';
import { wordsOfGap } from './diagnostics.ts';
import type { Places } from './places.ts';

const LABELS = {
  needed: 'not checked: needs --fetch',
  failed: 'not checked: download failed',
  other: 'not checked in full',
};

/** A line without a finding seems sound, so one behind which something could not be seen says so at its end. */
export async function gapHints(view: View, file: string, places: Places): Promise<InlayHint[]> {
  const { project } = view;
  // As if the file were the one PATH, so that the lines of other gaps are not looked for.
  const narrowed = { ...project, isNarrowed: true, isWanted: (each: string) => each === file };
  const gaps = await reportGaps(narrowed, view, { base: undefined, withLines: true });
  const text = view.repository.textOf(file) ?? '';
  const endOf = (line: number) => offsetAt(text, { line, column: text.length + 1 });
  const own = gaps.filter((gap) => gap.file === project.shownPath(file));
  return [...groupBy(own, ({ line = 1 }) => line)].map(([line, group]) => ({
    position: places.ofSpan({ file, start: 0, end: endOf(line) }).range.end,
    label: LABELS[group[0].download ?? 'other'],
    tooltip: group.map(wordsOfGap).join('\n\n'),
    paddingLeft: true,
  }));
}

/**
 * A marked render puts a numbered YAML anchor before each mark of the templates. The anchor passes through `include`,
 * `range` and `nindent`, and Helm prints it unchanged, so the output shows which line wrote each key.
 */

import { memoize } from '../../../base/collections.ts';
import type { Token } from '../../gotemplate-old/lexer.ts';
import type { ChartFile } from '../chart/file.ts';
import { type Chart, templatesOf } from '../chart/load.ts';
import { definedBy } from '../templates/actions.ts';
import { type Mark, marksIn } from '../templates/marks.ts';

const ANCHOR = /^m0x(\d+)x(\d+)$/;
const LARGE_TEMPLATE = 20_000;

/** CRDs are most of a chart's text, and are plain enough for their keys to be followed by their indentation. */
function isLargeCrd({ text, actions }: ChartFile): boolean {
  const kinds = (text.length > LARGE_TEMPLATE && text.match(/^kind:.*/gm)) || [];
  return kinds.length === 1 && kinds.join().includes('CustomResourceDefinition') && !actions.some(definedBy);
}

/** What puts the anchors into each template of a chart. */
export const anchorEdits = memoize((chart: Chart): ReadonlyMap<ChartFile, readonly Token[]> => {
  const edits = templatesOf(chart).map((file, number) => {
    const marks = isLargeCrd(file) ? [] : marksIn(file);
    const anchors = marks.map(({ start }, index) => ({ start, end: start, text: `&m0x${number}x${index} ` }));
    return [file, anchors] as const;
  });
  return new Map(edits);
});

export function markFor(chart: Chart, anchor: string | undefined): Mark | undefined {
  const [, number, index] = ANCHOR.exec(anchor ?? '') ?? [];
  const file = templatesOf(chart)[Number(number)];
  return file && marksIn(file)[Number(index)];
}

/** The mark of the last anchor in some marked output. */
export const lastMarkIn = (chart: Chart, text: string): Mark | undefined =>
  markFor(chart, text.match(/(?<=&)m0x\d+x\d+/g)?.at(-1));

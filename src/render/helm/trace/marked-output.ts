/**
 * Finds the template keys along the path of a rendered field, from the anchors in a marked render. Anchors can change
 * what a template prints, so no values are taken from that render.
 */

import { groupBy, memoize, memoizeAsync } from '../../../base/collections.ts';
import type { Path } from '../../../model/origin.ts';
import { anchorFinder } from '../../../yaml/anchors.ts';
import type { ChartFile } from '../chart/file.ts';
import type { Member } from '../chart/members.ts';
import { kindOf } from '../run/documents.ts';
import { runHelm } from '../run/helm.ts';
import { markFor } from '../run/mark-anchors.ts';
import type { Printed } from '../run/output.ts';
import type { Rendering } from '../run/rendering.ts';
import type { Mark } from '../templates/marks.ts';
import { entriesAt, outlineOf, valueText } from '../templates/outline.ts';

interface MarkOnPath {
  readonly mark: Mark;
  /** How many keys of the path it accounts for. */
  readonly depth: number;
}

export interface FieldSource {
  /** The template that wrote the document. */
  readonly file: ChartFile;
  readonly member: Member;
  /** Outermost first. */
  readonly marks: readonly MarkOnPath[];
}

export async function sourceOf(rendering: Rendering, document: number, path: Path): Promise<FieldSource | undefined> {
  const { release } = rendering.setup;
  const { documents } = rendering.output;
  const own = documents[document];
  const found = own && release.find(own.source);
  if (!found) return undefined;
  if (found.file.isPacked && !found.file.actions.length) return { ...found, marks: [] };
  const siblings = documents.filter(({ source }) => source === own.source);
  const marked = (await markedBySource(rendering)).get(own.source);
  const counterpart = marked?.length === siblings.length ? marked[siblings.indexOf(own)] : undefined;
  const marks = counterpart ? follow(rendering, counterpart, path) : [];
  const ordinal = siblings.filter((other) => kindOf(other) === kindOf(own)).indexOf(own);
  return { ...found, marks: marks.length ? marks : guess(found.file, String(kindOf(own)), ordinal, path) };
}

const markedBySource = memoizeAsync(async ({ setup, variant }: Rendering) => {
  const { printed } = await runHelm(setup, { ...variant, marked: true });
  return groupBy(printed, ({ source }) => source);
});

const anchorsIn = memoize(({ text }: Printed) => anchorFinder(text));

function follow({ setup }: Rendering, document: Printed, path: Path): MarkOnPath[] {
  return anchorsIn(document)(path).flatMap(({ anchor, depth }) => {
    const mark = markFor(setup.release.chart, anchor);
    return mark ? [{ mark, depth }] : [];
  });
}

/** Where the anchors broke the render or took it down another branch, follows the keys by their indentation alone. */
function guess(file: ChartFile, kind: string, ordinal: number, path: Path): MarkOnPath[] {
  const all = outlineOf(file);
  const ofKind = all.filter((marks) => entriesAt(marks, 'kind').some(({ mark }) => valueText(mark).includes(kind)));
  let candidates = ofKind[ordinal] ?? ofKind.at(-1) ?? all[0] ?? [];
  const marks: MarkOnPath[] = [];
  for (const [index, key] of (path.length ? path : ['apiVersion']).entries()) {
    const [entry] = entriesAt(candidates, key);
    if (!entry) break;
    marks.push({ mark: entry.mark, depth: Math.min(index + 1, path.length) });
    candidates = entry.below;
  }
  return marks;
}

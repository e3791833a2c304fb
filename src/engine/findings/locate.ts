/** Finds the text that a report points at. */

import { originOf } from '../../model/field.ts';
import { fileOf, type Labelled, type Origin, startOf } from '../../model/origin.ts';
import type { Location } from '../../model/result.ts';
import { lineAround, positionAt } from '../../yaml/lines.ts';
import type { JudgedReport } from '../judge.ts';
import type { Place } from '../locator.ts';
import type { Context } from './context.ts';

/** A report whose `at` and `related` have been found in their files. */
export interface LocatedReport extends JudgedReport {
  readonly place: Place;
  readonly relatedPlaces: readonly Labelled<Place>[];
}

export async function locate({ locator, recordError }: Context, report: JudgedReport): Promise<LocatedReport> {
  const find = (at: Origin) =>
    locator.place(at).catch((error) => {
      recordError(error, report, 'find the line');
      return locator.place(startOf(fileOf(at)));
    });
  const place = await find(originOf(report.at));
  const related = (report.related ?? []).flatMap(({ at, label }) => (at ? [{ at: originOf(at), label }] : []));
  const findLabelled = async ({ at, label }: Labelled) => ({ at: await find(at), label });
  return { ...report, place, relatedPlaces: await Promise.all([...related, ...place.related].map(findLabelled)) };
}

/** The line and columns of a place, cut off at the end of its first line. */
export function locationOf({ locator, project }: Context, { file, start, end }: Place): Location {
  const text = locator.text(file);
  const line = lineAround(text, start);
  const { line: number, column } = positionAt(text, start);
  // An empty span stands for its whole line.
  const length = (end > start ? Math.min(end, line.end) : line.end) - start;
  return { file: project.shownPath(file), line: number, column, endColumn: column + Math.max(length, 1) };
}

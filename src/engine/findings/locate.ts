/** Finds the text that a report points at. */

import { isDownloadedPath } from '../../base/path.ts';
import { originOf } from '../../model/field.ts';
import { fileOf, type Labelled, type Origin, startOf } from '../../model/origin.ts';
import type { Location } from '../../model/result.ts';
import type { World } from '../../model/world.ts';
import { lineAround, positionAt } from '../../yaml/lines.ts';
import type { JudgedReport } from '../judge.ts';
import type { Place } from '../locator.ts';
import type { Context } from './context.ts';
import { ownLineOf } from './downloaded.ts';

/** A report whose `at` and `related` have been found in their files. */
export interface LocatedReport extends JudgedReport {
  readonly place: Place;
  /** The same, unless that lies in a download. */
  readonly shownPlace: Place;
  readonly relatedPlaces: readonly Labelled<Place>[];
  /** Where its cause is, if it names a line that the user can edit. */
  readonly causePlace: Place | undefined;
  /** The edited version, if a chart bump causes it. */
  readonly bumpPlace: Place | undefined;
}

export async function locate(context: Context, world: World, report: JudgedReport): Promise<LocatedReport> {
  const { locator, recordError } = context;
  const find = (at: Origin) =>
    locator.place(at).catch((error) => {
      recordError(error, report, 'find the line');
      return locator.place(startOf(fileOf(at)));
    });
  const place = await find(originOf(report.at));
  const related = (report.related ?? []).flatMap(({ at, label }) => (at ? [{ at: originOf(at), label }] : []));
  const findLabelled = async ({ at, label }: Labelled) => ({ at: await find(at), label });
  const all = await Promise.all([...related, ...place.related].map(findLabelled));
  const relatedPlaces = all.filter(({ at }) => !isDownloadedPath(at.file));
  const ofCause = report.cause?.at && (await find(originOf(report.cause.at)));
  const causePlace = ofCause && !isDownloadedPath(ofCause.file) ? ofCause : undefined;
  const bumpPlace = report.bump && (await find(report.bump.at));
  if (!isDownloadedPath(place.file))
    return { ...report, place, shownPlace: place, relatedPlaces, causePlace, bumpPlace };
  const value = place.related.find(({ at }) => !isDownloadedPath(fileOf(at)));
  const shownPlace = await find(value?.at ?? ownLineOf(world, startOf(place.file), report.unit));
  return { ...report, place, shownPlace, relatedPlaces, causePlace, bumpPlace };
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

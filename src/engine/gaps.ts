import { changeGaps } from '../analysis/changes/pairs.ts';
import { compareText, groupBy } from '../base/collections.ts';
import { fileOf, originId, startOf } from '../model/origin.ts';
import type { Gap } from '../model/rendered.ts';
import type { ReportedGap } from '../model/result.ts';
import { showUnknowns } from '../model/unknown.ts';
import type { Unit } from '../model/world.ts';
import { positionAt } from '../yaml/lines.ts';
import type { Project } from './project.ts';
import { valueMaskOf } from './secrets/values.ts';
import type { Revision } from './session.ts';

/** Whether a unit reads, or is declared in, a file under a PATH of the command line. */
export const isWantedUnit = ({ isNarrowed, isWanted, checkout }: Project, unit: Unit): boolean =>
  !isNarrowed ||
  [fileOf(unit.declaredAt), ...unit.inputs].some((file) => isWanted(file) || isWanted(checkout.tree.realPath(file)));

/** The gaps of a unit that the run reports. */
export const gapsOf = (project: Project, unit: Unit): Gap[] =>
  [...unit.gaps, ...branchGaps(unit)].filter(
    ({ at }) => !project.isExcluded(fileOf(at)) && (project.isWanted(fileOf(at)) || isWantedUnit(project, unit)),
  );

/** Lists what the run could not see. A gap that many units share is listed once. */
export async function reportGaps(project: Project, { world, repository }: Revision, withLines: boolean) {
  const loose = [
    ...world.gaps,
    ...encodingGaps({ world, repository }),
    ...(world.base ? changeGaps(world) : []),
  ].filter(({ at }) => project.isWanted(fileOf(at)) && !project.isExcluded(fileOf(at)));
  const all: { gap: Gap; unit?: Unit }[] = [
    ...[...project.gaps.filter(({ at }) => !project.isExcluded(fileOf(at))), ...loose].map((gap) => ({ gap })),
    ...world.units().flatMap((unit) => gapsOf(project, unit).map((gap) => ({ gap, unit }))),
  ];
  const idOf = ({ at, reason }: Gap) => `${at.kind === 'template' ? fileOf(at) : originId(at)}\0${reason}`;
  const gaps = [...groupBy(all, ({ gap }) => idOf(gap)).values()];
  const tools = withLines && gaps.length ? await import('./locator.ts') : undefined;
  const locator = tools && new tools.Locator(repository);

  const printable = (text: string) => valueMaskOf(world)(showUnknowns(project.shownText(text)));

  const reported = await Promise.all(
    gaps.map(async (alike): Promise<ReportedGap> => {
      const { reason, remedy, at, download } = alike[0].gap;
      const place = await locator?.place(at);
      return {
        reason: printable(reason),
        remedy: printable(remedy),
        file: project.shownPath(place?.file ?? repository.tree.realPath(fileOf(at))),
        line: place && positionAt(repository.textOf(place.file) ?? '', place.start).line,
        download,
        units: new Set(alike.flatMap(({ unit }) => unit ?? [])).size,
      };
    }),
  );
  return reported.sort(
    (a, b) => compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0) || compareText(a.reason, b.reason),
  );
}

/** A chart's branches are searched only when a rule asks, which is after its unit is made. */
const branchGaps = ({ charts }: Unit): Gap[] =>
  charts.flatMap(({ name, branches }) => {
    const reason = `not all branches of chart ${name} are tried, as the search met its limit of work`;
    const remedy = 'give the values that matter in ci/*-values.yaml files';
    return branches?.stoppedAt ? { reason, remedy, at: branches.stoppedAt } : [];
  });

/** How `apiVersion` reads in a UTF-16 file that has no byte-order mark. */
const UNMARKED_UTF16 = [...'apiVersion'].join('\0');

/** No deployer reads such a manifest. Unless a build fails on it, nothing else would say that it was passed over. */
function encodingGaps({ world, repository }: Revision): Gap[] {
  const isReported = (file: string) =>
    world.units().some((unit) => unit.failures.some(({ at }) => fileOf(at) === file));
  return repository
    .mentioning(UNMARKED_UTF16)
    .filter((file) => !isReported(file))
    .map((file) => ({
      reason: 'this manifest is UTF-16 without a byte-order mark, so it is not read',
      remedy: 'save it as UTF-8',
      at: startOf(file),
    }));
}

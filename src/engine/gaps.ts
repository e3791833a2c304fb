import { changeGaps } from '../analysis/changes/pairs.ts';
import { hiddenChanges, predecessorsOf } from '../analysis/changes/unseen.ts';
import { compareText, groupBy } from '../base/collections.ts';
import { fileOf, originId, startOf } from '../model/origin.ts';
import type { Gap } from '../model/rendered.ts';
import type { ReportedGap, UnseenChange } from '../model/result.ts';
import { showUnknowns } from '../model/unknown.ts';
import type { Unit, World } from '../model/world.ts';
import { positionAt } from '../yaml/lines.ts';
import { ownLineOf } from './findings/downloaded.ts';
import type { Project } from './project.ts';
import { valueMaskOf } from './secrets/values.ts';
import type { Revision } from './session.ts';

/** Whether a unit reads, or is declared in, a file under a PATH of the command line. */
export const isWantedUnit = ({ isNarrowed, isWanted, checkout }: Project, unit: Unit): boolean =>
  !isNarrowed ||
  [declaringFileOf(unit), ...unit.inputs].some((file) => isWanted(file) || isWanted(checkout.tree.realPath(file)));

const declaringFileOf = (unit: Unit): string => fileOf(ownLineOf(unit.cluster.world, unit.declaredAt, unit.parent));

/** The gaps of a unit that the run reports. */
export const gapsOf = (project: Project, unit: Unit): Gap[] =>
  reportedAmong(project, unit, [...unit.gaps, ...branchGaps(unit)]);

const reportedAmong = (project: Project, unit: Unit, gaps: readonly Gap[]): Gap[] =>
  gaps.filter(
    ({ at }) => !project.isExcluded(fileOf(at)) && (project.isWanted(fileOf(at)) || isWantedUnit(project, unit)),
  );

/** A gap, with the unit that has it. */
interface Sighting {
  readonly gap: Gap;
  readonly unit?: Unit;
}

/** Lists what the run could not see. A gap that many units share is listed once. */
export async function reportGaps(
  project: Project,
  revision: Revision,
  { base, withLines }: { base: Revision | undefined; withLines: boolean },
) {
  const { world, repository } = revision;
  const wanted = [...looseGaps(revision), ...(base ? changeGaps(world) : [])].filter(({ at }) =>
    project.isWanted(fileOf(ownLineOf(world, at))),
  );
  const all: Sighting[] = [
    ...[...project.gaps, ...wanted].filter(({ at }) => !project.isExcluded(fileOf(at))).map((gap) => ({ gap })),
    ...world.units().flatMap((unit) => gapsOf(project, unit).map((gap) => ({ gap, unit }))),
  ];
  const isNew = base && noveltyTest(world, [...project.gaps, ...looseGaps(base)]);
  const idOf = ({ at, reason }: Gap) => `${at.kind === 'template' ? fileOf(at) : originId(at)}\0${reason}`;
  const gaps = [...groupBy(all, ({ gap }) => idOf(gap)).values()];
  const tools = withLines && gaps.length ? await import('./locator.ts') : undefined;
  const locator = tools && new tools.Locator(repository);

  const printable = printerOf(project, world);

  const reported = await Promise.all(
    gaps.map(async (alike): Promise<ReportedGap> => {
      const [{ gap, unit }] = alike;
      const { reason, remedy, download } = gap;
      const at = ownLineOf(world, gap.at, unit);
      const place = await locator?.place(at);
      return {
        reason: printable(reason),
        remedy: printable(remedy),
        file: project.shownPath(place?.file ?? repository.tree.realPath(fileOf(at))),
        line: place && positionAt(repository.textOf(place.file) ?? '', place.start).line,
        download,
        units: new Set(alike.flatMap(({ unit }) => unit ?? [])).size,
        new: isNew && alike.some(isNew),
      };
    }),
  );
  return reported.sort(
    (a, b) => compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0) || compareText(a.reason, b.reason),
  );
}

/** Gaps are matched by their reason and their unit or file, so that a moved line is no new gap. */
function noveltyTest(world: World, oldLooseGaps: readonly Gap[]): (sighting: Sighting) => boolean {
  const keyOf = ({ at, reason }: Gap) => `${fileOf(at)}\0${reason}`;
  const old = new Set(oldLooseGaps.map(keyOf));
  const hidingChange = new Map(hiddenChanges(world).map(({ unit, gaps }) => [unit, gaps]));
  return ({ gap, unit }) => {
    if (!unit) return !old.has(keyOf(gap));
    const before = predecessorsOf(world).get(unit);
    if (!before || hidingChange.get(unit)?.includes(gap)) return true;
    // The base's branches are not always searched, so the work tree's stand in for them.
    return ![...before.gaps, ...branchGaps(unit)].some(({ reason }) => reason === gap.reason);
  };
}

export function reportUnseenChanges(project: Project, { world }: Revision): UnseenChange[] {
  return hiddenChanges(world).flatMap(({ unit, change, gaps }) => {
    const [gap] = reportedAmong(project, unit, gaps);
    if (!gap) return [];
    // A removed unit belongs to the base, and so do the Secrets to mask.
    const printable = printerOf(project, unit.cluster.world);
    const file = project.shownPath(declaringFileOf(unit));
    return { unit: printable(unit.label), change, file, reason: printable(gap.reason), download: gap.download };
  });
}

const printerOf = (project: Project, world: World) => (text: string) =>
  valueMaskOf(world)(showUnknowns(project.shownText(text)));

/** The gaps that belong to no unit. */
const looseGaps = (revision: Revision): Gap[] => [...revision.world.gaps, ...encodingGaps(revision)];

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

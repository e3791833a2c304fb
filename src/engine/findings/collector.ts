/** Takes reports through the steps that make findings of them: locate, group, fingerprint, ignore, fix and merge. */

import { bySeverity } from '../../model/level.ts';
import type { World } from '../../model/world.ts';
import { bystandersIn } from '../fix/bystanders.ts';
import type { Ignores } from '../ignores.ts';
import { internalError } from '../internal-error.ts';
import type { JudgedReport } from '../judge.ts';
import { Locator } from '../locator.ts';
import type { Project } from '../project.ts';
import { LineMask } from '../secrets/lines.ts';
import { sensitiveIn, valueMaskOf } from '../secrets/values.ts';
import type { Revision } from '../session.ts';
import { apartFromOld, atBump } from './at-bump.ts';
import { causeOf } from './cause.ts';
import type { Context } from './context.ts';
import { concernsUser } from './downloaded.ts';
import { fingerprinter, identityOf } from './fingerprint.ts';
import { splicesFor } from './fix.ts';
import { groupByFault } from './group.ts';
import { type LocatedReport, locate } from './locate.ts';
import { merge } from './merge.ts';
import type { FindingRecord } from './record.ts';

export class FindingCollector {
  /** How many findings were ignored. */
  ignored = 0;
  readonly internalErrors = new Set<string>();
  readonly #context: Context;
  readonly #world: World;
  readonly #ignores: Ignores;
  readonly #nextFingerprint = fingerprinter();

  constructor(project: Project, { repository, world }: Revision, ignores: Ignores) {
    this.#world = world;
    this.#ignores = ignores;
    this.#context = {
      project,
      locator: new Locator(repository),
      lineMask: new LineMask(repository, sensitiveIn(world)),
      maskValues: valueMaskOf(world),
      recordError: (error, { rule, object, unit }, task) => {
        const subject = object?.title ?? unit?.label;
        const what = `rule ${rule.id} could not ${task}${subject ? ` for ${subject}` : ''}`;
        this.internalErrors.add(internalError(what, error));
      },
    };
  }

  async collect(reports: readonly JudgedReport[]): Promise<FindingRecord[]> {
    const context = this.#context;
    const located = await Promise.all(reports.map((report) => locate(context, this.#world, report)));
    const bystandersOf = bystandersIn(this.#world, reports);
    const relevant = located.filter((report) => report.place === report.shownPlace || concernsUser(report));
    const faults = groupByFault(relevant).flatMap(apartFromOld);
    const records = faults.map(async ({ group, apart }): Promise<FindingRecord[]> => {
      // Faults that are not shown are counted too, so that ignoring one changes no other's fingerprint.
      const fingerprint = this.#nextFingerprint(identityOf(context.project, group[0]) + apart);
      const [first, ...others] = this.#shownAmong(group).sort(bySeverity);
      if (!first) return [];
      const shown = [first, ...others] as const;
      const isExclusive = first.fix && (!first.fix.safe || first.fix.isExclusive);
      const splices = await splicesFor(context, shown, isExclusive ? bystandersOf(first) : []);
      const finding = merge(context, shown, fingerprint, splices);
      return [
        {
          ...atBump(context, shown, { finding, cause: causeOf(context, shown, finding) }),
          identity: identityOf(context.project, first),
          writtenObject: first.place.object,
          splices,
          needsBase: first.rule.needsBase ?? apart !== '',
        },
      ];
    });
    return (await Promise.all(records)).flat();
  }

  /** The reports of one fault that are not ignored. There are none if the fault lies outside what was asked for. */
  #shownAmong(group: readonly [LocatedReport, ...LocatedReport[]]): LocatedReport[] {
    const { project } = this.#context;
    const [{ shownPlace }] = group;
    // This comes first, since an ignore counts as used even where its finding would not have been shown.
    const shown = group.filter((report) => !this.#isIgnored(report));
    const isWanted = (report: LocatedReport) =>
      [report.shownPlace, report.bumpPlace, ...report.relatedPlaces.map(({ at }) => at)].some(
        (place) => place && project.isWanted(place.file),
      );
    if (project.isExcluded(shownPlace.file) || !group.some(isWanted)) return [];
    if (!shown.length) this.ignored++;
    return shown;
  }

  #isIgnored({ rule, shownPlace, object, causePlace, cause, bumpPlace }: LocatedReport): boolean {
    const atCause = causePlace !== undefined && this.#ignores.hides(rule.id, { ...causePlace, object: cause?.object });
    const atVersion = bumpPlace !== undefined && this.#ignores.hides(rule.id, { ...bumpPlace, object });
    return this.#ignores.hides(rule.id, { ...shownPlace, object }) || atCause || atVersion;
  }
}

/** Turns verdicts into findings: locates them, drops the ignored ones, and merges those that are one fault. */

import { compareText, groupBy, memoize, uniqueBy } from '../base/collections.ts';
import { digest } from '../host/cache.ts';
import { showStandIns } from '../model/chart.ts';
import { originOf } from '../model/field.ts';
import { bySeverity } from '../model/level.ts';
import { fileOf, type Labelled, type Origin, originId, startOf } from '../model/origin.ts';
import type { Finding, Location } from '../model/result.ts';
import type { MessageData } from '../model/rule.ts';
import { showUnknowns } from '../model/unknown.ts';
import type { Unit, World } from '../model/world.ts';
import { lineAround, positionAt } from '../yaml/lines.ts';
import { bystandersIn } from './fix/bystanders.ts';
import { planFix, type Splice } from './fix/plan.ts';
import type { Ignores } from './ignores.ts';
import { internalError } from './internal-error.ts';
import type { Verdict } from './judge.ts';
import { Locator, type Place } from './locator.ts';
import { fillMessage } from './messages.ts';
import { type Project, SET_OPTION } from './project.ts';
import { LineMask } from './secrets/lines.ts';
import { valueMaskOf } from './secrets/values.ts';
import type { Revision } from './session.ts';

const MAX_RELATED = 12;
/** A minified file is one line, and a name can be as long. */
const MAX_QUOTED = 2000;

/** A finding with what the engine still needs to know about it. */
export interface Settled {
  readonly finding: Finding;
  /** The fingerprint without its counter among equals. */
  readonly identity: string;
  /** The object as it is written in the source. */
  readonly writtenObject: string;
  readonly splices: readonly Splice[];
  readonly needsBase: boolean;
}

interface Placed extends Verdict {
  readonly place: Place;
  readonly others: readonly Labelled<Place>[];
}

export class Settler {
  ignored = 0;
  readonly internalErrors = new Set<string>();
  readonly #project: Project;
  readonly #world: World;
  readonly #ignores: Ignores;
  readonly #locator: Locator;
  readonly #maskValues: (text: string) => string;
  readonly #lineMask: LineMask;
  readonly #fingerprints = new Map<string, number>();

  constructor(project: Project, { repository, world }: Revision, ignores: Ignores) {
    this.#project = project;
    this.#world = world;
    this.#ignores = ignores;
    this.#locator = new Locator(repository);
    this.#maskValues = valueMaskOf(world);
    this.#lineMask = new LineMask(repository);
  }

  async settle(verdicts: readonly Verdict[]): Promise<Settled[]> {
    const placed = await Promise.all(verdicts.map((verdict) => this.#place(verdict)));
    const faults = [...groupBy(placed, faultIds()).values()].sort(([a], [b]) => comparePlaced(a, b));
    const bystandersOf = bystandersIn(this.#world, verdicts);
    const settled = faults.map(async (fault) => {
      const [{ place, rule }] = fault;
      // Every fault is counted, so that ignoring or narrowing changes no other's fingerprint.
      const fingerprint = this.#fingerprint(fault[0]);
      const shown = fault.filter(({ object }) => !this.#ignores.hides(rule.id, { ...place, object }));
      if (this.#project.isExcluded(place.file) || !fault.some((verdict) => this.#isWanted(verdict))) return [];
      const [first] = shown.sort(bySeverity);
      if (!first) this.ignored++;
      if (!first) return [];
      const bystanders = first.fix?.safe === false ? bystandersOf(first) : [];
      return [this.#merge(first, shown, fingerprint, await this.#plan(first, shown, bystanders))];
    });
    return (await Promise.all(settled)).flat();
  }

  async #place(verdict: Verdict): Promise<Placed> {
    const find = (at: Origin) =>
      this.#locator.place(at).catch((error) => {
        this.#record(error, verdict, 'find the line');
        return this.#locator.place(startOf(fileOf(at)));
      });
    const place = await find(originOf(verdict.at));
    const related = (verdict.related ?? []).flatMap(({ at, label }) => (at ? [{ at: originOf(at), label }] : []));
    const locate = async ({ at, label }: Labelled) => ({ at: await find(at), label });
    return { ...verdict, place, others: await Promise.all([...related, ...place.related].map(locate)) };
  }

  /** The finding is still reported, without the part that failed. */
  #record(error: unknown, { rule, object, unit }: Verdict, task: string): void {
    const subject = object?.title ?? unit?.label;
    this.internalErrors.add(
      internalError(`rule ${rule.id} could not ${task}${subject ? ` for ${subject}` : ''}`, error),
    );
  }

  #say(text: string, { unit }: Verdict): string {
    return this.#maskValues(showStandIns(showUnknowns(text), unit?.charts)).slice(0, MAX_QUOTED);
  }

  /** Only the data is masked. A rule's own words are no secret, even if a Secret holds one of them. */
  #fill(template: string | undefined, verdict: Verdict): string | undefined {
    const masked = (value: MessageData[string]) =>
      typeof value === 'string'
        ? this.#say(value, verdict)
        : Array.isArray(value)
          ? value.map((item) => this.#say(item, verdict))
          : value;
    const data = Object.entries(verdict.data ?? {}).map(([name, value]) => [name, masked(value)]);
    try {
      return template && fillMessage(template, Object.fromEntries(data));
    } catch (error) {
      this.#record(error, verdict, 'write its message');
      return undefined;
    }
  }

  #quote({ place, rule }: Placed): string {
    const yaml = this.#locator.yaml(place.file);
    const line = lineAround(yaml.text, place.start);
    // Masking sees more than is kept, so that no value is cut in two before it is recognised.
    const seen = { start: line.start, end: Math.min(line.end, line.start + 4 * MAX_QUOTED) };
    return this.#maskValues(this.#lineMask.line(place, yaml, seen, rule.id)).slice(0, MAX_QUOTED);
  }

  #isWanted({ place, others }: Placed): boolean {
    return [place, ...others.map(({ at }) => at)].some(({ file }) => this.#project.isWanted(file));
  }

  async #plan(first: Placed, all: readonly Placed[], bystanders: readonly Unit[]): Promise<Splice[]> {
    try {
      const splices = await planFix(
        all.map(({ fix }) => fix),
        this.#locator,
        this.#project,
      );
      const isShared = ({ file }: Splice) => bystanders.some((unit) => unit.inputs.includes(file));
      // A report carries the text of its fixes.
      const isSecret = ({ text }: Splice) => this.#maskValues(text) !== text;
      return splices.some(isShared) || splices.some(isSecret) ? [] : splices;
    } catch (error) {
      this.#record(error, first, 'plan its fix');
      return [];
    }
  }

  /** `first` has the highest level, and gives the words. */
  #merge(first: Placed, all: readonly Placed[], fingerprint: string, splices: readonly Splice[]): Settled {
    const { rule, level, place, object } = first;
    const say = (text: string) => this.#say(text, first);
    const fill = (template?: string) => this.#fill(template, first);
    const message = rule.messages[first.message];
    const location = this.#locationOf(place);
    const lineOf = ({ file, line }: Location) => `${file}:${line}`;
    const related = all
      .flatMap(({ others }) => others)
      .map(({ at, label }) => ({ ...this.#locationOf(at), label: say(label) }))
      .filter((other) => other.file !== SET_OPTION && lineOf(other) !== lineOf(location));
    const sourceLine = this.#quote(first);
    const replacements = splices.map((splice) => this.#replacement(splice, sourceLine));
    const units = all.flatMap(({ unit }) => unit ?? []);
    const names = (texts: readonly string[]) => [...new Set(texts.map(say))];

    const finding: Finding = {
      rule: rule.id,
      level,
      message: fill(message?.problem) ?? first.message,
      effect: fill(message?.effect) || undefined,
      advice: fill(message?.fix) || undefined,
      location,
      sourceLine,
      related: uniqueBy(related, lineOf).slice(0, MAX_RELATED),
      object: object && say(object.title),
      units: names(units.map(({ label }) => label)),
      clusters: names(clustersToName(units)),
      blocks: names(all.flatMap(({ blocks = [] }) => blocks.map((unit) => unit.name))),
      fingerprint,
      fix: splices.length ? { safe: all.every(({ fix }) => fix?.safe), replacements } : undefined,
    };
    return {
      finding,
      identity: this.#identity(first),
      writtenObject: place.object,
      splices,
      needsBase: rule.needsBase ?? false,
    };
  }

  #locationOf({ file, start, end }: Place): Location {
    const text = this.#locator.text(file);
    const line = lineAround(text, start);
    const { line: number, column } = positionAt(text, start);
    // An empty span stands for its whole line.
    const length = (end > start ? Math.min(end, line.end) : line.end) - start;
    return { file: this.#project.shownPath(file), line: number, column, endColumn: column + Math.max(length, 1) };
  }

  /** Old text that `quoted` does not show may be part of a Secret, so a fix that keeps it does not repeat it. */
  #replacement({ file, start, end, text }: Splice, quoted: string) {
    const source = this.#locator.text(file);
    const old = source.slice(start, end);
    const kept = text.endsWith(old) && !quoted.includes(old) ? old.length : 0;
    const { line: endLine, column: endColumn } = positionAt(source, end - kept);
    const range = { ...positionAt(source, start), endLine, endColumn };
    return { file: this.#project.shownPath(file), ...range, text: text.slice(0, text.length - kept) };
  }

  /** No line, message, level, unit or rendered value goes into it, so it survives a change of any of them. */
  #identity({ rule, place: { file, object, path } }: Placed): string {
    return digest([rule.id, this.#project.shownPath(file), object, ...path.filter((key) => typeof key === 'string')]);
  }

  #fingerprint(verdict: Placed): string {
    const identity = this.#identity(verdict);
    const count = this.#fingerprints.get(identity) ?? 0;
    this.#fingerprints.set(identity, count + 1);
    return digest([identity, String(count)]);
  }
}

const unitsByLabel = memoize((world: World) => groupBy(world.units(), ({ label }) => label));

/** A unit's label is not enough if the same unit of another cluster is sound. */
function clustersToName(units: readonly Unit[]): string[] {
  const clusters = new Set(units.map(({ cluster }) => cluster));
  const isAmbiguous = ({ cluster, label }: Unit) =>
    unitsByLabel(cluster.world)
      .get(label)
      ?.some((namesake) => !clusters.has(namesake.cluster));
  return units.some(isAmbiguous) ? [...clusters].map(({ name }) => name) : [];
}

const comparePlaced = (a: Placed, b: Placed): number =>
  compareText(a.place.file, b.place.file) || a.place.start - b.place.start || compareText(a.rule.id, b.rule.id);

/** One fault is one rule, place and subject, in however many units. Two messages about one object are two faults. */
function faultIds(): (verdict: Placed) => string {
  const messagesByUnit = new Map<unknown, Map<string, string[]>>();
  return ({ rule, place, subject, unit, object, message }) => {
    const origin = subject?.origin;
    const subjectId = origin?.kind === 'template' ? [fileOf(origin), ...origin.path] : origin && originId(origin);
    const id = [rule.id, place.file, place.start, subjectId].join('\0');
    const ofUnit = messagesByUnit.get(unit) ?? new Map<string, string[]>();
    const messages = [...new Set([...(ofUnit.get(id + object?.title) ?? []), message])];
    messagesByUnit.set(unit, ofUnit.set(id + object?.title, messages));
    return `${id}\0${unit ? messages.indexOf(message) : 0}`;
  };
}

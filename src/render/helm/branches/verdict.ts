/** Decides whether a fault is the chart's, and finds the fewest values that show it. */
import { isMapping } from '../../../model/field.ts';
import { touches } from '../../../model/field-path.ts';
import { isSamePlace, type Origin } from '../../../model/origin.ts';
import type { Body } from '../../gotemplate/syntax/tree.ts';
import type { Variant } from '../release/variant.ts';
import { spellPath } from '../values/merge.ts';
import { type Fault, settingsNear, stopsHelm } from './fault.ts';
import { mended, type Tools } from './mend.ts';
import { placesIn } from './output.ts';
import type { Samples } from './samples.ts';
import type { Setting } from './settings.ts';
import type { Trial } from './trial.ts';
import { isMadeUp } from './words.ts';

/** A trial, and the fault of it that is being judged. */
interface Case {
  readonly trial: Trial;
  readonly fault: Fault;
}

/** A fault of the chart, as far as one template can show. */
export interface Proven {
  readonly fault: Fault;
  readonly at: Origin;
  /** The last value on the way to the branch. */
  readonly value: string;
  readonly source: string;
  /** Each of these shows it. The shortest comes first. */
  readonly settings: readonly (readonly Setting[])[];
}

/** Finding the line of a fault is slow, and no real chart has this many. */
const MAX_JUDGED = 300;

export class Verdicts {
  readonly cases: Proven[] = [];
  readonly #tools: Tools;
  readonly #seen = new Set<string>();

  constructor(tools: Tools) {
    this.#tools = tools;
  }

  consider(trial: Trial, fault: Fault): void {
    if (fault.is === 'refused' || fault.is === 'costly') return;
    const { trials, samples } = this.#tools;
    if (!this.#isFirst(`${trial.source} ${fault.id}`)) return;
    if (isFedByUs({ trial, fault }, samples)) return;
    if (!stopsHelm(fault) && this.#isReported(fault.locate(() => false))) return;
    const small = this.#smallest({ trial, fault });
    const switches = small.trial.settings.filter(({ isCompanion }) => !isCompanion);
    if (!switches.length || isFedByUs(small, samples) || mayRestOnGuess(small)) return;
    if (fault.is !== 'dot' && fault.is !== 'repeated' && printsStub(small.trial, trials.variant)) return;
    if (mended(this.#tools, small.trial, small.fault) || trials.isSpent) return;
    const without = switches.map((each) =>
      trials.run(
        trial.source,
        small.trial.settings.filter((other) => other !== each),
        { isJudged: false },
      ),
    );
    if (!stopsHelm(fault) && !isOneBranch(small.trial, without)) return;
    if (fault.is === 'yaml' && this.#isKnownClash(trial.source, switches)) return;
    const usual = placesIn(without.at(-1)?.written ?? []);
    const at = small.fault.locate((place) => usual.has(place));
    if (!at || this.#isReported(at)) return;
    this.cases.push({
      at,
      value: spellPath(
        switches.findLast(({ is }) => is !== 'api')?.path.map((key) => (isMadeUp(key) ? '*' : key)) ?? [],
      ),
      fault: small.fault,
      source: trial.source,
      settings: [this.#shortened(small), small].map((each) => each.trial.settings),
    });
  }

  #isFirst(id: string): boolean {
    return !this.#seen.has(id) && this.#seen.size < MAX_JUDGED && Boolean(this.#seen.add(id));
  }

  #isReported(at: Origin | undefined): boolean {
    return this.cases.some((fault) => at && isSamePlace(fault.at, at));
  }

  /** A line in the wrong place breaks each branch that writes after it, and is still one fault. */
  #isKnownClash(source: string, switches: readonly Setting[]): boolean {
    const fillers = switches.filter(({ is, value }) => is === 'guessed' && value !== true);
    return this.cases.some(
      (known) =>
        known.source === source &&
        known.fault.is === 'yaml' &&
        fillers.length > 1 &&
        known.settings.flat().some((setting) => fillers.includes(setting)),
    );
  }

  #retry({ trial, fault }: Case, settings: readonly Setting[]): Case | undefined {
    const next = this.#tools.trials.run(
      trial.source,
      settings,
      fault.is === 'dot' || fault.is === 'fails' ? { isJudged: false } : {},
    );
    const same = sameIn(next, fault);
    return same && { trial: next, fault: same };
  }

  /** Leaves out ever shorter runs of settings, as delta debugging does. */
  #smallest(start: Case): Case {
    const near = settingsNear(start.fault, start.trial.settings);
    let best = (near.length < start.trial.settings.length && this.#retry(start, near)) || start;
    const half = (size: number) => (size > 4 ? Math.ceil(size / 2) : Number(size > 1));
    for (let size = half(best.trial.settings.length) || 1; size > 0; size = half(size)) {
      for (let at = 0; at < best.trial.settings.length && !this.#tools.trials.isSpent; ) {
        const smaller = this.#retry(best, best.trial.settings.toSpliced(at, size));
        if (smaller) best = smaller;
        else at += size;
      }
    }
    return best;
  }

  /** With one entry in place of two, wherever that still shows it. */
  #shortened(start: Case): Case {
    let best = start;
    for (const [index, setting] of start.trial.settings.entries()) {
      const first = withOneEntry(setting.value);
      const shorter =
        JSON.stringify(first) !== JSON.stringify(setting.value) &&
        this.#retry(best, best.trial.settings.with(index, { ...setting, value: first }));
      if (shorter && shorter.fault.id === best.fault.id && !mended(this.#tools, shorter.trial, shorter.fault))
        best = shorter;
    }
    return best;
  }
}

function withOneEntry(value: unknown): unknown {
  if (Array.isArray(value)) return value.slice(0, 1).map(withOneEntry);
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).filter(([key], index) => !index || !isMadeUp(key));
  return Object.fromEntries(entries.map(([key, child]) => [key, withOneEntry(child)]));
}

/** A parser may stop at another line once the lines around a fault change, and an object may be of another kind. */
const sameIn = ({ faults }: Trial, fault: Fault): Fault | undefined =>
  faults.find(({ is, id }) => is === fault.is && (is === 'yaml' || id === fault.id)) ??
  faults.find((other) => other.is === 'repeated' && fault.is === 'repeated' && isWrittenAlike(other, fault));

function isWrittenAlike(one: Fault, other: Fault): boolean {
  const [places, others] = [one.places(), other.places()];
  return places.length > 0 && places.length === others.length && places.every((place, at) => place === others[at]);
}

/** An error or a wrong type that a made-up or missing value feeds may always come from that value. */
function isFedByUs({ trial: { settings, release }, fault }: Case, samples: Samples): boolean {
  if (fault.is !== 'fails' && fault.is !== 'type') return false;
  // The default `[]` often stands where a map is meant, and a list then gives numbers for keys.
  const givesIndexes = ({ value, path }: Setting) => Array.isArray(value) && samples.isKeyedAt(path);
  if (fault.field?.type === 'number' && settings.some(givesIndexes)) return true;
  return fault.suspects().some((path) => {
    const setting = settings.findLast((each) => touches(each.path, path));
    if (!setting) return (release.effective.at(...path).value ?? '') === '';
    return (
      fault.is === 'fails' || setting.path.length !== path.length || setting.is !== 'asked' || !samples.isTypedAt(path)
    );
  });
}

/** Provenance has holes, so the fewest settings that show a fault must leave no room for doubt either. */
function mayRestOnGuess({ trial: { settings }, fault }: Case): boolean {
  const isDoubtful = ({ is, value, isCompanion }: Setting) => {
    if (fault.is === 'fails')
      return is !== 'asked' && typeof value === 'object' && !isCompanion && fault.suspects().length > 0;
    return fault.is === 'type'
      ? is !== 'asked' && typeof value === fault.field?.type && value !== null && typeof value !== 'object'
      : false;
  };
  return fault.is !== 'dot' && settings.some((setting) => setting.is === 'foreign' || isDoubtful(setting));
}

/** Whether some block needs all the switches. If none does, they are separate features, which may exclude each other. */
function isOneBranch(trial: Trial, without: readonly Trial[]): boolean {
  const sidesOf = ({ tests }: Trial): Body[] =>
    tests.map(({ block, isTaken }) => (isTaken ? block.body : block.otherwise));
  const others = new Set(without.flatMap(sidesOf));
  return without.length < 2 || sidesOf(trial).some((side) => side.length && !others.has(side));
}

/** What a helper of a missing dependency would print is not known, and may well set the lines around it right. */
function printsStub({ written }: Trial, { stubs }: Variant): boolean {
  const texts = new Set(stubs?.values());
  return texts.size > 0 && [...placesIn(written)].some(({ source }) => texts.has(source.text));
}

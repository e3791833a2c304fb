import { getOrMake } from '../../../base/collections.ts';
import type { Origin } from '../../../model/origin.ts';
import type { Traced } from '../../gotemplate/run/traced.ts';
import type { Block } from '../../gotemplate/syntax/tree.ts';
import { isTrue } from '../../gotemplate/values.ts';
import { type Execution, execute, type Written } from '../engine/execute.ts';
import type { ManifestFault } from '../engine/manifests.ts';
import { isNotes } from '../engine/templates.ts';
import type { Release } from '../release/release.ts';
import type { Variant } from '../release/variant.ts';
import { type Flaw, flawsIn } from './documents.ts';
import { faultOfFailure } from './failure.ts';
import type { Fault } from './fault.ts';
import { faultOfFlaw, faultOfYaml } from './output.ts';
import { releaseWith, type Setting } from './settings.ts';

/** A block that was come to. */
export interface Test {
  readonly block: Block;
  readonly tested: Traced;
  readonly isTaken: boolean;
}

interface Outcome {
  readonly faults: readonly Fault[];
  /** The fault that Helm stops at. */
  readonly stop: Fault | undefined;
  /** The made-up values that do not fit where they land. */
  readonly misfits: readonly Flaw[];
}

/** One run of a template with some settings. */
export interface Trial extends Outcome {
  /** Helm's name for the template. */
  readonly source: string;
  readonly settings: readonly Setting[];
  readonly release: Release;
  readonly tests: readonly Test[];
  readonly written: readonly Written[];
}

/** For one chart. The engine's steps are counted, and not time, so that a result is the same on every machine. */
const MAX_STEPS = 2_500_000;
const MAX_STEPS_OF_RUN = 150_000;
const STEPS_PER_RUN = 300;
const CHARACTERS_PER_STEP = 20;
const MAX_FLAWS = 50;

const TESTS_A_VALUE = /\b(?:if|with|range) [^}]{0,200}\.Values/;

/** Runs the trials of one chart, and counts their work. */
export class Trials {
  readonly base: Release;
  readonly variant: Variant;
  readonly #judged = new Map<string, Flaw[] | ManifestFault>();
  #steps = 0;
  /** The first template that was not run to its end, for its cost. */
  stoppedAt: Origin | undefined;

  constructor(base: Release, variant: Variant) {
    this.base = base;
    this.variant = variant;
  }

  get isSpent(): boolean {
    return this.#steps > MAX_STEPS;
  }

  /** What was found is still confirmed after the search has spent its share. */
  get mayConfirm(): boolean {
    return this.#steps < 2 * MAX_STEPS;
  }

  /** Runs one template. */
  run(source: string, settings: readonly Setting[], { isJudged = true } = {}): Trial {
    const tests: Test[] = [];
    const release = settings.length ? releaseWith(this.base, settings) : this.base;
    const variant = { ...this.variant, only: new Set([source]) };
    const execution = execute(release, variant, {
      maxSteps: MAX_STEPS_OF_RUN,
      onBlock: (block, tested) => void tests.push({ block, tested, isTaken: isTrue(tested.value) }),
    });
    const { failed } = execution;
    if (failed?.error.kind === 'limit' && TESTS_A_VALUE.test(failed.file.text)) this.stoppedAt ??= failed.file.at();
    const outcome = this.outcomeOf(release, execution, isJudged ? source : undefined);
    return { source, settings, release, tests, written: execution.written, ...outcome };
  }

  /** Of all that was written, only the output of the template `judged` is read. */
  outcomeOf(release: Release, execution: Execution, judged: string | undefined): Outcome {
    this.#steps += execution.steps + STEPS_PER_RUN;
    const failure = faultOfFailure(release, execution);
    if (failure) return { faults: [failure], stop: failure, misfits: [] };
    const { output } = execution.written.find(({ source, file }) => source === judged && !isNotes(file)) ?? {};
    if (!output) return { faults: [], stop: undefined, misfits: [] };
    const flaws = this.#flawsIn(output.value);
    if (!Array.isArray(flaws)) {
      const stop = faultOfYaml(release, output, flaws);
      return { faults: [stop], stop, misfits: [] };
    }
    const own = flaws.filter(({ isOurs }) => !isOurs).slice(0, MAX_FLAWS);
    const faults = own.map((flaw) => faultOfFlaw(release, output, flaw));
    return { faults, stop: undefined, misfits: flaws.filter(({ isOurs }) => isOurs) };
  }

  #flawsIn(text: string): Flaw[] | ManifestFault {
    // A CRD's schema is long, and has no branches.
    const schema = text.includes('\nkind: CustomResourceDefinition') ? text.search(/^ +openAPIV3Schema:/m) : -1;
    const head = schema < 0 ? text : text.slice(0, schema);
    return getOrMake(this.#judged, head, () => {
      const flaws = flawsIn(head, this.base.helm);
      // A flaw is placed by a parser that is many times slower.
      const isFlawed = Array.isArray(flaws) && flaws.some(({ isOurs }) => !isOurs);
      this.#steps += isFlawed ? head.length : head.length / CHARACTERS_PER_STEP;
      return flaws;
    });
  }
}

/** Follows a field through helpers and variables by the text alone, for when there is no `helm` to run it. */
import { groupBy, memoize } from '../../../base/collections.ts';
import { type Field, isMapping } from '../../../model/field.ts';
import type { ChartFile } from '../chart/file.ts';
import { type Chart, templatesOf } from '../chart/load.ts';
import type { Member } from '../chart/members.ts';
import type { Release } from '../run/release.ts';
import {
  type Action,
  assignedBy,
  definedBy,
  enclosing,
  includedBy,
  keywordOf,
  mentions,
  prints,
} from '../templates/actions.ts';
import { valuePathsIn } from '../templates/references.ts';

/** An action whose result may flow into a field. */
export interface Reached {
  readonly file: ChartFile;
  readonly action: Action;
  /** A condition may keep it from the field. */
  readonly conditional: boolean;
}

/** The actions of each `define`, by its name. */
const definesOf = memoize((chart: Chart) => {
  const files = templatesOf(chart).filter(({ bytes }) => bytes.includes('define'));
  const actions = files.flatMap((file) => file.actions.map((action) => ({ file, action })));
  return groupBy(actions, ({ action }) => enclosing(action).map(definedBy).find(Boolean));
});

export class StaticTrace {
  readonly #release: Release;
  readonly #member: Member;

  constructor(release: Release, member: Member) {
    this.#release = release;
    this.#member = member;
  }

  /** The value that an action reads, if it reads one and no other input. */
  soleValue(action: Action): Field | undefined {
    const [reference, ...others] = valuePathsIn(action);
    return reference && !others.length ? this.#release.valueAt(reference.path, this.#member.scope) : undefined;
  }

  /** Whether what stands under these blocks runs. It is known only where each tests one value. */
  runs(blocks: readonly Action[]): boolean | undefined {
    const answers = blocks.map((block, index) => {
      const inner = blocks[index - 1];
      const holds = this.#holds(block);
      return inner && keywordOf(inner) === 'else' && holds !== undefined ? !holds : holds;
    });
    return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
  }

  /** `actions` and all that feeds them. `shared` are the blocks that the whole object stands in. */
  reach(file: ChartFile, actions: readonly Action[], shared: readonly Action[]): Reached[] {
    const seen = new Map<Action, Reached>();
    const queue: Reached[] = actions.filter(prints).map((action) => ({ file, action, conditional: false }));
    for (const next of queue) {
      const { action } = next;
      const blocks = enclosing(action).filter((block) => !shared.includes(block) && !definedBy(block));
      const isChoice = mentions(action, 'default', 'ternary', 'coalesce', 'or', 'and');
      const conditional = next.conditional || blocks.length > 0 || isChoice;
      const known = seen.get(action);
      if ((known && (conditional || !known.conditional)) || this.runs(blocks) === false) continue;
      seen.set(action, { ...next, conditional });
      for (const source of this.#sourcesOf(next))
        queue.push({ ...source, conditional: conditional || source.conditional });
    }
    return [...seen.values()];
  }

  #sourcesOf({ file, action }: Reached): Reached[] {
    const helpers = includedBy(action)
      .flatMap((name) => definesOf(this.#release.chart).get(name) ?? [])
      .filter((inner) => prints(inner.action))
      .map((inner) => ({ ...inner, conditional: false }));
    const variables = action.tokens
      .slice(assignedBy(action) ? 2 : 0)
      .flatMap(({ text }) => /^\$\w+/.exec(text)?.[0] ?? []);
    const assignments = variables.flatMap((variable) => {
      const earlier = file.actions.filter((other) => other.start < action.start && assignedBy(other) === variable);
      const live = earlier.slice(
        Math.max(
          earlier.findLastIndex((other) => other.tokens[1]?.text === ':='),
          0,
        ),
      );
      return live.map((other, index) => ({ file, action: other, conditional: index < live.length - 1 }));
    });
    return [...helpers, ...assignments];
  }

  #holds(block: Action): boolean | undefined {
    const words = block.tokens
      .map(({ text }) => text)
      .filter((word) => !['else', 'if', 'with', '(', ')'].includes(word));
    if (!words.length || definedBy(block)) return true;
    const negated = words[0] === 'not';
    const field = words.length === 1 + Number(negated) ? this.soleValue(block) : undefined;
    return field && !field.unknown && !this.#release.request.valuesUnseen
      ? isTruthy(field.value) !== negated
      : undefined;
  }
}

const isTruthy = (value: unknown): boolean =>
  Array.isArray(value) || isMapping(value) ? Object.keys(value).length > 0 : Boolean(value);

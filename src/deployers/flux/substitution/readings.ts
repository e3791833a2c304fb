import { getOrMake, uniqueBy } from '../../../base/collections.ts';
import { crashesOn, expand, type LookUp } from './expand.ts';
import { type Expression, expressionsIn, givesDefault, parseTemplate, type Template } from './parse.ts';
import { type Place, reprint } from './reprint.ts';

/** What substitution makes of one string. */
export interface Reading {
  readonly expressions: readonly Expression[];
  readonly faults: readonly number[];
  readonly crashes?: readonly Expression[];
  readonly value: unknown;
  /** The new text, before it is parsed again. */
  meant(): string;
}

interface Parsed extends Template {
  /** The reading where nothing is substituted. */
  readonly unchanged: Reading;
  /** One expression for each answer that a look-up can give. */
  readonly lookUps: readonly Expression[];
  readonly readings: Map<string, Reading>;
}

/** Bases and a parent's patches give many units the same text, so each is read once for each set of values. */
export class Readings {
  readonly #texts = new Map<string, Parsed>();

  /** Without `lookUp`, substitution does not run. */
  of(text: string, lookUp: LookUp | undefined, place: Place): Reading {
    const parsed = getOrMake(this.#texts, text, () => parse(text));
    if (!lookUp || parsed.faults.length) return parsed.unchanged;
    const key = JSON.stringify([place.role, place.column, place.indent, parsed.lookUps.map(lookUp)]);
    return getOrMake(parsed.readings, key, () => read(text, parsed, lookUp, place));
  }
}

function parse(text: string): Parsed {
  const { parts, faults } = parseTemplate(text);
  const expressions = expressionsIn(parts);
  const lookUps = uniqueBy(expressions, (expression) => `${expression.name} ${givesDefault(expression)}`);
  const unchanged = { expressions, faults, value: text, meant: () => text };
  return { parts, faults, unchanged, lookUps, readings: new Map() };
}

function read(text: string, { parts, unchanged }: Parsed, lookUp: LookUp, place: Place): Reading {
  const crashes = unchanged.expressions.filter((expression) => crashesOn(expression, lookUp));
  if (crashes.length) return { ...unchanged, crashes };
  const change = (printed: string) => expand(printed === text ? parts : parseTemplate(printed).parts, lookUp);
  return { ...unchanged, value: reprint(text, change, place), meant: () => change(text) };
}

/** What an expression may be in any render of a chart. */
import type { Chart } from '../chart/load.ts';
import { NO_KEYS, type ValuePath } from './paths.ts';

/** In a string, it stands for any text. Alone, it stands for anything whose sources are already read whole. */
export const HOLE = '\0';

const MAX_TEXTS = 64;
const MAX_TEXT_LENGTH = 200;

/** `.Files`. */
export class Files {
  static #count = 0;
  readonly id = Files.#count++;
  readonly chart: Chart;

  constructor(chart: Chart) {
    this.chart = chart;
  }
}

/** The dicts or lists that one call in a template makes. What it may hold only ever grows. */
export class Box {
  static count = 0;
  readonly id = Box.count++;
  /** A list's keys are its indexes. What is under a key that is not known is under `HOLE`. */
  readonly entries = new Map<string, Abstract>();
  /** It also has all the entries of these, but for the `omitted`. */
  bases: Abstract = NOTHING;
  omitted = NO_KEYS;
  /** It is a list that has just its `entries`, in their order. */
  isSequence = false;
  /** A chart's root context leads to it, so a change to it may be seen by any template. */
  isShared = false;
}

export type Atom = string | number | ValuePath | Box | Files;

/** It may be any one of these, or nil. */
export type Abstract = readonly Atom[];

export const NOTHING: Abstract = [];
export const ANYTHING: Abstract = [HOLE];

export const isExact = (atom: Atom): atom is string => typeof atom === 'string' && !atom.includes(HOLE);

const isScalar = (atom: Atom): boolean => typeof atom !== 'object';

/** Gives `a` itself if `b` adds nothing to it. */
export function union(a: Abstract, b: Abstract): Abstract {
  if (a === b || !b.length) return a;
  if (!a.length) return b;
  const isOpen = a.includes(HOLE);
  const added = b.filter((atom) => !(isOpen && isScalar(atom)) && !a.includes(atom));
  if (!added.length) return a;
  const all = [...a, ...added];
  const losesTexts = added.includes(HOLE) || (all.length > MAX_TEXTS && all.filter(isScalar).length > MAX_TEXTS);
  return losesTexts ? [HOLE, ...all.filter((atom) => !isScalar(atom))] : all;
}

export const unionOf = (values: readonly Abstract[]): Abstract => values.reduce(union, NOTHING);

/** The texts that a value may print as. */
export function textsOf(value: Abstract): readonly string[] {
  return value.length && value.every((atom) => typeof atom === 'string') ? value : (ANYTHING as string[]);
}

/** Each text of `a`, followed by each of `b`. Only names and keys matter, so a long text is given up. */
export function concatenate(a: readonly string[], b: readonly string[]): readonly string[] {
  if (a.length * b.length > MAX_TEXTS) return textsOf(ANYTHING);
  const texts = a.flatMap((start) => b.map((end) => (start + end).replace(HOLE + HOLE, HOLE)));
  return texts.some((text) => text.length > MAX_TEXT_LENGTH) ? textsOf(ANYTHING) : [...new Set(texts)];
}

/** Whether a text with holes could be `name`. */
export function fits(pattern: string, name: string): boolean {
  const [first = '', ...rest] = pattern.split(HOLE);
  const last = rest.pop();
  if (last === undefined) return name === first;
  let at = first.length;
  for (const part of rest) {
    at = name.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return name.startsWith(first) && name.endsWith(last) && at <= name.length - last.length;
}

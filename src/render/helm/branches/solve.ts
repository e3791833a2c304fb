/** Works out the values that turn a condition the other way, from how its result came about. */

import type { Path } from '../../../model/origin.ts';
import { inputsOf } from '../../gotemplate/provenance/inputs.ts';
import { given, type Result, type Traced } from '../../gotemplate/run/traced.ts';
import { GoMap, Integer, isTrue, Slice, type Value } from '../../gotemplate/values.ts';
import { isBuiltInApi } from '../release/capabilities.ts';
import { BUILT_IN, type Samples, type Shape } from './samples.ts';
import type { Setting } from './settings.ts';
import { wordFor } from './words.ts';

type Solution = Setting | undefined;

const MAX_STEPS = 200;
const MAX_KEYS = 20;

/** These are true when an argument is, most likely the last. */
const FOLLOWING =
  /^(?:len|toString|int|int64|float64|trim|lower|upper|keys|concat|compact|uniq|sortAlpha|join|fromYaml|toYaml|pick|omit|(?:mustD|d)eepCopy|(?:mustM|m)erge\w*)$/;
/** A scalar comes through these much as it is. */
const CONVERTING = /^(?:toString|int|int64|float64|trim|lower|upper|default|required)$/;
const TYPES: readonly (readonly [RegExp, Shape])[] = [
  [/^map/, 'map'],
  [/^(?:slice|\[\])/, 'list'],
  [/^string$/, 'string'],
  [/^bool$/, 'boolean'],
  [/^float64$/, 'number'],
];

/** The value that this is, if it is just one. */
export function pathOf(traced: Traced, depth = 0): Path | undefined {
  if (depth > MAX_KEYS) return undefined;
  const { value } = traced;
  if ((value instanceof GoMap || value instanceof Slice) && value.path) return value.path;
  if (traced.is === 'entry') {
    if (traced.written) return pathOf(traced.written, depth + 1);
    if (BUILT_IN.test(String(traced.key))) return undefined;
    const holder = pathOf(traced.of, depth + 1);
    if (holder) return [...holder, traced.key];
    if (traced.of.is === 'given') return undefined;
  } else if (traced.is !== 'result' || !/^(?:index|get|dig)$/.test(traced.name)) return undefined;
  const [input, other] = inputsOf(traced);
  const isSame =
    input?.is === 'value' && !other && input.path.length < MAX_KEYS && (input.value ?? '') === (value ?? '');
  return isSame && !input.path.some((key) => BUILT_IN.test(String(key))) ? input.path : undefined;
}

const plain = (value: Value | undefined): string | number | boolean | undefined =>
  value instanceof Integer ? Number(value.value) : typeof value === 'object' ? undefined : value;

const emptyLike = (value: Value | undefined): unknown =>
  value instanceof Slice
    ? []
    : value instanceof GoMap
      ? null
      : typeof value === 'string'
        ? ''
        : typeof value === 'number'
          ? 0
          : false;

/** One step only: in `and A B`, B is not evaluated until A holds, so the next run shows what else is needed. */
export const solve = (tested: Traced, samples: Samples): Solution => new Solver(samples).flip(tested);

class Solver {
  readonly #samples: Samples;
  #steps = 0;

  constructor(samples: Samples) {
    this.#samples = samples;
  }

  flip(traced: Traced): Solution {
    if (++this.#steps > MAX_STEPS) return undefined;
    const path = pathOf(traced);
    if (path?.length)
      return isTrue(traced.value) ? { path, value: emptyLike(traced.value), is: 'asked' } : this.#filled(path);
    if (traced.is === 'result') return this.#flipCall(traced);
    if (traced.is === 'output')
      return this.#firstOf(
        traced.pieces.flatMap(({ printed }) => printed ?? []),
        isTrue(traced.value),
      );
    return traced.is === 'entry' && !isTrue(traced.of.value) ? this.flip(traced.of) : undefined;
  }

  #filled(path: Path): Setting {
    const value = this.#samples.at(path);
    return { path, value, is: this.#samples.isTypedAt(path) ? 'asked' : 'guessed' };
  }

  /** Flips the first of these that is now as given, and that values can change. */
  #firstOf(args: readonly Traced[], now: boolean): Solution {
    for (const arg of args) {
      const solution = isTrue(arg.value) === now ? this.flip(arg) : undefined;
      if (solution) return solution;
    }
    return undefined;
  }

  #flipCall({ name, args, value }: Result): Solution {
    const [first, second] = args;
    const now = isTrue(value);
    if (!first) return undefined;
    if (name === 'not' || name === 'empty' || name === 'tpl') return this.flip(first);
    if (name === 'and' || name === 'or' || name === 'coalesce') return this.#firstOf(args, now);
    if (name === 'default' || FOLLOWING.test(name)) return this.#firstOf(args.toReversed(), now);
    if (!second) return undefined;
    if (name === 'eq' || name === 'ne')
      return (
        this.#compared(first, second, now !== (name === 'eq')) ?? this.#compared(second, first, now !== (name === 'eq'))
      );
    if (/^[gl][te]$/.test(name))
      return (
        this.#ordered(first, second, (name[0] === 'g') !== now) ??
        this.#ordered(second, first, (name[0] === 'g') === now)
      );
    return now ? undefined : this.#satisfied(name, first, second);
  }

  /** Makes a test of two arguments true. */
  #satisfied(name: string, first: Traced, second: Traced): Solution {
    const [text, path] = [plain(first.value), scalarPathOf(second)];
    if (name === 'hasKey') {
      const holder = pathOf(first);
      return holder && typeof second.value === 'string' ? this.#filled([...holder, second.value]) : undefined;
    }
    if (name === 'Has' && typeof second.value === 'string' && !isBuiltInApi(second.value))
      return { path: [second.value], value: true, is: 'api' };
    const [item] = second.value instanceof Slice ? second.value.items : [];
    if (name === 'has' && !path) return this.#compared(first, given(item), true);
    if (!path || typeof text !== 'string') return undefined;
    if (name === 'has') return { path, value: [text], is: 'asked' };
    if (/^(?:contains|hasPrefix|hasSuffix)$/.test(name)) return { path, value: text, is: 'foreign' };
    const shape = /^(?:kindIs|typeIs)$/.test(name) ? TYPES.find(([pattern]) => pattern.test(text))?.[1] : undefined;
    return shape && { path, value: this.#samples.at(path, shape), is: 'typed' };
  }

  #compared(subject: Traced, other: Traced, toEqual: boolean): Solution {
    const [path, wanted] = [scalarPathOf(subject), plain(other.value)];
    if (wanted === undefined) return undefined;
    if (!path) return !wanted || wanted === true || wanted === 'true' ? this.flip(subject) : undefined;
    const isFlag = (wanted === 'true' || wanted === 'false') && this.#samples.isTypedAt(path);
    const value = isFlag ? wanted === 'true' : wanted;
    return toEqual ? { path, value, is: 'asked' } : this.#unlike(path, value);
  }

  #unlike(path: Path, value: string | number | boolean): Setting {
    if (typeof value !== 'string') return { path, value: typeof value === 'number' ? value + 1 : !value, is: 'asked' };
    if (value === '' || value === '<nil>') return this.#filled(path);
    const choice = this.#samples.choicesAt(path).find((each) => each && each !== value);
    return choice ? { path, value: choice, is: 'asked' } : { path, value: wordFor(path), is: 'foreign' };
  }

  #ordered(subject: Traced, other: Traced, toExceed: boolean): Solution {
    const [path, bound] = [scalarPathOf(subject), plain(other.value)];
    if (typeof bound !== 'number') return undefined;
    if (!path) return toExceed && !isTrue(subject.value) ? this.flip(subject) : undefined;
    return toExceed || bound > 0 ? { path, value: bound + (toExceed ? 1 : -1), is: 'asked' } : undefined;
  }
}

function scalarPathOf(traced: Traced): Path | undefined {
  let inner: Traced | undefined = traced;
  while (inner?.is === 'result' && CONVERTING.test(inner.name)) inner = inner.args.at(-1);
  const path = inner && pathOf(inner);
  return path?.length ? path : undefined;
}

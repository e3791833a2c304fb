/** Finds the values that a chart's templates read and that neither its defaults nor its documents define. */
import { memoize } from '../../../base/collections.ts';
import type { KeyPattern, UndefinedValue } from '../../../model/chart.ts';
import { type Field, isMapping, type Mapping } from '../../../model/field.ts';
import { dotted } from '../../../model/field-path.ts';
import type { Path } from '../../../model/origin.ts';
import { isUnknown } from '../../../model/unknown.ts';
import type { Place } from '../../gotemplate/syntax/tree.ts';
import { type Chart, withSubcharts } from '../chart/load.ts';
import { fileOfSource } from '../engine/parse.ts';
import { type Blank, SHOWING } from './blanks.ts';
import { isRespelling, sharesWords } from './likeness.ts';
import { EACH } from './paths.ts';
import { isReached, type Reach, type Reads } from './reads.ts';

/** In one mapping. Each is compared with all the keys there. */
const MAX_MISSING = 100;

interface Subject {
  readonly chart: Chart;
  readonly reads: Reads;
  /** Those of the chart and its subcharts. */
  readonly defaults: Field;
}

/** The words in the comments of `values.yaml`, and in the schema, the README and other values files. */
const documentedIn = memoize((chart: Chart): ReadonlySet<string> => {
  const texts = withSubcharts(chart)
    .flatMap(({ files }) => files)
    .filter(({ name }) => /^(?:README\.md|values\.schema\.json|(?:(?:ci|examples?)\/)?[^/]+\.ya?ml)$/.test(name))
    .map(({ name, text }) => (name === 'values.yaml' ? (text.match(/#.*/g) ?? []).join('\n') : text));
  // Only a word that is written as a key, in a path or as code counts, since prose has most words somewhere.
  return new Set(texts.flatMap((text) => text.match(/(?<![\w-])[\w-]+(?=[:`"=])|(?<=\w\.)[\w-]+/g) ?? []));
});

/** Whether these values have something that fits. An unknown value may hold anything. */
export function holds(value: unknown, [key, ...rest]: KeyPattern): boolean {
  if (key === undefined || isUnknown(value)) return value !== undefined;
  if (typeof value !== 'object' || value === null) return false;
  if (key === null) return Object.values(value).some((entry) => holds(entry, rest));
  return Object.hasOwn(value, key) && holds((value as Mapping)[key], rest);
}

/** Those that a render printed. */
export const printedUndefined = (subject: Subject, blanks: readonly Blank[]): UndefinedValue[] =>
  blanks.flatMap(({ keys, place }) => describe(subject, subject.reads.at(keys), place, true) ?? []);

/** Those in any branch, if a default is so alike that one of the two names must be a slip. */
export function misnamed(subject: Subject): UndefinedValue[] {
  const { reads, defaults } = subject;
  const below = (field: Field, reach: Reach): UndefinedValue[] => {
    if (!isMapping(field.value) || !reach.paths.length) return [];
    const missing = reads.keysBelow(reach).filter((key) => field.at(key).value === undefined);
    const found = missing.slice(0, MAX_MISSING).flatMap((key) => {
      const inner = reads.below(reach, key);
      const place = alikeTo(subject, inner) && reads.firstLookUp(inner);
      return (place && describe(subject, inner, place, false)) ?? [];
    });
    return [...found, ...field.entries().flatMap(([key, inner]) => below(inner, reads.below(reach, key)))];
  };
  return below(defaults, reads.at([]));
}

function describe(subject: Subject, reach: Reach, place: Place, isPrinted: boolean): UndefinedValue | undefined {
  const { keys, paths } = reach;
  const file = fileOfSource(subject.chart, place.source);
  const last = keys.at(-1);
  if (!file || file.isPacked || typeof last !== 'string' || documentedIn(subject.chart).has(last)) return undefined;
  const start = keys.findLastIndex((_, at) => subject.reads.isScope(keys.slice(0, at)));
  const isEach = (at: number) => paths.some((path) => path.keys.at(at - keys.length) === EACH);
  const pattern = keys.map((key, at) => (typeof key === 'number' || isEach(at) ? null : key)).slice(start);
  const path = dotted(keys.slice(start).map((key) => (typeof key === 'number' ? '[]' : key))).replaceAll('.[]', '[]');
  const printedAs = !isPrinted ? undefined : standsAlone(place, typeof keys.at(-2) === 'number') ? 'null' : 'text';
  return { path, pattern, at: file.at(place), printedAs, alike: alikeTo(subject, reach) };
}

/**
 * Its action is all that a key or an item holds, and makes no string of it. `quote` prints nothing for nil, but it shows
 * that a string is expected. Only in an entry of a list, such as the hosts of an Ingress, is such a key often optional.
 */
function standsAlone({ source: { text }, start }: Place, isInEntry: boolean): boolean {
  const whole = text.slice(text.lastIndexOf('\n', start) + 1).split('\n', 1)[0] ?? '';
  const line = isInEntry ? whole.replace(/\| *quote\b/, '') : whole;
  return /^ *(?:- +)?(?:[\w./-]+: +)?\{\{[^}]*\}\}\s*$/.test(line) && !/quote|print|toString|b64enc|:=/.test(line);
}

/** The default beside a missing value that its template probably means. */
function alikeTo({ reads, defaults }: Subject, reach: Reach): UndefinedValue['alike'] {
  const [parent, key] = [reach.keys.slice(0, -1), String(reach.keys.at(-1))];
  const outer = reads.at(parent);
  const uses = reads.usesOf(reach).map(([, use]) => use);
  const isUnguarded = uses.length > 0 && uses.every((use) => SHOWING.has(use) || /^(?:printed|fallback)$/.test(use));
  const found = (keys: Path) => ({ key: dotted(keys), field: defaults.at(...parent, ...keys) });
  for (const [name, field] of defaults.at(...parent).entries()) {
    const nested = isUnguarded && key.startsWith(name) ? field.entries() : [];
    const inner = nested.find(([other]) => (name + other).toLowerCase() === key.toLowerCase());
    if (inner) return found([name, inner[0]]);
    const isUnread = !isReached(reads.below(outer, name));
    if (isUnread && (isRespelling(name, key) || (isUnguarded && sharesWords(name, key)))) return found([name]);
    if (isUnguarded && name.toLowerCase() === key.toLowerCase() && name !== key) return found([name]);
  }
  return undefined;
}

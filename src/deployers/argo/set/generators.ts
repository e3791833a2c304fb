import { groupBy, memoize } from '../../../base/collections.ts';
import type { Field } from '../../../model/field.ts';
import { buildFailure } from '../../../model/rendered.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { removeIn } from '../../../model/write.ts';
import { entry, isOpen, OPEN, STRINGS, showData } from '../../../render/gotemplate/data.ts';
import { clusters } from './clusters.ts';
import { type Expansion, type Generator, unseen } from './expansion.ts';
import { git } from './git.ts';
import { list } from './list.ts';
import { combined, doubted, flattened, opened, overlaid, type Parameters, parameters } from './parameters.ts';
import { selects } from './selector.ts';

const MAX_SETS = 10_000;

const SIMPLE = new Map<string, Generator>(Object.entries({ list, git, clusters }));

/** The generators in one item of `generators`, by name. There is nearly always one. */
export const generatorsIn = (item: Field): [string, Field][] =>
  item.entries().filter(([name, settings]) => name !== 'selector' && settings.present);

/** Runs the generator `name` of `item`. In a matrix, `outer` is the set that it is rendered with. Throws a `Failure`. */
export function generate(expansion: Expansion, item: Field, name: string, outer?: Parameters): Parameters[] {
  const settings = item.at(name);
  const run = name === 'matrix' ? matrix : name === 'merge' ? merge : simple(name);
  const sets = run(expansion, settings, outer);
  checkCount(sets.length, settings);
  const selector = item.at('selector');
  if (!selector.present) return sets;
  return sets.flatMap((set) => {
    const answer = selects(selector, { ...flattened(set.values), ...(isOpen(set.values) && { [OPEN]: true }) });
    return answer === 'no' ? [] : [doubted(set, answer === 'maybe')];
  });
}

function checkCount(count: number, settings: Field): void {
  if (count <= MAX_SETS) return;
  throw buildFailure('this generator gives more than the limit of 10,000 Applications', settings.keyOrigin);
}

const nested = (expansion: Expansion, item: Field, outer?: Parameters): Parameters[] =>
  generatorsIn(item).flatMap(([name]) => generate(expansion, item, name, outer));

const simple = (name: string) => (expansion: Expansion, written: Field, outer?: Parameters) => {
  const { interpolator } = expansion;
  const own = removeIn(removeIn(written, ['values']), ['template']);
  const settings = outer ? interpolator.tree(own, visibleIn(outer)) : own;
  const reason = `the ${name} generator asks a service for its parameters`;
  const remedy = 'none offline; the template is judged once, with unknown parameters';
  const sets = SIMPLE.get(name)?.(expansion, settings) ?? [
    unseen(expansion, { reason, remedy, at: written.keyOrigin }),
  ];
  const valued = name === 'list' ? sets : sets.map((set) => withValues(expansion, set, written.at('values'), outer));
  return settings.at('flatList').value === true ? [asOneList(valued)] : valued;
};

/** A key that a placeholder lacks must not fail the whole generator. */
const visibleIn = (set: Parameters) => (set.placeholder ? opened(set) : set).values;

function withValues({ interpolator }: Expansion, set: Parameters, written: Field, outer?: Parameters): Parameters {
  const known = visibleIn(outer ? combined(set, outer) : set);
  const entries = written.entries().map(([key, field]) => [key, interpolator.text(field, known)]);
  if (!entries.length) return set;
  const values = { values: { ...Object.fromEntries(entries), [STRINGS]: true } };
  return { ...set, values: { ...set.values, ...(interpolator.goTemplate ? values : flattened(values)) } };
}

const asOneList = (sets: readonly Parameters[]): Parameters =>
  doubted(
    parameters({ clusters: sets.map(({ values }) => values) }),
    sets.some((set) => set.placeholder),
  );

function matrix(expansion: Expansion, settings: Field, outer?: Parameters): Parameters[] {
  const [first, second, third] = settings.at('generators').items();
  if (!first || !second || third) {
    throw buildFailure('a matrix takes exactly two generators', third ?? settings.at('generators').keyOrigin);
  }
  const product: Parameters[] = [];
  for (const a of nested(expansion, first, outer)) {
    for (const b of nested(expansion, second, outer ? combined(a, outer) : a)) {
      if (!expansion.interpolator.goTemplate) checkAgreement(a, b, second);
      product.push({ ...combined(a, b), values: overlaid(b.values, a.values) });
      checkCount(product.length, settings);
    }
  }
  return product;
}

function checkAgreement(a: Parameters, b: Parameters, at: Field): void {
  const clash = Object.keys(b.values).find((key) => {
    const pair = [a.values[key], b.values[key]];
    return Object.hasOwn(a.values, key) && !pair.some(isUnknown) && showData(pair[0]) !== showData(pair[1]);
  });
  if (clash === undefined || a.placeholder || b.placeholder) return;
  const remedy = clash.startsWith('path') ? 'set pathParamPrefix' : 'rename one';
  throw buildFailure(`both generators of this matrix give ${clash}, with different values; ${remedy}`, at);
}

function merge(expansion: Expansion, settings: Field, outer?: Parameters): Parameters[] {
  const keys = settings
    .at('mergeKeys')
    .items()
    .map((key) => key.text() ?? '');
  const items = settings.at('generators').items();
  if (items.length < 2) throw buildFailure('a merge takes two generators or more', settings.at('generators').keyOrigin);
  if (!keys.length) throw buildFailure('a merge needs mergeKeys', settings.at('mergeKeys').keyOrigin);
  const keyOf = memoize((set: Parameters) => JSON.stringify(keys.map((key) => entry(set.values, key))));
  const [base = [], ...later] = items.map((item) => {
    const sets = nested(expansion, item, outer);
    checkUnique(
      sets.filter((set) => !set.placeholder && !isUnknown(keyOf(set))),
      keyOf,
      keys,
      item,
    );
    return sets;
  });
  const overrides = later.flat();
  const byKey = groupBy(overrides, keyOf);
  const unkeyed = overrides.filter((set) => isUnknown(keyOf(set)));
  let count = 0;
  return base.flatMap((set) => {
    const isKnown = !isUnknown(keyOf(set));
    const merged = ((isKnown && byKey.get(keyOf(set))) || []).reduce(combined, set);
    const possible = isKnown ? unkeyed : overrides;
    count += possible.length;
    checkCount(count, settings);
    const standIn = possible.length ? doubted(opened(merged)) : merged;
    return [standIn, ...possible.map((other) => ({ ...combined(standIn, other), overrides: merged.values }))];
  });
}

function checkUnique(
  sets: readonly Parameters[],
  keyOf: (set: Parameters) => string,
  keys: string[],
  item: Field,
): void {
  const [, repeat] = [...groupBy(sets, keyOf).values()].find((group) => group.length > 1) ?? [];
  if (!repeat) return;
  const shared = keys.map((key) =>
    Object.hasOwn(repeat.values, key) ? `${key} ${showData(repeat.values[key])}` : `no ${key}`,
  );
  const cause = `two parameter sets of one generator have ${shared.join(' and ')}, so they cannot be merged`;
  throw buildFailure(cause, repeat.elements.at(-1)?.at ?? item);
}

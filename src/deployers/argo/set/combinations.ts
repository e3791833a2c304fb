/** The two generators that combine others. Follows `MatrixGenerator` and `MergeGenerator` of Argo CD. */
import { groupBy, memoize } from '../../../base/collections.ts';
import type { Field, Mapping } from '../../../model/field.ts';
import type { Origin } from '../../../model/origin.ts';
import { buildFailure } from '../../../model/rendered.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { entry, showData } from '../../../render/gotemplate/data.ts';
import type { Expansion } from './expansion.ts';
import { combined, doubted, flattened, opened, overlaid, type Parameters, typeClash } from './parameters.ts';

const MAX_SETS = 10_000;

/** Runs one item of `generators`. A matrix renders its second with a set of its `first`. Throws a `Failure`. */
export type Child = (item: Field, first?: Parameters) => Parameters[];

export function checkCount(count: number, settings: Field): void {
  if (count <= MAX_SETS) return;
  throw buildFailure('this generator gives more than the limit of 10,000 Applications', settings.keyOrigin);
}

export function matrix({ interpolator }: Expansion, settings: Field, child: Child): Parameters[] {
  const [first, second, third] = settings.at('generators').items();
  if (!first || !second || third) {
    throw buildFailure('a matrix takes exactly two generators', third ?? settings.at('generators').keyOrigin);
  }
  const product: Parameters[] = [];
  for (const a of child(first)) {
    for (const b of child(second, a)) {
      if (interpolator.goTemplate) checkTypes(b, a, second);
      else checkAgreement(a, b, second);
      const values = interpolator.goTemplate ? overlaid(b.values, a.values) : asText({ ...b.values, ...a.values });
      product.push({ ...combined(a, b), values });
      checkCount(product.length, settings);
    }
  }
  return product;
}

/** Only `elementsYaml` gives anything but text without `goTemplate`. */
const asText = (values: Mapping): Mapping => ({ ...values, ...flattened(values, () => true) });

function checkTypes(weak: Parameters, strong: Parameters, at: Field | Origin): void {
  const key = [weak, strong].some((set) => set.placeholder || set.assumed)
    ? undefined
    : typeClash(weak.values, strong.values);
  if (key === undefined) return;
  const cause = `the controller panics when it merges the ${key} of an element or file into those of a generator, which are a map of strings; rename one`;
  throw buildFailure(cause, at);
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

export function merge({ interpolator }: Expansion, settings: Field, child: Child): Parameters[] {
  const keys = settings
    .at('mergeKeys')
    .items()
    .map((key) => key.text() ?? '');
  const items = settings.at('generators').items();
  if (items.length < 2) throw buildFailure('a merge takes two generators or more', settings.at('generators').keyOrigin);
  if (!keys.length) throw buildFailure('a merge needs mergeKeys', settings.at('mergeKeys').keyOrigin);
  const keyOf = memoize((set: Parameters) => JSON.stringify(keys.map((key) => entry(set.values, key))));
  const [base = [], ...later] = items.map((item) => {
    const sets = child(item);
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
  const overridden = (weak: Parameters, strong: Parameters): Parameters => {
    if (!interpolator.goTemplate) return { ...combined(weak, strong), values: { ...weak.values, ...strong.values } };
    checkTypes(weak, strong, strong.elements.at(-1)?.at ?? settings.keyOrigin);
    return combined(weak, strong);
  };
  let count = 0;
  return base.flatMap((set) => {
    const isKnown = !isUnknown(keyOf(set));
    const merged = ((isKnown && byKey.get(keyOf(set))) || []).reduce(overridden, set);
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

/**
 * Finds values that have no effect where they are written, but would have one at a similar path. Each is confirmed by
 * rendering again, which is done only if the chart knows such a path.
 */

import { isDeepStrictEqual } from 'node:util';
import { memoize } from '../../../base/collections.ts';
import type { UnusedValue } from '../../../model/chart.ts';
import type { Field } from '../../../model/field.ts';
import { touches } from '../../../model/field-path.ts';
import { fileOf, type Origin, originId } from '../../../model/origin.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { causedBy, removeIn, setIn } from '../../../model/write.ts';
import type { Release } from '../release/release.ts';
import type { Rendering } from '../release/rendering.ts';
import { actionsIn } from '../templates/actions.ts';
import { valuePathsIn } from '../templates/references.ts';
import { templatesIn } from '../templates/search.ts';
import { type Keys, knownValuesOf } from './known.ts';
import { mergeLayers, mergeValues, spellPath } from './merge.ts';

const MAX_PATHS = 5;

interface GivenKey {
  readonly keys: Keys;
  readonly field: Field;
  readonly isKnown: boolean;
}

/** The keys of each source of values, down to the outermost that the chart does not know. */
const givenKeys = memoize((release: Release): readonly GivenKey[] => {
  const { request, chart, members } = release;
  const sources = [
    ...(request.defaults ? [request.defaults] : []),
    ...request.values.map((layer) => mergeLayers([layer], request.at)),
  ];
  const inValues = templatesIn(release.effective.value, [])
    .flatMap(([, text]) => actionsIn(text))
    .flatMap(valuePathsIn)
    .flatMap(({ path }) => members.map(({ scope }) => [...scope, ...path]));
  const below = (parent: Field, path: Keys): GivenKey[] =>
    parent.entries().flatMap(([key, field]) => {
      const keys = [...path, key];
      const isKnown =
        isUnknown(key) || knownValuesOf(chart).knows(keys) || inValues.some((other) => touches(other, keys));
      return [{ keys, field, isKnown }, ...(isKnown ? below(field, keys) : [])];
    });
  return sources.flatMap((source) => below(source, []));
});

const isTemplated = (origin: Origin): boolean =>
  'host' in origin ? isTemplated(origin.host) : origin.kind === 'template';

/**
 * Identifies the line that sets a value. An app of apps copies one line of its values into many Applications, so there
 * the file, key and value stand for the line.
 */
const lineOf = (path: string, { origin, value }: Field): string =>
  isTemplated(origin) ? JSON.stringify([fileOf(origin), path, typeof value === 'object' || value]) : originId(origin);

const knownLines = memoize((release: Release) => {
  return new Set(
    givenKeys(release).flatMap(({ keys, field, isKnown }) => (isKnown ? [lineOf(spellPath(keys), field)] : [])),
  );
});

export const readerOf =
  (release: Release) =>
  ({ path, field }: UnusedValue): boolean =>
    knownLines(release).has(lineOf(path, field));

export async function findUnusedValues(install: Rendering): Promise<UnusedValue[]> {
  const { release } = install;
  if (release.request.open || release.request.valuesUnseen) return [];
  const ownFile = fileOf(release.chart.defaults.origin);
  const unknown = givenKeys(release).filter(({ field, isKnown }) => !isKnown && fileOf(field.origin) !== ownFile);
  return (await Promise.all(unknown.map((key) => verify(install, key)))).flat();
}

async function verify(
  { release, renderer, variant, documents }: Rendering,
  { keys, field }: GivenKey,
): Promise<UnusedValue[]> {
  const { chart, values, request, context } = release;
  const candidates = knownValuesOf(chart).near(keys, field).slice(0, MAX_PATHS);
  if (!candidates.length) return [];
  const { holdsAnchor } = await import('../../../yaml/anchors.ts');
  if (holdsAnchor(context.repository, field.origin)) return [];
  const outcomeWith = async (changed: Field) => {
    const result = await renderer.render(release, { ...variant, values: changed });
    if (!('documents' in result)) return 'fails';
    const [before, after] = [documents, result.documents].map((each) => each.map(({ value }) => value));
    return isDeepStrictEqual(before, after) ? 'same' : 'differs';
  };
  // Only a null takes a key out of the defaults.
  const without = request.defaults?.at(...keys).present
    ? setIn(values, keys, causedBy(field, null))
    : removeIn(values, keys);
  if ((await outcomeWith(without)) !== 'same') return [];
  const moved = (to: Keys) => mergeValues(setIn(causedBy(field, {}), to, field), without);
  const outcomes = await Promise.all(candidates.map((candidate) => outcomeWith(moved(candidate.keys))));
  const meant = candidates
    .filter((_, index) => outcomes[index] === 'differs')
    .map(({ keys, at }) => ({ path: spellPath(keys), at }));
  return meant.length ? [{ path: spellPath(keys), field, meant }] : [];
}

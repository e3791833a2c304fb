import type { Field, Mapping } from '../../../model/field.ts';
import { isSamePlace, type Path } from '../../../model/origin.ts';
import { causedBy, setIn } from '../../../model/write.ts';
import type { ValuesLayer } from '../request.ts';
import { spellPath } from './merge.ts';
import { parseAssignments } from './set-flag.ts';

const numbersSetBy = (layers: readonly ValuesLayer[]): [Path, Field][] =>
  layers
    .flatMap((layer) => (layer.kind === 'set' ? parseAssignments(layer.kind, layer.assignment) : []))
    .flatMap(({ path, value }) => [...value.leaves(path)])
    .filter(([, leaf]) => leaf.number() !== undefined);

/** The `helm` program gets its values as a file, which gives floats. These assignments restore the integers of `--set`. */
export const integerAssignments = (layers: readonly ValuesLayer[], values: Field): string[] =>
  numbersSetBy(layers)
    .filter(([path, leaf]) => values.at(...path).value === leaf.value)
    .map(([path, leaf]) => `${spellPath(path)}=${leaf.value}`);

/**
 * The effective values, with a `bigint` for each number that `--set` gave. That is an `int64` in Go, where any other
 * number is a float, and a million prints as `1e+06`.
 */
export function withIntegers(effective: Field, layers: readonly ValuesLayer[]): Mapping {
  let result = effective;
  for (const [path, leaf] of numbersSetBy(layers)) {
    for (const place of placesOf(path, effective)) {
      const field = effective.at(...place);
      if (field.value === leaf.value && isSamePlace(field.origin, leaf.origin))
        result = setIn(result, place, causedBy(field, BigInt(leaf.value as number)));
    }
  }
  return result.value as Mapping;
}

/** A global is also in each subchart below the chart that it was given to. */
function placesOf(path: Path, effective: Field): Path[] {
  const at = path.indexOf('global');
  if (at < 0) return [path];
  const scopes = [path.slice(0, at)];
  for (const scope of scopes)
    for (const [key, child] of effective.at(...scope).entries())
      if (child.at('global').present) scopes.push([...scope, key]);
  return scopes.map((scope) => [...scope, ...path.slice(at)]);
}

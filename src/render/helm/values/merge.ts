import { type Field, isMapping } from '../../../model/field.ts';
import type { Origin, Path } from '../../../model/origin.ts';
import { causedBy, setIn, withEntries } from '../../../model/write.ts';
import type { HelmMajor, ValuesLayer } from '../request.ts';
import { applyAssignments, parseAssignments } from './set-flag.ts';

/** Merges two values files as Helm's `MergeMaps` does: mappings merge, and anything else replaces, null too. */
export function mergeValues(base: Field, over: Field): Field {
  if (!isMapping(base.value) || !isMapping(over.value)) return over;
  return withEntries(
    base,
    over.entries().map(([key, field]) => [key, mergeValues(base.at(key), field)]),
  );
}

/** One mapping in which each value keeps its origin. Throws a `Failure` for an assignment that Helm refuses. */
export function mergeLayers(layers: readonly ValuesLayer[], at: Origin): Field {
  return layers.reduce(
    (merged, layer) => {
      if (layer.kind !== 'values') return applyAssignments(merged, parseAssignments(layer.kind, layer.assignment));
      return isMapping(layer.values.value) ? mergeValues(merged, layer.values) : merged;
    },
    causedBy(at, {}),
  );
}

/** Helm 3 reads only the first document of a values file. */
export const layersReadBy = (helm: HelmMajor, layers: readonly ValuesLayer[]): readonly ValuesLayer[] =>
  helm === 4 ? layers : layers.filter((layer) => layer.kind !== 'values' || !isLaterDocument(layer.values.origin));

const isLaterDocument = (origin: Origin): boolean => 'document' in origin && origin.document > 0 && !origin.path.length;

/** A unit's `values`, changed so that these paths of the `effective` values hold something else. */
export function overriding(values: Field, effective: Field, changes: Iterable<readonly [Path, unknown]>): Field {
  let [result, changed] = [values, effective];
  for (const [path, value] of changes) {
    changed = setIn(changed, path, causedBy(effective.at(...path), value));
    // Lists do not merge, so one is given whole.
    const firstIndex = path.findIndex((key) => typeof key === 'number');
    const whole = firstIndex < 0 ? path : path.slice(0, firstIndex);
    result = setIn(result, whole, changed.at(...whole));
  }
  return result;
}

/** A path as `--set` spells it: `a.b[0].c`. */
export const spellPath = (path: Path): string =>
  path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key.replace(/[\\.,=[]/g, '\\$&')}`))
    .join('')
    .slice(1);

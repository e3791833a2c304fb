import { type Field, isMapping } from '../../../model/field.ts';
import type { Origin, Path } from '../../../model/origin.ts';
import { Failure } from '../../../model/rendered.ts';
import { causedBy, setIn, withEntries } from '../../../model/write.ts';
import type { HelmMajor, ValuesLayer } from '../request.ts';
import { type Assignment, applyAssignments, parseAssignments } from './set-flag.ts';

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

/** Throws a `Failure` for an assignment that goes through a value of another type, on which Helm's `strvals` fails. */
export function checkAssignments(layers: readonly ValuesLayer[], at: Origin): void {
  if (layers.every(({ kind }) => kind === 'values')) return;
  let merged = causedBy(at, {});
  for (const layer of layers) {
    if (layer.kind === 'values') merged = mergeValues(merged, layer.values);
    else
      for (const assignment of parseAssignments(layer.kind, layer.assignment)) {
        if (layer.kind !== 'set-json') checkPath(merged, assignment);
        merged = applyAssignments(merged, [assignment]);
      }
  }
}

function checkPath(values: Field, { path, value }: Assignment): void {
  for (const [depth, key] of path.entries()) {
    const holder = values.at(...path.slice(0, depth));
    // Helm replaces an item of a list that has another type.
    if (!holder.present || holder.unknown || typeof path[depth - 1] === 'number') return;
    if (typeof key === 'number' ? Array.isArray(holder.value) : isMapping(holder.value)) continue;
    const [wanted, name] = [typeof key === 'number' ? 'list' : 'mapping', spellPath(path.slice(0, depth))];
    const related = [{ at: holder.origin, label: `${name} is set here` }];
    throw new Failure('build', `Helm cannot set ${spellPath(path)}, since ${name} is not a ${wanted}`, value, related);
  }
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

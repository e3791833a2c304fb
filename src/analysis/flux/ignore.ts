import { pointerTo } from '../../model/field-path.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Path } from '../../model/origin.ts';
import type { FluxUnit } from '../../model/world.ts';

/** Whether a rule in `spec.ignore` may leave this field of an object as the cluster has it. */
export function isIgnoredByFlux(unit: FluxUnit, object: KubeObject, path: Path): boolean {
  const pointer = pointerTo(path);
  return unit
    .ignoredPaths(object)
    .some((ignored) => ignored.unknown || `${pointer}/`.startsWith(`${ignored.string()}/`));
}

/** Whether a change makes the deployer run at all. */

import { isDeepStrictEqual } from 'node:util';
import { differences } from '../../../model/differences.ts';
import { referenceId } from '../../../model/object.ts';
import { isInFullView } from '../../../model/rendered.ts';
import type { ArgoUnit, Unit, World } from '../../../model/world.ts';
import { isTracked } from '../../../tools/argo/hooks.ts';
import { isSurelyIgnored } from '../../argo/ignore-differences.ts';

/** Whether the change makes an Application OutOfSync in a way that automated sync acts on. `undefined` if that is not in view. */
export function startsSync(world: World, { before, after }: { before: Unit; after: ArgoUnit }): boolean | undefined {
  const olds = new Map(before.objects.filter(isTracked).map((object) => [referenceId(object), object]));
  for (const object of after.objects.filter(isTracked)) {
    const old = olds.get(referenceId(object));
    olds.delete(referenceId(object));
    if (!old) return true;
    if (isDeepStrictEqual(old.value, object.value)) continue;
    const changed = differences({ path: [], before: old, after: object });
    if (changed.some(({ path }) => !isSurelyIgnored(world, after, object, path))) return true;
  }
  if ([...olds.values()].some((object) => after.lifecycle().prunes(object, before))) return true;
  return isInFullView(before) && isInFullView(after) ? false : undefined;
}

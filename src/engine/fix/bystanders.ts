import { groupBy } from '../../base/collections.ts';
import type { KubeObject } from '../../model/object.ts';
import { fileOf, originId } from '../../model/origin.ts';
import type { Unit, World } from '../../model/world.ts';
import type { Verdict } from '../judge.ts';

/** Equal for the copies that overlays and renders make of one written object. */
const sourceOf = ({ origin, kind }: KubeObject): string =>
  origin.kind === 'template' ? `${fileOf(origin)}\0${kind}` : originId(origin);

/**
 * For a verdict, the other units that deploy the same written object and draw no such verdict. An edit that changes
 * behaviour may be wrong for them: one overlay's autoscaler is no reason to take `replicas` from another.
 */
export function bystandersIn(world: World, verdicts: readonly Verdict[]): (verdict: Verdict) => Unit[] {
  const faultOf = ({ rule }: Verdict, object: KubeObject) => `${rule.id}\0${sourceOf(object)}`;
  const faults = groupBy(verdicts, (verdict) => verdict.object && faultOf(verdict, verdict.object));
  let users: Map<string, { unit: Unit }[]> | undefined;
  return (verdict) => {
    const { object, unit } = verdict;
    if (!object || object === unit?.declaration) return [];
    users ??= groupBy(
      world.units().flatMap((user) => user.objects.map((copy) => ({ unit: user, source: sourceOf(copy) }))),
      ({ source }) => source,
    );
    const faulty = new Set(faults.get(faultOf(verdict, object))?.map((other) => other.unit));
    const all = users.get(sourceOf(object))?.map((user) => user.unit) ?? [];
    // A fault that is judged from outside, such as in a dependency, says nothing of the units that apply the object.
    return all.some((user) => faulty.has(user)) ? all.filter((user) => !faulty.has(user)) : [];
  };
}

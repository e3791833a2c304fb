import { groupBy } from '../../base/collections.ts';
import type { KubeObject } from '../../model/object.ts';
import { fileOf, originId } from '../../model/origin.ts';
import type { Unit, World } from '../../model/world.ts';
import type { JudgedReport } from '../judge.ts';

/** Equal for the copies that overlays and renders make of one written object. */
const sourceOf = ({ origin, kind }: KubeObject): string =>
  origin.kind === 'template' ? `${fileOf(origin)}\0${kind}` : originId(origin);

/**
 * For a report, the other units that deploy the same written object and draw no such report. An edit that changes
 * behaviour may be wrong for them: one overlay's autoscaler is no reason to take `replicas` from another.
 */
export function bystandersIn(world: World, reports: readonly JudgedReport[]): (report: JudgedReport) => Unit[] {
  const faultOf = ({ rule }: JudgedReport, object: KubeObject) => `${rule.id}\0${sourceOf(object)}`;
  const faults = groupBy(reports, (report) => report.object && faultOf(report, report.object));
  let users: Map<string, { unit: Unit }[]> | undefined;
  return (report) => {
    const { object, unit } = report;
    if (!object || object === unit?.declaration) return [];
    users ??= groupBy(
      world.units().flatMap((user) => user.objects.map((copy) => ({ unit: user, source: sourceOf(copy) }))),
      ({ source }) => source,
    );
    const faulty = new Set(faults.get(faultOf(report, object))?.map((other) => other.unit));
    const all = users.get(sourceOf(object))?.map((user) => user.unit) ?? [];
    // A fault that is judged from outside, such as in a dependency, says nothing of the units that apply the object.
    return all.some((user) => faulty.has(user)) ? all.filter((user) => !faulty.has(user)) : [];
  };
}

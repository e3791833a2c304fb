/** Faults of a chart's objects that other values would mend. */

import type { Fault, FaultKind } from '../../kube/validation/faults.ts';
import { hasDoubt } from '../../model/doubt.ts';
import { fileOf } from '../../model/origin.ts';
import type { Unit, World } from '../../model/world.ts';

/** It has a chart, and some of the values that the chart is given are out of view. */
export const lacksValues = (unit: Unit): boolean =>
  unit.charts.length > 0 && (hasDoubt(unit, 'values-unseen') || unit.gaps.some(({ hides }) => !hides));

const SETTING_OF: Partial<Record<FaultKind, RegExp>> = {
  restartMissing: /Values[\w.]{0,200}restartPolicy/i,
  noVolume: /Values[\w.]{0,200}volumes/i,
};

/** Whether a fault looks like the result of an empty value, which leaves a hole in a text or leaves a whole key out. */
export function awaitsValue({ repository }: World, { kind, field, other }: Fault): boolean {
  const setting = SETTING_OF[kind];
  if (setting?.test(repository.textOf(fileOf(field.origin)) ?? '')) return true;
  if (!field.present) return field.value === null || !setting;
  if (kind === 'missing' || kind === 'noChoice' || (kind === 'forbidden' && !other?.isSet)) return true;
  return /^$|^[-._]|[-._]$|\.[-.]|-\./.test(field.string() ?? '?');
}

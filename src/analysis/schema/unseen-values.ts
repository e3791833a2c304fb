import { hasDoubt } from '../../model/doubt.ts';
import type { Field } from '../../model/field.ts';
import { fileOf } from '../../model/origin.ts';
import type { Applied } from './applied.ts';

/**
 * Whether a template wrote this field empty for want of a value that the real render may have: a default of a
 * dependency that is out of view, or one that a guessed values file leaves to another.
 */
export function awaitsUnseenValue({ unit, cluster }: Applied, { value, origin }: Field): boolean {
  if (!unit || origin.kind !== 'template' || (value !== null && value !== '')) return false;
  if ([unit, unit.parent].some((each) => hasDoubt(each, 'values-guessed'))) return true;
  const template = cluster.world.repository.textOf(fileOf(origin)) ?? '';
  return unit.charts
    .flatMap((chart) => chart.missingDependencies.map(({ name, alias }) => alias ?? name))
    .some((key) => template.includes(`.Values.${key}.`) || template.includes(`.Values "${key}"`));
}

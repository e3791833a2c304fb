import type { Coverage } from '../model/result.ts';
import type { Unit } from '../model/world.ts';
import { gapsOf } from './gaps.ts';
import type { Project } from './project.ts';

/** Counts the units by how much of each was seen. */
export function coverageOf(project: Project, units: readonly Unit[]): Coverage {
  const counts = { checked: 0, needFetch: 0, fetchFailed: 0, partlyChecked: 0, notChecked: 0 };
  for (const unit of units) counts[viewOf(project, unit)]++;
  return counts;
}

function viewOf(project: Project, unit: Unit): keyof Coverage {
  const gaps = gapsOf(project, unit);
  if (!gaps.length) return 'checked';
  if (gaps.every(({ download }) => download === 'needed')) return 'needFetch';
  if (gaps.every(({ download }) => download)) return 'fetchFailed';
  return unit.objects.length ? 'partlyChecked' : 'notChecked';
}

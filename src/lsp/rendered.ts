import type { RenderedUnit } from '../model/rendering.ts';
import { inert } from '../report/escape.ts';
import { objectStream, problemsOf } from '../report/objects.ts';

/** The objects as YAML, under comments on what is missing from them. */
export function renderedText(units: readonly RenderedUnit[]): string {
  const remarks = units.flatMap((unit) => {
    const problems = problemsOf(unit);
    return problems.length || unit.objects.length ? problems : `${unit.label} has no objects`;
  });
  const header = units.length ? [...new Set(remarks)] : ['Nothing that is deployed reads this file.'];
  return header.map((remark) => `# ${inert(remark)}\n`).join('') + objectStream(units);
}

import type { RenderedUnit } from '../model/rendering.ts';
import { inert } from '../report/escape.ts';
import { objectStream } from '../report/objects.ts';

/** The objects as YAML, under comments on what is missing from them. */
export function renderedText(units: readonly RenderedUnit[]): string {
  const remarks = units.flatMap(({ label, failures, gaps, objects }) => [
    ...failures.map((message) => `${label} does not build: ${message}`),
    ...gaps.map((reason) => `${label} was not seen in full: ${reason}`),
    ...(failures.length || gaps.length || objects.length ? [] : [`${label} has no objects`]),
  ]);
  const header = units.length ? [...new Set(remarks)] : ['Nothing that is deployed reads this file.'];
  return header.map((remark) => `# ${inert(remark)}\n`).join('') + objectStream(units);
}

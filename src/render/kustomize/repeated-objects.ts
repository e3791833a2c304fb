import type { RenderedChart } from '../../model/chart.ts';
import type { KubeObject } from '../../model/object.ts';
import { Failure } from '../../model/rendered.ts';
import { isUnknown } from '../../model/unknown.ts';
import { helmHookOf } from '../../tools/helm/hooks.ts';
import { Resource } from './resource.ts';

/** Helm lets a chart write an object twice. kustomize's `NewResMapFromBytes` refuses the second. */
export function repeatedObjectFailure(
  objects: readonly KubeObject[],
  charts: readonly RenderedChart[],
): Failure | undefined {
  const seen = new Map<string, KubeObject>();
  for (const object of objects) {
    const { id, name } = new Resource(object);
    // Two stand-ins may be equal where the real names are not.
    if (!name || isUnknown(id) || charts.some(({ shownNames }) => shownNames?.has(name))) continue;
    const first = seen.get(id);
    const actions = new Set([first?.provenance.only, object.provenance.only]);
    if (first && !(actions.has('install') && actions.has('upgrade'))) return failureOf(first, object);
    seen.set(id, object);
  }
  return undefined;
}

function failureOf(first: KubeObject, second: KubeObject): Failure {
  const [other, blamed] = helmHookOf(first) && !helmHookOf(second) ? [second, first] : [first, second];
  const how = helmHookOf(blamed) && !helmHookOf(other) ? 'both as a hook and as a plain object' : 'twice';
  const related = [{ at: other.at('metadata', 'name').origin, label: `the other ${other.shortTitle}` }];
  const cause = `the chart writes ${blamed.shortTitle} ${how}, which kustomize refuses`;
  return new Failure('build', cause, blamed.at('metadata', 'name'), related);
}

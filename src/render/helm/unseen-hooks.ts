import { HOOK } from '../../analysis/helm/hooks.ts';
import { isWorkload } from '../../kube/pods.ts';
import type { KubeObject } from '../../model/object.ts';
import { unknownValue } from '../../model/unknown.ts';
import { causedBy, mappingOf } from '../../model/write.ts';
import { templatesOf } from './load.ts';
import type { Rendering } from './render.ts';

/** Where a missing helper should have written the annotations, and the chart knows of hooks, an object may be one. */
export function withUnseenHooks(objects: readonly KubeObject[], { task, variant }: Rendering): readonly KubeObject[] {
  const { chart, effective } = task.plan;
  if (!variant.stubs?.size) return objects;
  const texts = [JSON.stringify(effective.value), ...templatesOf(chart).map(({ text }) => text)];
  if (!texts.some((text) => text.includes(HOOK))) return objects;
  return objects.map((object) => {
    const annotations = object.at('metadata', 'annotations');
    if (annotations.value !== null || isWorkload(object)) return object;
    const unknown = mappingOf([[HOOK, causedBy(annotations, unknownValue('…'))]], annotations);
    return object.with(['metadata', 'annotations'], unknown);
  });
}

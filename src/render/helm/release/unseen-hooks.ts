import { isWorkload } from '../../../kube/pods.ts';
import type { KubeObject } from '../../../model/object.ts';
import { unknownValue } from '../../../model/unknown.ts';
import { causedBy, mappingOf } from '../../../model/write.ts';
import { HELM_HOOK } from '../../../tools/helm/hooks.ts';
import { templatesOf } from '../chart/load.ts';
import type { Rendering } from './rendering.ts';

/**
 * A helper that had to be stubbed may have been meant to write an object's annotations. If they came out empty and the
 * chart mentions hooks anywhere, it is unknown whether the object is a hook.
 */
export function withUnseenHooks(
  objects: readonly KubeObject[],
  { release, variant }: Rendering,
): readonly KubeObject[] {
  const { chart, effective } = release;
  // The stub of a helper that writes a word is an unknown word, which leaves nothing empty.
  if (![...(variant.stubs?.values() ?? [])].includes('')) return objects;
  const texts = [JSON.stringify(effective.value), ...templatesOf(chart).map(({ text }) => text)];
  if (!texts.some((text) => text.includes(HELM_HOOK))) return objects;
  return objects.map((object) => {
    const annotations = object.at('metadata', 'annotations');
    if (annotations.value !== null || isWorkload(object)) return object;
    const unknown = mappingOf([[HELM_HOOK, causedBy(annotations, unknownValue('…'))]], annotations);
    return object.with(['metadata', 'annotations'], unknown);
  });
}

/** What each Alert watches. */

import { flatMap, memoize } from '../../base/collections.ts';
import { fluxKinds } from '../../kube/kinds.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, mayShareNamespace, type Reference } from '../../model/object.ts';
import { mayEqual } from '../../model/unknown.ts';
import type { World } from '../../model/world.ts';
import { NOTIFICATION_GROUP } from '../../tools/flux/kinds.ts';
import { peersOf } from './lookup.ts';
import { type ClusterObject, objectsOfKind } from './objects.ts';

export interface Alert extends ClusterObject {
  readonly sources: readonly EventSource[];
}

/** An entry of `eventSources`. Its namespace defaults to the Alert's, and the name `*` stands for all. */
export interface EventSource extends Reference {
  readonly entry: Field;
}

export const alertsIn = memoize((world: World): readonly Alert[] =>
  objectsOfKind(world, NOTIFICATION_GROUP, 'Alert').map((placed) => ({
    ...placed,
    sources: placed.object
      .at('spec', 'eventSources')
      .items()
      .map((entry) => {
        const kind = entry.at('kind').text() ?? '';
        const group = fluxKinds.find((known) => known.kind === kind)?.group ?? '';
        const namespace = entry.at('namespace').text() || placed.object.namespace;
        return { entry, group, kind, namespace, name: entry.at('name').text() ?? '' };
      }),
  })),
);

export function watches(source: EventSource, object: KubeObject): boolean {
  if (source.kind !== object.kind || !mayShareNamespace(source.namespace, object.namespace)) return false;
  if (source.name !== '*' && !mayEqual(source.name, object.name)) return false;
  const labels = source.entry.at('matchLabels').entries();
  return labels.every(([key, value]) => isSetByControllers(key) || mayEqual(value.text(), object.label(key).text()));
}

const isSetByControllers = (label: string): boolean => /fluxcd\.(io|controlplane\.io)\/|\/managed-by$/.test(label);

/** The objects in view of a source's kind, in any namespace. */
export const candidatesFor = ({ cluster }: Alert, { group, kind }: EventSource): KubeObject[] =>
  flatMap(peersOf(cluster), (peer) => peer.all(group, kind));

/** Whether a gap could hold an object that the source watches. */
export const mayWatchUnseen = ({ cluster, unit }: Alert, { group, kind, namespace }: EventSource): boolean =>
  hasDoubt(unit, 'open-input') || cluster.find({ group, kind, namespace, name: '' }).is === 'unknown';

import { type Field, isMapping } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';

const KEYS = {
  force: 'kustomize.toolkit.fluxcd.io/force',
  ssa: 'kustomize.toolkit.fluxcd.io/ssa',
  reconcile: 'kustomize.toolkit.fluxcd.io/reconcile',
  prune: 'kustomize.toolkit.fluxcd.io/prune',
  decrypt: 'kustomize.toolkit.fluxcd.io/decrypt',
  substitute: 'kustomize.toolkit.fluxcd.io/substitute',
};

export type Marker = keyof typeof KEYS;

/** The label and the annotation by which an object can steer kustomize-controller. Either may be absent. */
export const markerFields = (object: KubeObject, marker: Marker): [annotation: Field, label: Field] => [
  object.annotation(KEYS[marker]),
  object.label(KEYS[marker]),
];

/** Few objects have any, so this comes before the look at each marker. */
export const hasMarkers = (object: KubeObject): boolean => {
  const metadata = object.at('metadata');
  return holdsMarker(metadata.at('annotations').value) || holdsMarker(metadata.at('labels').value);
};

const holdsMarker = (entries: unknown): boolean =>
  isMapping(entries) && Object.keys(entries).some((key) => key.startsWith('kustomize.toolkit.'));

/** Whether the `ssa` annotation asks for a merge. Unlike `isMarked`, this does not read the label. */
export const hasMergeAnnotation = (object: KubeObject): boolean =>
  object.annotation(KEYS.ssa).string()?.toLowerCase() === 'merge';

/** `value` is in lower case. Flux ignores case in every marker but `substitute`. */
export const isMarked = (object: KubeObject, marker: Marker, value: string): boolean =>
  hasMarkers(object) &&
  markerFields(object, marker).some(
    (field) => (marker === 'substitute' ? field.string() : field.string()?.toLowerCase()) === value,
  );

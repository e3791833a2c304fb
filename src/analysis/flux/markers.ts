import type { Field } from '../../model/field.ts';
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

/** `value` is in lower case. Flux ignores case in every marker but `substitute`. */
export const isMarked = (object: KubeObject, marker: Marker, value: string): boolean =>
  markerFields(object, marker).some(
    (field) => (marker === 'substitute' ? field.string() : field.string()?.toLowerCase()) === value,
  );

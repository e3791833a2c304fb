import { Field } from '../../../src/model/field.ts';
import { KubeObject } from '../../../src/model/object.ts';
import { startOf } from '../../../src/model/origin.ts';

export const fieldOf = (value: unknown): Field => new Field(value, startOf('test.yaml'));

export const objectOf = (apiVersion: string, kind: string, name: string, rest: object = {}): KubeObject =>
  new KubeObject(fieldOf({ apiVersion, kind, metadata: { name, namespace: 'shop' }, ...rest }));

/** A Job with these annotations. A key without a prefix is Argo CD's. */
export function annotated(annotations: Record<string, string>): KubeObject {
  const entries = Object.entries(annotations).map(([key, value]) => [
    key.includes('/') ? key : `argocd.argoproj.io/${key}`,
    value,
  ]);
  return objectOf('batch/v1', 'Job', '', { metadata: { name: 'migrate', annotations: Object.fromEntries(entries) } });
}

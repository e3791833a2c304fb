/** Which pods each Service selects. */

import { cachePer, groupBy, memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, mayShareNamespace } from '../../model/object.ts';
import { isUnknown, mayEqual } from '../../model/unknown.ts';
import type { Unit } from '../../model/world.ts';
import { isFinal, objectsAround, type Workload, workloadsIn } from './workloads.ts';

/** A Service that finds its endpoints by a selector. */
export interface Service {
  readonly object: KubeObject;
  readonly selector: readonly (readonly [key: string, wanted: Field])[];
  readonly ports: readonly Field[];
}

/** The labels that Kubernetes' own controllers, and Argo Rollouts, add to a pod. */
const ADDED_LABEL =
  /^(?:(?:statefulset|apps|batch)\.kubernetes\.io\/|controller-(?:revision-hash|uid)$|job-name$)|pod-template-(?:hash|generation)$/;

function serviceOf(object: KubeObject): Service[] {
  if (!object.is('', 'Service') || object.at('spec', 'type').value === 'ExternalName') return [];
  const selector = object
    .at('spec', 'selector')
    .entries()
    .filter(([key, wanted]) => wanted.present && !ADDED_LABEL.test(key));
  return selector.length ? [{ object, selector, ports: object.at('spec', 'ports').items() }] : [];
}

const servicesIn = memoize((objects: readonly KubeObject[]): readonly Service[] => objects.flatMap(serviceOf));

export const finalServicesOf = (unit: Unit): Service[] =>
  servicesIn(unit.objects).filter(({ object }) => isFinal(unit, object));

/** The entries of a selector that a workload's pods certainly do not meet. */
export function unmetBy({ selector }: Service, { labels }: Workload): Service['selector'] {
  const unmet = selector.filter(([key, wanted]) => !isUnknown(key) && !mayEqual(labels.at(key).text(), wanted.text()));
  return unmet.length && (labels.unknown || labels.entries().some(([key]) => isUnknown(key))) ? [] : unmet;
}

export const maySelect = (service: Service, workload: Workload): boolean =>
  mayShareNamespace(service.object.namespace, workload.object.namespace) && !unmetBy(service, workload).length;

const placeOf = ({ object: { namespace } }: Workload) => (isUnknown(namespace) ? undefined : namespace);

const workloadsByNamespace = memoize((objects: readonly KubeObject[]) => groupBy(workloadsIn(objects), placeOf));

/** The workloads around a unit that may be in a namespace. */
export function workloadsNear(unit: Unit, namespace: string | undefined): readonly Workload[] {
  const objects = objectsAround(unit);
  if (!namespace || isUnknown(namespace)) return workloadsIn(objects);
  const byNamespace = workloadsByNamespace(objects);
  return [...(byNamespace.get(namespace) ?? []), ...(byNamespace.get(undefined) ?? [])];
}

/** The workloads whose pods a Service may select: those of its own unit, else those of its cluster. */
export function backendsOf(unit: Unit, service: Service): readonly Workload[] {
  const isSelected = (workload: Workload) => maySelect(service, workload);
  const own = backendsAmong(unit.objects, service.object, () => workloadsIn(unit.objects).filter(isSelected));
  return own.length ? own : workloadsNear(unit, service.object.namespace).filter(isSelected);
}

const backendsAmong = cachePer<readonly KubeObject[], KubeObject, readonly Workload[]>();

export const servicesSelecting = (unit: Unit, workload: Workload): Service[] =>
  servicesIn(objectsAround(unit)).filter((service) => maySelect(service, workload));

/** What a pod must have before it can start or do its work, whoever deploys it. */

import { getOrMake, groupBy, memoize, uniqueBy } from '../../base/collections.ts';
import { containersOf, isJob, isWorkload, podOf } from '../../kube/pods.ts';
import type { MissingDependency } from '../../model/chart.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Unit } from '../../model/world.ts';
import {
  environmentOf,
  type FindData,
  hostsInCommand,
  hostsInEnvironment,
  initContainersOf,
  jobNamesIn,
  type Text,
} from './containers.ts';
import { podReferences } from './pod-references.ts';
import { secretWrittenBy } from './writers.ts';

export interface Need {
  /** A connection gives two needs: the Service, and the workload that it selects. */
  readonly how: 'uses' | 'waits for' | 'connects to';
  readonly kind: string;
  readonly name: string;
  /** The field that refers to it. */
  readonly at: Field;
  /**
   * The unit's objects that meet the need, in the order rendered. Any one will do; none means that it comes from
   * elsewhere.
   */
  readonly objects: readonly KubeObject[];
  /** `objects`, and for a Secret the custom resources that write it. These matter for order, but not for deletion. */
  readonly suppliers: readonly KubeObject[];
  /** The chart dependency that was not rendered, and stands for an ordinary Service and workload. */
  readonly dependency?: MissingDependency;
}

const DATABASE_PORTS = new Set<unknown>([1433, 1521, 3306, 5432, 26257, 27017]);
const DATABASE_CHARTS = new Set(['postgresql', 'mysql', 'mariadb', 'mongodb']);
const SERVER_CHARTS = new Set([...DATABASE_CHARTS, 'redis', 'valkey', 'rabbitmq']);

/** A Deployment, StatefulSet, DaemonSet or ReplicaSet that is not scaled to nothing. */
export const isRunningWorkload = (object: KubeObject): boolean =>
  isWorkload(object) && object.at('spec', 'replicas').value !== 0;

/** A Job or a bare Pod. It fails for good if a need is unmet, whereas a workload is restarted until the need is met. */
export const runsOnce = (object: KubeObject): boolean => isJob(object) || object.is('', 'Pod');

const indexOf = memoize((unit: Unit) => ({
  byName: groupBy(unit.objects, (object) => object.name),
  bySecret: groupBy(unit.objects, (object) => secretWrittenBy(object)?.text()),
  needs: new Map<KubeObject, readonly Need[]>(),
}));

/** The needs of an object's pod spec, one for each thing needed. Nothing for an object that has no pods. */
export function needsOf(unit: Unit, object: KubeObject): readonly Need[] {
  if (!podOf(object)) return [];
  return getOrMake(indexOf(unit).needs, object, () => {
    const needs = [
      ...uses(unit, object),
      ...waits(unit, object),
      ...(runsOnce(object) ? connections(unit, object) : []),
    ];
    return uniqueBy(needs, ({ kind, name }) => `${kind}/${name}`);
  });
}

const namespaceOf = (unit: Unit, object: KubeObject): string | undefined =>
  object.namespace ?? unit.target().defaultNamespace;

/** Whether an object is in the namespace of `user`. One that is not known matches any. */
function beside(unit: Unit, user: KubeObject): (object: KubeObject) => boolean {
  const namespace = namespaceOf(unit, user);
  return (object) => !namespace || (namespaceOf(unit, object) ?? namespace) === namespace;
}

const named = (unit: Unit, group: string, kind: string, name: string): KubeObject[] =>
  indexOf(unit)
    .byName.get(name)
    ?.filter((object) => object.is(group, kind)) ?? [];

const dataBeside =
  (unit: Unit, user: KubeObject): FindData =>
  (kind, name) =>
    named(unit, '', kind, name).findLast(beside(unit, user));

function needFor(how: Need['how'], objects: readonly KubeObject[], at: Field): Need[] {
  const [first] = objects;
  return first ? [{ how, kind: first.kind, name: first.name, at, objects, suppliers: objects }] : [];
}

function uses(unit: Unit, user: KubeObject): Need[] {
  const isBeside = beside(unit, user);
  const required = podReferences(user).filter(({ optional }) => !optional);
  return required.map(({ kind, name, at }) => {
    const objects = named(unit, '', kind, name).filter(isBeside);
    const writers = kind === 'Secret' ? (indexOf(unit).bySecret.get(name)?.filter(isBeside) ?? []) : [];
    return { how: 'uses', kind, name, at, objects, suppliers: [...objects, ...writers] };
  });
}

function waits(unit: Unit, user: KubeObject): Need[] {
  const jobs = (name: string) => named(unit, 'batch', 'Job', name).filter(beside(unit, user));
  return initContainersOf(user)
    .flatMap((container) => jobNamesIn(container, environmentOf(container, dataBeside(unit, user))))
    .flatMap(({ text, at }) => (text && text !== user.name ? needFor('waits for', jobs(text), at) : []));
}

function connections(unit: Unit, user: KubeObject): Need[] {
  return containersOf(user).flatMap((container) => {
    const environment = environmentOf(container, dataBeside(unit, user));
    return [
      ...hostsInCommand(container, environment).flatMap((host) => connection(unit, user, host, 'any')),
      // A Job often inherits the whole environment of its application, and uses only the database.
      ...hostsInEnvironment(environment).flatMap((host) => connection(unit, user, host, 'database')),
    ];
  });
}

function connection(unit: Unit, user: KubeObject, host: Text, counts: 'any' | 'database'): Need[] {
  const [name = '', namespace, zone = 'svc'] = host.text.split('.');
  if (zone !== 'svc') return [];
  const services = named(unit, '', 'Service', name).filter(
    namespace ? (service) => namespaceOf(unit, service) === namespace : beside(unit, user),
  );
  const service = services.at(-1);
  if (!service) {
    const dependency = dependencyServing(unit, name, namespace);
    if (!dependency || (counts === 'database' && !DATABASE_CHARTS.has(dependency.name))) return [];
    return [{ how: 'connects to', kind: 'Service', name, at: host.at, objects: [], suppliers: [], dependency }];
  }
  const ports = service.at('spec', 'ports').items();
  const numbers = ports.flatMap((port) => [port.at('port').value, port.at('targetPort').value]);
  if (counts === 'database' && !numbers.some((number) => DATABASE_PORTS.has(number))) return [];
  const workloads = needFor('connects to', selectedBy(unit, service), host.at);
  return workloads.length ? [...needFor('connects to', services, host.at), ...workloads] : [];
}

function selectedBy(unit: Unit, service: KubeObject): KubeObject[] {
  const selector = service.at('spec', 'selector').entries();
  const isSelected = (workload: KubeObject) =>
    selector.every(([key, value]) => podOf(workload)?.at('metadata', 'labels', key).text() === value.text());
  return selector.length ? unit.objects.filter(isRunningWorkload).filter(beside(unit, service)).filter(isSelected) : [];
}

function dependencyServing(unit: Unit, host: string, namespace: string | undefined): MissingDependency | undefined {
  return unit.charts
    .filter((chart) => !namespace || chart.namespace === namespace)
    .flatMap(({ release, missingDependencies }) =>
      missingDependencies.filter(({ name, alias }) => host.startsWith(`${release}-${alias ?? name}`)),
    )
    .find(({ name, values }) => SERVER_CHARTS.has(name) && !mentionsOrder(values));
}

/** Whether a dependency's values mention hooks or waves, and so may change when its objects are applied. */
const mentionsOrder = (values: Field): boolean =>
  [...values.leaves()].some(
    ([path, leaf]) => leaf.present && /(?<!web)hook|wave/i.test(`${path.join(' ')} ${leaf.text()}`),
  );

import {
  type ArgoUnit,
  applicationOption,
  applicationsOf,
  type Cluster,
  defineRule,
  type Field,
  groupBy,
  idleNamespaceFor,
  isRelease,
  isTracked,
  isUnknown,
  type KubeObject,
  memoize,
  type Report,
  someTitles,
  type Unit,
  type World,
} from '../../src/analysis/index.ts';
import { chartNamespacesOf } from './namespace-missing/chart-namespaces.ts';

const FAILS = 'unless it is made elsewhere, the dry run passes and the apply then fails';

export default defineRule({
  id: 'argo/namespace-missing',
  level: 'note',
  messages: {
    none: {
      problem: 'neither the destination nor {{list objects}} has a namespace',
      effect: 'the Application shows InvalidSpecError, and cannot sync',
      fix: 'set destination.namespace',
    },
    notMade: {
      problem: 'nothing in the repository makes the namespace {{namespace}}',
      effect: FAILS,
      fix: 'add a Namespace{{#if isDestination}}, or the sync option CreateNamespace=true{{/if}}',
    },
    idle: {
      problem: 'nothing makes the namespace {{namespace}}, and nothing goes to {{made}}, which this Application makes',
      effect: FAILS,
      fix: 'write {{made}}, or rename the Namespace',
    },
    otherMade: {
      problem: 'CreateNamespace=true makes {{made}}, where nothing goes, and nothing makes {{namespace}}',
      effect: FAILS,
      fix: 'give the objects and destination.namespace the same namespace',
    },
  },
  units: applicationsOf,
  *checkUnit(unit, world) {
    const byNamespace = groupBy(unit.objects, (object) => object.namespace);
    const unplaced = byNamespace.get(undefined)?.filter((object) => isTracked(object) && isNamespaced(unit, object));
    if (unplaced?.length && !unit.destination.namespace && unit.destination.field.present) {
      const related = [{ at: unplaced[0]?.at('metadata', 'name'), label: 'it has no namespace' }];
      const at = unit.destination.field.keyOrigin;
      yield {
        message: 'none',
        data: { objects: someTitles(unplaced) },
        level: 'error',
        at,
        unit,
        object: unit.declaration,
        related,
      };
    }
    yield* inMissingNamespaces(world, unit, byNamespace);
  },
});

const isNamespaced = (unit: ArgoUnit, object: KubeObject): boolean =>
  unit.cluster.scopeOf(object.group, object.kind) === 'namespaced';

function* inMissingNamespaces(
  world: World,
  unit: ArgoUnit,
  byNamespace: ReadonlyMap<string | undefined, readonly KubeObject[]>,
): Generator<Report<'idle' | 'notMade' | 'otherMade'>> {
  const isMissing = (name: string | undefined): name is string => Boolean(name && !isMade(world, unit.cluster, name));
  for (const [namespace, objects] of byNamespace) {
    if (!isMissing(namespace)) continue;
    const object = objects.find((each) => isTracked(each) && isNamespaced(unit, each));
    if (!object) continue;
    const idle = besideIdle(unit, object.at('metadata', 'namespace'), unit.objects);
    if ((!idle && mayBeHidden(unit.cluster, namespace)) || writtenIn(world).has(namespace)) continue;
    yield idle ? { ...idle, object } : notMade(unit, object, byNamespace.has(unit.destination.namespace));
  }
  yield* chartNamespacesOf(world.repository, unit)
    .filter(({ at }) => !byNamespace.has(at.text()) && isMissing(at.text()))
    .flatMap(({ at, beside }) => {
      const idle = besideIdle(unit, at, beside);
      return idle && !writtenIn(world).has(at.text() ?? '') ? idle : [];
    });
}

function besideIdle(unit: ArgoUnit, at: Field, objects: readonly KubeObject[]): Report<'idle'> | undefined {
  const namespace = at.text() ?? '';
  const idle = idleNamespaceFor(namespace, objects, unit.cluster);
  if (!idle) return undefined;
  const related = [{ at: idle.at('metadata', 'name'), label: 'this one is made' }];
  return { message: 'idle', data: { namespace, made: idle.name }, level: 'warning', at, unit, related };
}

function notMade(unit: ArgoUnit, object: KubeObject, usesDestination: boolean): Report<'notMade' | 'otherMade'> {
  const made = unit.destination.namespace;
  const option = made && !usesDestination ? applicationOption(unit, 'CreateNamespace=true') : undefined;
  const at = object.at('metadata', 'namespace');
  return {
    message: option ? 'otherMade' : 'notMade',
    data: { namespace: object.namespace, made, isDestination: object.namespace === made },
    level: option ? 'warning' : 'note',
    at,
    unit,
    object,
    related: [{ at: option && unit.destination.field.at('namespace'), label: 'this one is made' }],
    cause: option ? undefined : { key: `${unit.cluster.name} ${object.namespace}` },
  };
}

/** The namespaces that a unit makes, or that must be there for it to be declared. */
function namespacesOf(unit: Unit): (string | undefined)[] {
  const isNamespace = (object: KubeObject) =>
    object.is('', 'Namespace') || object.is('project.openshift.io', 'Project', 'ProjectRequest');
  const creates = unit.deployer === 'argo' && applicationOption(unit, 'CreateNamespace=true');
  return [
    ...unit.objects.filter(isNamespace).map(({ name }) => name),
    creates ? unit.destination.namespace : undefined,
    isRelease(unit) ? unit.release.namespace : undefined,
    unit.declaration?.namespace,
  ];
}

const madeIn = memoize((world: World) => new Set(world.units().flatMap(namespacesOf)));

const writtenIn = memoize((world: World) => new Set(world.repository.written('', 'Namespace').map(({ name }) => name)));

const makesUnknown = memoize((cluster: Cluster) => cluster.units.flatMap(namespacesOf).some(isUnknown));

const mayBeHidden = (cluster: Cluster, name: string): boolean =>
  cluster.find({ group: '', kind: 'Namespace', name }).is !== 'absent';

const isMade = (world: World, cluster: Cluster, name: string): boolean =>
  /^(default$|kube-|openshift-)/.test(name) || isUnknown(name) || madeIn(world).has(name) || makesUnknown(cluster);

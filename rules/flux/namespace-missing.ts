import {
  appliedBy,
  blockedBy,
  type Cluster,
  defineRule,
  dirname,
  type FluxUnit,
  fileOf,
  flatMap,
  groupBy,
  HELM_GROUP,
  idleNamespaceFor,
  installationOf,
  type KubeObject,
  mayBeAltered,
  mayEqual,
  memoize,
  type Report,
  uniqueBy,
  unitsOf,
  type World,
} from '../../src/analysis/index.ts';

type Fault = Report<'unset' | 'notApplied' | 'idle'>;

export default defineRule({
  id: 'flux/namespace-missing',
  level: 'error',
  doubts: { 'open-input': 'off' },
  messages: {
    unset: {
      problem: '{{object}} has no namespace{{#if more}} (and {{more}} more without one){{/if}}',
      effect:
        'unlike kubectl, Flux has no default namespace: the dry run fails, and the rest of the Kustomization is held up',
      fix: "set the Kustomization's targetNamespace, or namespace in kustomization.yaml or in the object",
    },
    notApplied: {
      problem: 'namespace {{namespace}} is defined in {{file}}, but nothing applies that file',
      effect: 'on a new cluster the dry run fails, and the rest of the Kustomization is held up',
      fix: 'list {{file}} under resources',
    },
    idle: {
      problem:
        'nothing makes the namespace {{namespace}}, and nothing goes to {{made}}, which this Kustomization makes',
      effect: 'unless it is made elsewhere, what goes there cannot be installed',
      fix: 'write {{made}}, or rename the Namespace',
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit, world) {
    if (mayBeAltered(unit)) return;
    const objects = appliedBy(unit).filter(({ group, kind }) => unit.cluster.scopeOf(group, kind) === 'namespaced');
    for (const fault of [withoutNamespace(objects), inUncreatedNamespace(objects, unit, world)]) {
      if (fault) yield { ...fault, unit, blocks: blockedBy(unit, 'applied') };
    }
    yield* besideIdleNamespace(objects, unit, world);
  },
});

function withoutNamespace(objects: readonly KubeObject[]): Fault | undefined {
  const [object, ...others] = objects.filter(({ namespace }) => namespace === undefined);
  if (!object) return undefined;
  const at = object.at('metadata', 'name');
  return {
    message: 'unset',
    data: { object: object.title, more: others.length },
    at,
    object,
    subject: object.at('metadata', 'namespace'),
  };
}

function inUncreatedNamespace(objects: readonly KubeObject[], unit: FluxUnit, world: World): Fault | undefined {
  if (!unit.cluster.closed) return undefined;
  const faults = [...groupBy(objects, (object) => object.namespace)].flatMap(([namespace, [object]]): Fault[] => {
    const manifests =
      namespace && !mayExist(namespace, unit.cluster) ? unreachedNamespaces(world).get(namespace) : undefined;
    if (!manifests) return [];
    const directories = new Set(unit.inputs.map(dirname));
    const beside = manifests.find(({ origin }) => directories.has(dirname(fileOf(origin))));
    const manifest = beside ?? manifests[0];
    const at = object.at('metadata', 'namespace');
    const related = [{ at: manifest.at('metadata', 'name'), label: 'no Kustomization reaches this Namespace' }];
    const data = { namespace, file: fileOf(manifest.origin) };
    return [{ message: 'notApplied', data, level: beside ? 'warning' : 'note', at, object, subject: at, related }];
  });
  return faults.find(({ level }) => level === 'warning') ?? faults[0];
}

/** An object's own namespace, and for a HelmRelease that of its chart too. */
const namespacesNamedBy = memoize((object: KubeObject) => {
  const hasTarget = object.is(HELM_GROUP, 'HelmRelease') && !object.at('spec', 'kubeConfig').present;
  const fields = [object.at('metadata', 'namespace'), ...(hasTarget ? [object.at('spec', 'targetNamespace')] : [])];
  return fields.map((at) => ({ object, at, namespace: at.text() }));
});

function besideIdleNamespace(objects: readonly KubeObject[], unit: FluxUnit, world: World): Fault[] {
  if (!unit.objects.some((object) => object.is('', 'Namespace'))) return [];
  const uses = flatMap(objects, namespacesNamedBy);
  return uniqueBy(uses, ({ namespace }) => namespace).flatMap(({ object, at, namespace }) => {
    if (!namespace || mayExist(namespace, unit.cluster)) return [];
    const idle = idleNamespaceFor(namespace, unit.objects, unit.cluster);
    if (!idle || world.repository.written('', 'Namespace').some(({ name }) => name === namespace)) return [];
    const related = [{ at: idle.at('metadata', 'name'), label: 'this one is made' }];
    return {
      message: 'idle',
      data: { namespace, made: idle.name },
      level: 'warning',
      at,
      unit,
      object,
      subject: at,
      related,
    };
  });
}

const unreachedNamespaces = memoize((world: World) =>
  groupBy(
    world.repository.written('', 'Namespace').filter(({ origin }) => !world.isReached(fileOf(origin))),
    ({ name }) => name,
  ),
);

const mayExist = (namespace: string, cluster: Cluster): boolean =>
  namespace.startsWith('kube-') || namespacesOf(cluster).some((name) => mayEqual(name, namespace));

/** The namespaces that a cluster has from the start, and those that a unit creates. */
const namespacesOf = memoize((cluster: Cluster): string[] => [
  'default',
  installationOf(cluster).namespace,
  ...cluster.all('', 'Namespace').flatMap((object) => (cluster.ownerOf(object) ? object.name : [])),
  ...cluster.units.flatMap((unit) =>
    unit.deployer === 'helm-controller' && unit.spec.at('install', 'createNamespace').value
      ? unit.release.namespace
      : [],
  ),
]);

import { beforeAll, describe, expect, inject, test } from 'vitest';
import { keepsOldPods } from '../../rules/k8s/rollout-deadlock/rollout.ts';
import { knownScope } from '../../src/kube/kinds.ts';
import { servedKinds } from '../../src/kube/served.ts';
import { faultsOf } from '../../src/kube/validation/objects.ts';
import type { KubeObject } from '../../src/model/object.ts';
import { causedBy } from '../../src/model/write.ts';
import { jobCases } from '../kube/job-cases.ts';
import { sample } from '../kube/manifests.ts';
import { EXPANDABLE_CLASS, FIXED_CLASS, updateCases } from '../kube/update-cases.ts';
import { ApiServer, type Manifest, until } from './api-server.ts';

const api = new ApiServer(inject('cluster'));
let shared: string;

function placed(object: KubeObject, namespace = shared): Manifest {
  const isNamespaced = knownScope(object.group, object.kind) === 'namespaced';
  return (isNamespaced ? object.with(['metadata', 'namespace'], causedBy(object, namespace)) : object)
    .value as Manifest;
}

beforeAll(async () => {
  shared = await api.namespace();
  await api.apply(placed(sample('StorageClass', FIXED_CLASS)));
  await api.apply(placed(sample('StorageClass', EXPANDABLE_CLASS, 'allowVolumeExpansion: true')));
});

/** Creates the object, and waits until it is in the state that the table takes it to be in. */
async function establish(object: KubeObject): Promise<void> {
  if (object.kind === 'PersistentVolumeClaim') {
    const className = object.at('spec', 'storageClassName').string() ?? '';
    const reserved = `spec.storageClassName: "${className}", spec.claimRef: {name: NAME, namespace: ${shared}}`;
    await api.apply(placed(sample('PersistentVolume', object.name, reserved)));
  }
  await api.apply(placed(object));
  await until(`${object.title} to settle`, async () => {
    const { status } = await api.get(placed(object));
    if (object.kind === 'PersistentVolumeClaim') return status.phase === 'Bound';
    if (object.kind !== 'CustomResourceDefinition') return true;
    return status.conditions?.some((condition) => condition.type === 'Established' && condition.status === 'True');
  });
}

describe.concurrent('k8s/immutable-change, k8s/force-deletes-data: immutable fields', () => {
  for (const { title, before, after, predicted } of updateCases) {
    test(title, async () => {
      await establish(before);
      const refusal = await api.refusalOf(placed(after), { dryRun: true });
      expect(refusal ? 'refused' : 'accepted', refusal).toBe(predicted());
    });
  }
});

describe.concurrent('k8s/job-invalid: invalid Jobs', () => {
  for (const { title, object } of jobCases) {
    test(title, async () => {
      const refusal = await api.refusalOf(placed(object), { dryRun: true });
      expect(refusal !== undefined, refusal).toBe(faultsOf(object, '1.34').length > 0);
    });
  }
});

describe.concurrent('k8s/rollout-deadlock: a rollout whose new pod is never ready', () => {
  test.each([
    'spec.replicas: 1',
    'spec.replicas: 3',
    'spec.replicas: 4',
    'spec.strategy.type: Recreate',
    'spec.strategy.rollingUpdate.maxUnavailable: 50%',
    'spec.strategy.rollingUpdate.maxUnavailable: 1',
    'spec.strategy.rollingUpdate.maxSurge: 0',
  ])('%s', async (edit) => {
    const namespace = await api.namespace();
    const deployment = sample('Deployment', 'web', edit);
    const replicas = deployment.at('spec', 'replicas').number() ?? 1;
    await api.apply(placed(deployment, namespace));
    await until('the pods', async () => (await api.pods(namespace)).length === replicas);
    for (const pod of await api.pods(namespace)) await api.setPhase(pod, 'Running');
    await until(
      'ready pods',
      async () => (await api.get(placed(deployment, namespace))).status.availableReplicas === replicas,
    );

    await api.apply(placed(sample('Deployment', 'web', edit, 'MAIN.image: "app:2"'), namespace));
    // The controller reports the new pods only after it has scaled the old ones down as far as it may.
    await until('the rollout to stall', async () => {
      const { status } = await api.get(placed(deployment, namespace));
      return status.observedGeneration === 2 && status.updatedReplicas > 0 && status.unavailableReplicas > 0;
    });
    const { body } = await api.send('GET', `/apis/apps/v1/namespaces/${namespace}/replicasets`);
    const old = body.items.find((set) => set.spec.template.spec.containers[0].image === 'app:1');
    expect(old.spec.replicas === replicas).toBe(keepsOldPods(deployment));
  });
});

test('a pod without its ServiceAccount is not created', async () => {
  expect(await api.refusalOf(placed(sample('Pod', 'web', 'spec.serviceAccountName: absent')))).toContain('not found');
});

test('k8s/api-version: the table of served kinds is what the server stores', async () => {
  const { body: version } = await api.send('GET', '/version');
  const { body: discovery } = await api.send('GET', '/apis');
  const apiVersions: string[] = [
    'v1',
    ...discovery.groups.flatMap((group) => group.versions.map((each) => each.groupVersion)),
  ];
  // Other proofs leave their CRDs on the server.
  const { body: crds } = await api.send('GET', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions');
  const isCustom = (apiVersion) => crds.items.some(({ spec }) => apiVersion.startsWith(`${spec.group}/`));
  const served: string[] = [];
  for (const apiVersion of apiVersions.filter((name) => !name.includes('example.com') && !isCustom(name))) {
    const { body } = await api.send('GET', `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}`);
    served.push(
      ...body.resources.filter(({ verbs }) => verbs.includes('list')).map(({ kind }) => `${apiVersion} ${kind}`),
    );
  }
  expect(
    servedKinds(version.gitVersion)
      .map(({ apiVersion, kind }) => `${apiVersion} ${kind}`)
      .sort(),
  ).toEqual(served.sort());
});

import type { ApiServer } from './api-server.ts';

/**
 * What a pod would wait for on a real node: an object that it reads, a Job that an init container watches, or the
 * database that a Job connects to.
 */
export async function blockerOf(api: ApiServer, { metadata: { namespace }, spec }): Promise<string | undefined> {
  const get = (apiVersion, kind, name) => api.get({ apiVersion, kind, metadata: { name, namespace } });
  for (const { secretRef, configMapRef } of spec.containers.flatMap(({ envFrom = [] }) => envFrom)) {
    const [kind, name] = secretRef ? ['Secret', secretRef.name] : ['ConfigMap', configMapRef.name];
    if (!(await get('v1', kind, name))) return `${kind} ${name}`;
  }
  for (const argument of (spec.initContainers ?? []).flatMap(({ args = [] }) => args)) {
    const [kind, name] = argument.split('/');
    if (kind === 'job' && !(await get('batch/v1', 'Job', name))?.status.succeeded) return `Job ${name}`;
  }
  const variables = spec.restartPolicy === 'Always' ? [] : spec.containers.flatMap(({ env = [] }) => env);
  for (const { value } of variables) {
    const [, host] = /^postgres:\/\/\w+@([\w-]+):/.exec(value) ?? [];
    if (host && !(await get('v1', 'Service', host))) return `Service ${host}`;
  }
  return undefined;
}

/** Starts each waiting pod that can start, and gives their names. */
export async function startPods(api: ApiServer, namespace: string): Promise<string[]> {
  const started: string[] = [];
  for (const pod of await api.pods(namespace)) {
    const isWaiting = pod.status.phase === 'Pending' && !pod.metadata.deletionTimestamp;
    if (isWaiting && (await startPod(api, pod))) started.push(pod.metadata.name);
  }
  return started;
}

/** Plays the scheduler, provisioner and kubelet for a pod that can start. Gives whether it could. */
async function startPod(api: ApiServer, pod): Promise<boolean> {
  if (await blockerOf(api, pod)) return false;
  const { namespace } = pod.metadata;
  for (const { persistentVolumeClaim } of pod.spec.volumes ?? []) {
    if (persistentVolumeClaim) await provision(api, { name: persistentVolumeClaim.claimName, namespace });
  }
  await api.setPhase(pod, pod.spec.restartPolicy === 'Always' ? 'Running' : 'Succeeded');
  return true;
}

export async function provision(api: ApiServer, claimRef): Promise<void> {
  const { spec } = await api.get({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: claimRef });
  await api.apply({
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: `${claimRef.namespace}-${claimRef.name}` },
    spec: {
      claimRef,
      storageClassName: spec.storageClassName,
      accessModes: spec.accessModes,
      capacity: spec.resources.requests,
      csi: { driver: 'disk.csi.example.com', volumeHandle: claimRef.name },
    },
  });
}

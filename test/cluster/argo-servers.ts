/** Installs Argo CD in a namespace of the control plane, and starts its real programs. */
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { type Access, ApiServer } from './api-server.ts';
import { runInOwnNetwork } from './own-network.ts';
import { asFlags, freePorts, installed, LOOPBACK, type Servers } from './servers.ts';

export interface Options {
  /** Which to start beside Redis and the repo server. Both by default. */
  readonly controllers?: readonly ('application' | 'applicationset')[];
  /** The data of `argocd-cm`. */
  readonly settings?: Record<string, string>;
  /** A `ConfigManagementPlugin`, as YAML. It may run kustomize and Helm. */
  readonly plugin?: string;
  /** More variables for each program, such as `ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_NEW_GIT_FILE_GLOBBING`. */
  readonly env?: Record<string, string>;
}

export const ARGO_API = 'argoproj.io/v1alpha1';

/** These take any field. Of Argo CD's own, only the ApplicationSet has its status apart. */
const crdOf = (kind: string, plural = `${kind.toLowerCase()}s`) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${plural}.argoproj.io` },
  spec: {
    group: 'argoproj.io',
    names: { kind, plural },
    scope: 'Namespaced',
    versions: [
      {
        name: 'v1alpha1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
        subresources: kind === 'ApplicationSet' ? { status: {} } : {},
      },
    ],
  },
});

async function install(servers: Servers, api: ApiServer, namespace: string, settings = {}) {
  for (const crd of ['Application', 'ApplicationSet', 'AppProject'].map((kind) => crdOf(kind))) {
    await api.apply(crd);
    await servers.until(
      crd.metadata.name,
      async () => (await api.send('GET', `/apis/${ARGO_API}/${crd.spec.names.plural}`)).ok,
    );
  }
  const named = (name) => ({ name, namespace, labels: { 'app.kubernetes.io/part-of': 'argocd' } });
  const spec = {
    sourceRepos: ['*'],
    destinations: [{ server: '*', namespace: '*' }],
    clusterResourceWhitelist: [{ group: '*', kind: '*' }],
  };
  const objects = [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: named('argocd-cm'), data: settings },
    {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: named('argocd-secret'),
      stringData: { 'server.secretkey': randomUUID() },
    },
    { apiVersion: ARGO_API, kind: 'AppProject', metadata: named('default'), spec },
  ];
  for (const object of objects) await api.apply(object);
}

function environment(servers: Servers, { kubeconfig }: Access) {
  const scratch = [
    'HOME',
    'TMPDIR',
    'ARGOCD_GNUPGHOME',
    'ARGOCD_SSH_DATA_PATH',
    'ARGOCD_TLS_DATA_PATH',
    'ARGOCD_PLUGINSOCKFILEPATH',
  ];
  for (const name of scratch) mkdirSync(servers.file(name));
  return {
    ...Object.fromEntries(scratch.map((name) => [name, servers.file(name)])),
    PATH: [dirname(installed('helm')), dirname(installed('git')), '/bin'].join(delimiter),
    KUBECONFIG: kubeconfig,
    ARGOCD_ASK_PASS_SOCK: servers.file('ask-pass.sock'),
    ARGOCD_FAKE_IN_CLUSTER: 'true',
    ARGOCD_GPG_ENABLED: 'false',
    // Otherwise gRPC asks DNS for a service's configuration.
    GRPC_ENABLE_TXT_SERVICE_CONFIG: 'false',
    GIT_ALLOW_PROTOCOL: 'file',
  };
}

/** Gives the addresses of Redis and the repo server. */
export async function startArgoCd(servers: Servers, access: Access, namespace: string, options: Options) {
  const { controllers = ['application', 'applicationset'] } = options;
  await install(servers, new ApiServer(access), namespace, options.settings);
  const ports = await freePorts(2);
  const [redis, repoServer] = ports.map((port) => `${LOOPBACK}:${port}`);
  const common = { ...environment(servers, access), ...options.env };
  const env = (name) => ({ ...common, ARGOCD_BINARY_NAME: `argocd-${name}` });
  // ARGOCD_PROGRAM runs the same proofs on another release.
  const argocd = (flags) => [
    process.env.ARGOCD_PROGRAM ?? installed('argocd'),
    ...asFlags({ logformat: 'text', ...flags }),
  ];
  const run = (name, flags) => servers.run(name, argocd(flags), { env: env(name) });
  const logs = (name, text) => servers.until(name, async () => servers.log(name).includes(text));
  const cache = { redis, 'redis-compress': 'none' };
  const cluster = { kubeconfig: access.kubeconfig, namespace };

  servers.run('redis', [installed('redis-server'), '--bind', LOOPBACK, '--port', `${ports[0]}`, '--save', '']);
  run('repo-server', { ...cache, address: LOOPBACK, port: ports[1], 'metrics-address': LOOPBACK, 'metrics-port': 0 });
  await logs('redis', 'Ready to accept connections');
  await logs('repo-server', 'is listening on');
  if (options.plugin) {
    writeFileSync(servers.file('plugin.yaml'), options.plugin);
    run('cmp-server', { 'config-dir-path': servers.file('') });
    await logs('cmp-server', 'serving on');
  }
  if (controllers.includes('applicationset')) {
    const addresses = {
      'metrics-addr': `${LOOPBACK}:0`,
      'probe-addr': `${LOOPBACK}:0`,
      'webhook-addr': `${LOOPBACK}:0`,
    };
    run('applicationset-controller', {
      ...cluster,
      ...addresses,
      'argocd-repo-server': repoServer,
      'enable-scm-providers': false,
    });
  }
  if (controllers.includes('application')) {
    const name = 'application-controller';
    const command = argocd({ ...cluster, ...cache, 'repo-server': repoServer, 'metrics-port': 0 });
    // The address of its metrics is 0.0.0.0 in the source.
    runInOwnNetwork(servers, name, command, env(name), [...ports, Number(new URL(access.server).port)]);
  }
  return { redis, repoServer };
}

import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { type Access, ApiServer } from './api-server.ts';
import { asFlags, freePorts, installed, LOOPBACK, Servers } from './servers.ts';

/** A real etcd, API server and controller manager on loopback, in a directory of their own. There is no kubelet. */
export class ControlPlane {
  readonly #servers = new Servers();
  readonly stop = this.#servers.stop;

  async start(): Promise<Access> {
    const [client, peer, port] = await freePorts(3);
    const access = {
      server: `https://${LOOPBACK}:${port}`,
      token: randomUUID(),
      certificate: this.#servers.file('certs/apiserver.crt'),
      kubeconfig: this.#servers.file('kubeconfig'),
    };
    this.#writeCredentials(access);
    this.#startEtcd(`http://${LOOPBACK}:${client}`, `http://${LOOPBACK}:${peer}`);
    this.#run('kube-apiserver', {
      'etcd-servers': `http://${LOOPBACK}:${client}`,
      'bind-address': LOOPBACK,
      'advertise-address': LOOPBACK,
      'endpoint-reconciler-type': 'none',
      'secure-port': port,
      'cert-dir': this.#servers.file('certs'),
      'token-auth-file': this.#servers.file('tokens.csv'),
      'authorization-mode': 'AlwaysAllow',
      'service-cluster-ip-range': '10.96.0.0/16',
      'service-account-issuer': access.server,
      'service-account-key-file': this.#servers.file('sa.key'),
      'service-account-signing-key-file': this.#servers.file('sa.key'),
    });
    await this.#await(access, '/readyz');
    this.#run('kube-controller-manager', {
      kubeconfig: access.kubeconfig,
      'bind-address': LOOPBACK,
      'secure-port': 0,
      'leader-elect': false,
      'service-account-private-key-file': this.#servers.file('sa.key'),
      'root-ca-file': access.certificate,
      'kube-api-qps': 500,
      'kube-api-burst': 500,
      'pvclaimbinder-sync-period': '1s',
    });
    await this.#await(access, '/api/v1/namespaces/default/serviceaccounts/default');
    return access;
  }

  #writeCredentials({ server, token, certificate, kubeconfig }: Access): void {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    writeFileSync(this.#servers.file('sa.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
    writeFileSync(this.#servers.file('tokens.csv'), `${token},admin,admin,system:masters\n`);
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster: { server, 'certificate-authority': certificate } }],
      users: [{ name: 'admin', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'admin' } }],
      'current-context': 'test',
    };
    writeFileSync(kubeconfig, JSON.stringify(config), { mode: 0o600 });
  }

  #startEtcd(client: string, peer: string): void {
    this.#run('etcd', {
      'data-dir': this.#servers.file('etcd'),
      'listen-client-urls': client,
      'advertise-client-urls': client,
      'listen-peer-urls': peer,
      'initial-advertise-peer-urls': peer,
      'initial-cluster': `default=${peer}`,
      'unsafe-no-fsync': true,
    });
  }

  #run(program: string, flags: Record<string, unknown>): void {
    this.#servers.run(program, [installed(program), ...asFlags(flags)]);
  }

  async #await(access: Access, path: string): Promise<void> {
    await this.#servers.until(path, async () => {
      if (!existsSync(access.certificate)) return false;
      return new ApiServer(access).send('GET', path).then(
        ({ ok }) => ok,
        () => false,
      );
    });
  }
}

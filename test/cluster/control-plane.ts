import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Access, ApiServer, until } from './api-server.ts';

export type Program = 'etcd' | 'kube-apiserver' | 'kube-controller-manager';

const LOOPBACK = '127.0.0.1';

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** A real etcd, API server and controller manager on loopback, in a directory of their own. There is no kubelet. */
export class ControlPlane {
  readonly #directory = mkdtempSync(join(tmpdir(), 'synclint-cluster-'));
  readonly #children = new Map<Program, ChildProcess>();
  readonly #pathOf: (program: Program) => string;

  constructor(pathOf: (program: Program) => string) {
    this.#pathOf = pathOf;
    process.once('exit', this.stop);
  }

  async start(): Promise<Access> {
    const [client, peer, port] = await freePorts(3);
    const access = {
      server: `https://${LOOPBACK}:${port}`,
      token: randomUUID(),
      certificate: this.#file('certs/apiserver.crt'),
      kubeconfig: this.#file('kubeconfig'),
    };
    this.#writeCredentials(access);
    this.#startEtcd(`http://${LOOPBACK}:${client}`, `http://${LOOPBACK}:${peer}`);
    this.#run('kube-apiserver', {
      'etcd-servers': `http://${LOOPBACK}:${client}`,
      'bind-address': LOOPBACK,
      'advertise-address': LOOPBACK,
      'endpoint-reconciler-type': 'none',
      'secure-port': port,
      'cert-dir': this.#file('certs'),
      'token-auth-file': this.#file('tokens.csv'),
      'authorization-mode': 'AlwaysAllow',
      'service-cluster-ip-range': '10.96.0.0/16',
      'service-account-issuer': access.server,
      'service-account-key-file': this.#file('sa.key'),
      'service-account-signing-key-file': this.#file('sa.key'),
    });
    await this.#await(access, '/readyz');
    this.#run('kube-controller-manager', {
      kubeconfig: access.kubeconfig,
      'bind-address': LOOPBACK,
      'secure-port': 0,
      'leader-elect': false,
      'service-account-private-key-file': this.#file('sa.key'),
      'root-ca-file': access.certificate,
      'kube-api-qps': 500,
      'kube-api-burst': 500,
      'pvclaimbinder-sync-period': '1s',
    });
    await this.#await(access, '/api/v1/namespaces/default/serviceaccounts/default');
    return access;
  }

  /** Nothing is worth a graceful end, and this must work in an exit handler. */
  readonly stop = (): void => {
    for (const child of this.#children.values()) child.kill('SIGKILL');
    this.#children.clear();
    rmSync(this.#directory, { recursive: true, force: true, maxRetries: 5 });
  };

  #file(name: string): string {
    return join(this.#directory, name);
  }

  #writeCredentials({ server, token, certificate, kubeconfig }: Access): void {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    writeFileSync(this.#file('sa.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
    writeFileSync(this.#file('tokens.csv'), `${token},admin,admin,system:masters\n`);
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
      'data-dir': this.#file('etcd'),
      'listen-client-urls': client,
      'advertise-client-urls': client,
      'listen-peer-urls': peer,
      'initial-advertise-peer-urls': peer,
      'initial-cluster': `default=${peer}`,
      'unsafe-no-fsync': true,
    });
  }

  #run(program: Program, flags: Record<string, unknown>): void {
    const log = openSync(this.#file(`${program}.log`), 'w');
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    this.#children.set(program, spawn(this.#pathOf(program), args, { env: {}, stdio: ['ignore', log, log] }));
    closeSync(log);
  }

  /** Fails at once, with the end of its log, if a program has ended. */
  async #await(access: Access, path: string): Promise<void> {
    await until(path, async () => {
      for (const [program, child] of this.#children) {
        if (child.exitCode !== null)
          throw new Error(`${program} ended:\n${readFileSync(this.#file(`${program}.log`), 'utf8').slice(-2000)}`);
      }
      if (!existsSync(access.certificate)) return false;
      return new ApiServer(access).send('GET', path).then(
        ({ ok }) => ok,
        () => false,
      );
    });
  }
}

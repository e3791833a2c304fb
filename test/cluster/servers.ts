import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toolPath } from '../support/tools.ts';
import { until } from './api-server.ts';

export const LOOPBACK = '127.0.0.1';

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export function installed(program: string): string {
  const path = toolPath(program);
  if (!path) throw new Error(`${program} is not installed; docs/testing.md says where it comes from`);
  return path;
}

export const asFlags = (flags: Record<string, unknown>): string[] =>
  Object.entries(flags).map(([name, value]) => `--${name}=${value}`);

/** Programs that run until they are stopped, with a directory for their files and logs. */
export class Servers {
  readonly #directory = realpathSync(mkdtempSync(join(tmpdir(), 'synclint-cluster-')));
  readonly #children = new Map<string, ChildProcess>();

  constructor() {
    process.once('exit', this.stop);
  }

  file(name: string): string {
    return join(this.#directory, name);
  }

  /** A server has no environment but `env`. `ipc` opens Node's channel to it. */
  run(name: string, [program, ...args]: string[], { env = {}, ipc = false } = {}): ChildProcess {
    const log = openSync(this.file(`${name}.log`), 'w');
    const stdio: SpawnOptions['stdio'] = ipc ? ['ignore', log, log, 'ipc'] : ['ignore', log, log];
    const child = spawn(program, args, { cwd: this.#directory, env, stdio });
    closeSync(log);
    this.#children.set(name, child);
    return child;
  }

  signal(name: string, signal: NodeJS.Signals): void {
    this.#children.get(name).kill(signal);
  }

  log(name: string): string {
    return readFileSync(this.file(`${name}.log`), 'utf8');
  }

  /** Fails at once, with the end of its log, if a server has ended. */
  until<T>(what: string, poll: () => Promise<T>): Promise<NonNullable<T>> {
    return until(what, () => {
      for (const [name, child] of this.#children) {
        if (child.exitCode !== null) throw new Error(`${name} ended:\n${this.log(name).slice(-2000)}`);
      }
      return poll();
    });
  }

  /** Nothing is worth a graceful end, and this must work in an exit handler. */
  readonly stop = (): void => {
    for (const child of this.#children.values()) child.kill('SIGKILL');
    this.#children.clear();
    rmSync(this.#directory, { recursive: true, force: true, maxRetries: 5 });
  };
}

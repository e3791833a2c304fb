import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, inject } from 'vitest';
import { commitAll, git, writeFiles } from '../support/repository.ts';
import { PROGRAM_TIMEOUT } from '../support/tools.ts';
import { ApiServer } from './api-server.ts';
import { ARGO_API, type Options, startArgoCd } from './argo-servers.ts';
import { installed, LOOPBACK, Servers } from './servers.ts';

const REFRESH = 'argocd.argoproj.io/refresh';
const SET_REFRESH = 'argocd.argoproj.io/application-set-refresh';
const NUDGE = 'test/nudge';
const NUDGE_MS = 5000;

/** A real Argo CD for the tests of one file, in a namespace of its own. Call it at the top of the file. */
export function useArgoCd(options: Options = {}): ArgoCd {
  const argo = new ArgoCd();
  beforeAll(() => argo.start(options));
  afterAll(() => argo.stop());
  return argo;
}

/** Its branch is `main`. */
class GitRepository {
  readonly directory: string;
  readonly url: string;

  constructor(directory: string) {
    this.directory = directory;
    this.url = pathToFileURL(directory).href;
    git(directory, 'init', '-q', '-b', 'main', '--template=');
  }

  /** Writes `files`, removes the paths in `removed`, and gives the commit. Argo CD sees it at the next refresh. */
  commit(files, removed: string[] = []): string {
    for (const path of removed) rmSync(join(this.directory, path), { recursive: true });
    writeFiles(this.directory, files);
    commitAll(this.directory);
    return git(this.directory, 'rev-parse', 'HEAD').trim();
  }
}

export class ArgoCd {
  readonly api = new ApiServer(inject('cluster'));
  /** Stands for `argocd`: it holds the Applications, the projects and the Secrets of clusters. */
  namespace: string;
  addresses: { redis: string; repoServer: string };
  #servers: Servers;
  #pauses = 0;

  async start(options: Options) {
    this.#servers = new Servers();
    this.namespace = await this.api.namespace();
    this.addresses = await startArgoCd(this.#servers, inject('cluster'), this.namespace, options);
  }

  stop() {
    this.#servers.stop();
  }

  log(program: 'repo-server' | 'application-controller' | 'applicationset-controller'): string {
    return this.#servers.log(program);
  }

  /** Stops the application controller during `work`, so that it loses any race, as a busy one can. */
  async whilePaused(work: () => Promise<unknown>) {
    this.#pauses++;
    this.#servers.signal('application-controller', 'SIGSTOP');
    await work().finally(() => --this.#pauses || this.#servers.signal('application-controller', 'SIGCONT'));
  }

  /** A new repository at a `file://` URL, with nothing committed. */
  repository(): GitRepository {
    return new GitRepository(mkdtempSync(this.#servers.file('repository-')));
  }

  /** Applies an Application, an ApplicationSet, a project or a Secret in Argo CD's namespace. */
  apply(manifest) {
    return this.api.apply({ ...manifest, metadata: { ...manifest.metadata, namespace: this.namespace } });
  }

  get(name: string, kind = 'Application') {
    return this.api.get({ apiVersion: ARGO_API, kind, metadata: { name, namespace: this.namespace } });
  }

  /** A merge patch. */
  patch(name: string, patch, kind = 'Application') {
    return this.api.patch({ apiVersion: ARGO_API, kind, metadata: { name, namespace: this.namespace } }, patch);
  }

  async delete(name: string, kind = 'Application') {
    await this.api.send('DELETE', `${this.#path(kind)}/${name}`);
  }

  /** The object, once `holds` is true of it. If that never comes, the error has its last status. */
  async until(name: string, holds: (object) => unknown, kind = 'Application') {
    let object: ReturnType<typeof JSON.parse>;
    const start = Date.now();
    const poll = async () => {
      object = await this.get(name, kind);
      if (object && kind === 'Application') await this.#nudge(object, start);
      return object && (await holds(object)) ? object : undefined;
    };
    return this.#servers.until(`${kind} ${name}: ${holds}`, poll).catch((error) => {
      throw new Error(`${error.message}\n${JSON.stringify(object?.status, null, 1)}`);
    });
  }

  /** The Application, once it was compared anew. A `hard` refresh also builds an unchanged commit again. */
  async refresh(name: string, type: 'normal' | 'hard' = 'normal') {
    await this.patch(name, { metadata: { annotations: { [REFRESH]: type } } });
    return this.until(name, ({ metadata, status }) => status?.sync && !metadata.annotations?.[REFRESH]);
  }

  /** Asks for a sync, as `argocd app sync` does. `sync` has more fields of the operation, such as `prune`. */
  async startSync(name: string, sync = {}) {
    const { spec } = await this.until(name, ({ operation }) => !operation);
    const operation = { sync: { syncOptions: spec.syncPolicy?.syncOptions, ...sync } };
    await this.patch(name, { operation, status: { operationState: null } });
  }

  /** `status.operationState` at the end of a sync. `meanwhile` is called at each look, to play the kubelet. */
  async sync(name: string, sync = {}, meanwhile = async () => {}) {
    await this.startSync(name, sync);
    const hasEnded = async ({ operation, status }) => {
      await meanwhile();
      return !operation && status?.operationState?.finishedAt;
    };
    return (await this.until(name, hasEnded)).status.operationState;
  }

  /**
   * Applies an Application, and gives its conditions of a type that ends in `Error`, or else the objects that it
   * would apply. Those have Argo CD's tracking annotation and the destination's namespace. A Secret's values are hidden.
   */
  async manifests(application): Promise<{ errors: string[]; objects: ReturnType<typeof JSON.parse>[] }> {
    const { name } = application.metadata;
    await this.apply(application);
    const { status } = await this.refresh(name);
    const errors = (status.conditions ?? []).filter(({ type }) => type.endsWith('Error')).map(({ message }) => message);
    if (errors.length) return { errors, objects: [] };
    const key = (await this.#redis('KEYS', `app|managed-resources|${name}|*`)).trim();
    const resources = JSON.parse(await this.#redis('GET', key)) ?? [];
    return { errors, objects: resources.map(({ targetState }) => JSON.parse(targetState)).filter(Boolean) };
  }

  /** Applies an ApplicationSet, and gives the Applications that it made and, if it failed, why. */
  async generate(set): Promise<{ error?: string; applications: ReturnType<typeof JSON.parse>[] }> {
    const { name, annotations } = set.metadata;
    await this.apply({ ...set, metadata: { ...set.metadata, annotations: { ...annotations, [SET_REFRESH]: 'true' } } });
    const errorOf = ({ status }) =>
      status?.conditions?.find((each) => each.type === 'ErrorOccurred' && each.status === 'True');
    const isDone = (live) => errorOf(live) || (live.status?.conditions && !live.metadata.annotations?.[SET_REFRESH]);
    const live = await this.until(name, isDone, 'ApplicationSet');
    return { error: errorOf(live)?.message, applications: await this.applicationsOf(name) };
  }

  async applicationsOf(set: string) {
    const { body } = await this.api.send('GET', this.#path('Application'));
    return body.items.filter(({ metadata }) => metadata.ownerReferences?.some(({ name }) => name === set));
  }

  /**
   * After each write, the controller puts the answer into its own cache, where it can replace a newer version. A
   * request for a sync is then lost until the Application next changes, so one that is waited for changes now and then.
   */
  async #nudge({ metadata }, start: number) {
    const round = Math.floor((Date.now() - start) / NUDGE_MS);
    const value = `${start}-${round}`;
    if (!round || metadata.annotations?.[NUDGE] === value) return;
    const patch = { metadata: { annotations: { [NUDGE]: value } } };
    await this.api.send(
      'PATCH',
      `${this.#path('Application')}/${metadata.name}`,
      patch,
      'application/merge-patch+json',
    );
  }

  #path(kind: string): string {
    return `/apis/${ARGO_API}/namespaces/${this.namespace}/${kind.toLowerCase()}s`;
  }

  async #redis(...command: string[]): Promise<string> {
    const client = join(dirname(installed('redis-server')), 'redis-cli');
    const args = ['-h', LOOPBACK, '-p', this.addresses.redis.split(':')[1], '--raw', ...command];
    return (await promisify(execFile)(client, args, { timeout: PROGRAM_TIMEOUT, maxBuffer: 2 ** 26 })).stdout;
  }
}

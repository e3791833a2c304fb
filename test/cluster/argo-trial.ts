import { randomUUID } from 'node:crypto';
import { describe, expect } from 'vitest';
import { parse } from 'yaml';
import { readFixture } from '../support/fixture.ts';
import { until } from './api-server.ts';
import type { ArgoCd } from './argo-cd.ts';
import { blockerOf, startPods } from './kubelet.ts';

const PROOF_TIMEOUT = 400_000;
const API_VERSIONS = { Job: 'batch/v1', Deployment: 'apps/v1', StatefulSet: 'apps/v1' };
/** Where fixtures keep what is applied by hand. The first that fits a file counts. */
const ENTRIES = [/^root\.yaml$/, /^application\.yaml$/, /^argocd\//, /^apps\//];

/** Gives `prove` for this Argo CD. In a proof, `open('wrong')` commits that fixture of the rule, and `more` files. */
export const proverOn = (argo: ArgoCd) => (rule, body) =>
  describe.concurrent(rule, { timeout: PROOF_TIMEOUT }, () =>
    body(
      (fixture, more = {}) =>
        new ArgoTrial(argo, { ...Object.fromEntries(readFixture(`${rule}/${fixture}`).files), ...more }),
    ),
  );

/** One fixture in a repository of its own. Its Applications, projects and namespaces get the trial's prefix. */
class ArgoTrial {
  readonly #prefix = `t${randomUUID().slice(0, 6)}-`;
  readonly #argo: ArgoCd;
  readonly #repository: ReturnType<ArgoCd['repository']>;
  readonly #fixture: Record<string, string>;
  readonly #files: Record<string, string> = {};
  /** Stands for the namespace `shop`, and for `default`. */
  readonly namespace = this.name('shop');

  constructor(argo: ArgoCd, files) {
    this.#argo = argo;
    this.#repository = argo.repository();
    this.#fixture = files;
    this.commit({ ...this.#under(/^(?!@)/), ...this.#under(/^@base\//) });
  }

  /** Makes the second commit of a fixture that has two. */
  change(): string {
    return this.commit(this.#under(/^@new\//), Object.keys(this.#under(/^@base\//)));
  }

  name(written: string): string {
    return this.#prefix + written;
  }

  commit(files: Record<string, string>, removed: string[] = []): string {
    Object.assign(this.#files, files);
    return this.#repository.commit(
      Object.fromEntries(Object.entries(files).map(([file, text]) => [file, this.#own(text)])),
      removed,
    );
  }

  /** Replaces a text in every file, and gives the commit. */
  edit(from: string, to: string): string {
    const texts = Object.entries(this.#files).filter(([, text]) => text.includes(from));
    expect(texts, from).not.toEqual([]);
    return this.commit(Object.fromEntries(texts.map(([file, text]) => [file, text.replaceAll(from, to)])));
  }

  /** Gives the repository a Secret, as a private one has. */
  register() {
    const metadata = { name: this.name('repository'), labels: { 'argocd.argoproj.io/secret-type': 'repository' } };
    return this.#argo.apply({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata,
      stringData: { type: 'git', url: this.#repository.url },
    });
  }

  /** Applies the fixture's first Application, or its set. Gives the names of the Applications, or why there are none. */
  async apply(): Promise<{ names: string[]; error?: string }> {
    const [file] = ENTRIES.flatMap((entry) => Object.keys(this.#files).filter((each) => entry.test(each)));
    const manifest = parse(this.#own(this.#files[file]));
    const unprefixed = ({ metadata }) => metadata.name.slice(this.#prefix.length);
    if (Object.values(this.#files).join().includes('namespace: default'))
      await this.#argo.api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: this.namespace } });
    if (manifest.kind === 'Application') {
      await this.#argo.apply(manifest);
      return { names: [unprefixed(manifest)] };
    }
    const { error, applications } = await this.#argo.generate(manifest);
    return { error, names: applications.map(unprefixed) };
  }

  /** Applies the fixture and syncs each Application that comes of it, parents first, up to the first that fails. */
  async deploy(): Promise<{ ok: boolean; output: string }> {
    const { names, error } = await this.apply();
    if (error) return { ok: false, output: error };
    expect(names).not.toEqual([]);
    for (const name of names) {
      const { spec } = await this.until(({ status }) => status?.sync, name);
      const outcome = await (spec.syncPolicy?.automated ? this.syncEnds(name) : this.sync(name));
      if (!outcome.ok) return outcome;
      const children = outcome.resources.filter(({ kind }) => kind === 'Application');
      names.push(...children.map((child) => child.name.slice(this.#prefix.length)));
    }
    return { ok: true, output: '' };
  }

  startSync(name = 'shop') {
    return this.#argo.startSync(this.name(name));
  }

  async sync(name = 'shop') {
    await this.startSync(name);
    return this.syncEnds(name);
  }

  /** Starts every pod that can start, until the sync has ended. */
  async syncEnds(name = 'shop') {
    const { status } = await this.withPods(
      ({ operation, status }) => !operation && status?.operationState?.finishedAt,
      name,
    );
    const { phase, message, syncResult } = status.operationState;
    const resources = syncResult?.resources ?? [];
    const output = [message, ...resources.map((each) => each.message), ...conditionsOf({ status })].join('\n');
    return { ok: phase === 'Succeeded', output, resources };
  }

  /** Waits until the running sync says this of itself. No pod starts meanwhile. */
  syncSays(text: string, name = 'shop') {
    return this.until(
      ({ status }) => status?.operationState?.phase === 'Running' && status.operationState.message?.includes(text),
      name,
    );
  }

  until(holds, name = 'shop') {
    return this.#argo.until(this.name(name), holds);
  }

  withPods(holds, name = 'shop') {
    return this.until(async (application) => {
      await startPods(this.#argo.api, this.namespace);
      return holds(application);
    }, name);
  }

  /** Waits until the Application is `Synced` or `OutOfSync`. */
  is(state: string, name = 'shop') {
    return this.until(({ status }) => status?.sync?.status === state, name);
  }

  refresh(name = 'shop', type: 'normal' | 'hard' = 'normal') {
    return this.#argo.refresh(this.name(name), type);
  }

  application(name: string) {
    return this.#argo.get(this.name(name));
  }

  get(kind: string, name: string) {
    return this.#argo.api.get(this.#address(kind, name));
  }

  patch(kind: string, name: string, patch) {
    return this.#argo.api.patch(this.#address(kind, name), patch);
  }

  async jobs() {
    return (await this.#argo.api.send('GET', `/apis/batch/v1/namespaces/${this.namespace}/jobs`)).body.items;
  }

  /** The first pod whose name starts so, once there is one, and what it would wait for on a node. */
  async pod(prefix: string) {
    const find = async () =>
      (await this.#argo.api.pods(this.namespace)).find(({ metadata }) => metadata.name.startsWith(prefix));
    const pod = await until(`a pod of ${prefix}`, find);
    return { pod, blocker: await blockerOf(this.#argo.api, pod) };
  }

  #under(prefix: RegExp): Record<string, string> {
    const files = Object.entries(this.#fixture).filter(([file]) => prefix.test(file));
    return Object.fromEntries(files.map(([file, text]) => [file.replace(prefix, ''), text]));
  }

  #address(kind: string, name: string) {
    return { apiVersion: API_VERSIONS[kind] ?? 'v1', kind, metadata: { name, namespace: this.namespace } };
  }

  /** Trials share one Argo CD and one cluster, so each name that could meet another trial's is made this one's own. */
  #own(text: string): string {
    const namespaces = { argocd: this.#argo.namespace, default: this.namespace };
    return text
      .replace(/https:\/\/github\.com\/acme\/(fleet|\*)/g, this.#repository.url)
      .replace(/(?<=namespace: )[a-z]+/g, (name) => namespaces[name] ?? this.name(name))
      .replace(
        /(kind: App\w+\nmetadata:\n {2}name: |template:\n {4}metadata:\n {6}name: '|project: (?!default))/g,
        `$1${this.#prefix}`,
      )
      .replaceAll('acme.example', `${this.#prefix}acme.example`);
  }
}

export const conditionsOf = ({ status }): string[] =>
  (status?.conditions ?? []).map(({ type, message }) => `${type}: ${message}`);

import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { knownScope } from '../../src/kube/kinds.ts';
import { splitApiVersion } from '../../src/model/object.ts';

/** How to reach the test's control plane. Give `kubeconfig` to helm or kubectl as `KUBECONFIG`. */
export interface Access {
  readonly server: string;
  readonly token: string;
  readonly certificate: string;
  readonly kubeconfig: string;
}

export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string };
}

const PATIENCE_MS = 80_000;

export async function until<T>(what: string, poll: () => Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const result = await poll();
    if (result) return result;
  }
  throw new Error(`gave up waiting for ${what}`);
}

function pathOf({ apiVersion, kind, metadata }: Manifest): string {
  const { group } = splitApiVersion(apiVersion);
  const plural = `${kind.toLowerCase().replace(/s$/, 'se').replace(/y$/, 'ie')}s`;
  const scope = knownScope(group, kind) === 'cluster' ? '' : `/namespaces/${metadata.namespace}`;
  return `/${group ? 'apis' : 'api'}/${apiVersion}${scope}/${plural}/${encodeURIComponent(metadata.name)}`;
}

export class ApiServer {
  readonly #access: Access;
  readonly #agent: Agent;

  constructor(access: Access) {
    this.#access = access;
    this.#agent = new Agent({ ca: readFileSync(access.certificate), keepAlive: true });
  }

  /** `body` is parsed if it is JSON. */
  send(
    method: string,
    path: string,
    content?: unknown,
    type = 'application/json',
  ): Promise<{ ok: boolean; body: ReturnType<typeof JSON.parse> }> {
    const headers = { authorization: `Bearer ${this.#access.token}`, 'content-type': type };
    const options = { method, headers, agent: this.#agent, signal: AbortSignal.timeout(PATIENCE_MS) };
    return new Promise((resolve, reject) => {
      request(this.#access.server + path, options, (response) => {
        const isJson = response.headers['content-type']?.includes('json');
        const ok = (response.statusCode ?? 500) < 300;
        text(response).then((body) => resolve({ ok, body: isJson ? JSON.parse(body) : body }), reject);
      })
        .on('error', reject)
        .end(content === undefined ? undefined : JSON.stringify(content));
    });
  }

  /** Server-side apply, as Flux does it. Gives the server's reason if it refuses. */
  async refusalOf(manifest: Manifest, { dryRun = false } = {}): Promise<string | undefined> {
    const query = `?fieldManager=test&force=true${dryRun ? '&dryRun=All' : ''}`;
    const { ok, body } = await this.send('PATCH', pathOf(manifest) + query, manifest, 'application/apply-patch+yaml');
    return ok ? undefined : body.message;
  }

  async apply(manifest: Manifest): Promise<void> {
    const refusal = await this.refusalOf(manifest);
    if (refusal) throw new Error(refusal);
  }

  /** A merge patch. */
  async patch(manifest: Manifest, patch: unknown): Promise<void> {
    const { ok, body } = await this.send('PATCH', pathOf(manifest), patch, 'application/merge-patch+json');
    if (!ok) throw new Error(body.message);
  }

  /** The live object, or `undefined` if there is none. */
  async get(manifest: Manifest) {
    const { ok, body } = await this.send('GET', pathOf(manifest));
    return ok ? body : undefined;
  }

  /** A new namespace, once pods can be made in it. */
  async namespace(): Promise<string> {
    const name = `test-${randomUUID().slice(0, 8)}`;
    await this.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    await until(`namespace ${name}`, () =>
      this.get({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace: name } }),
    );
    return name;
  }

  async pods(namespace: string): Promise<Manifest[]> {
    const { body } = await this.send('GET', `/api/v1/namespaces/${namespace}/pods`);
    return body.items.map((pod: Manifest) => ({ ...pod, apiVersion: 'v1', kind: 'Pod' }));
  }

  /** Plays the kubelet. The real controllers do the rest. */
  async setPhase(pod: Manifest, phase: 'Running' | 'Succeeded' | 'Failed'): Promise<void> {
    const status = { phase, conditions: [{ type: 'Ready', status: phase === 'Running' ? 'True' : 'False' }] };
    await this.send('PATCH', `${pathOf(pod)}/status`, { status }, 'application/merge-patch+json');
  }
}

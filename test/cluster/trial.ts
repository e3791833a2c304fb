import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, inject } from 'vitest';
import { readFixture } from '../support/fixture.ts';
import { writeFiles } from '../support/repository.ts';
import { toolPath } from '../support/tools.ts';
import { ApiServer, until } from './api-server.ts';
import { startPods } from './kubelet.ts';
import { slowLink } from './slow-link.ts';

export const HELMS = [3, 4];
export const api = new ApiServer(inject('cluster'));

const API_VERSIONS = { Job: 'batch/v1', Deployment: 'apps/v1' };
/** How long Helm must have gone on waiting for it to count: its slowest waiter looks every 2 s. */
const IDLE_MS = 3000;
const TIMEOUTS = [6, 18, 54, 162];
const PROOF_TIMEOUT = 400_000;

const root = mkdtempSync(join(tmpdir(), 'synclint-proof-'));
const children = new Set();

afterAll(() => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
});

/** The proofs of one rule. `open('wrong', 3)` lays out that fixture of the rule, for Helm 3. */
export const prove = (rule, body) =>
  describe.concurrent(rule, { timeout: PROOF_TIMEOUT }, () =>
    body(async (fixture, helm = 4) => new Trial(readFixture(`${rule}/${fixture}`).files, helm, await api.namespace())),
  );

export const expectSuccess = ({ ok, output }) => expect(ok, output).toBe(true);

export function expectFailure({ ok, output }, cause) {
  expect(output).toMatch(cause);
  expect(ok, output).toBe(false);
}

/**
 * Shows that Helm waits out its timeout in the state that `scene` brings about. If the machine is so slow that the
 * timeout came first, nothing was shown, and it starts again with a longer one.
 */
export async function expectHang(open, scene) {
  for (const seconds of TIMEOUTS) {
    const trial = await open();
    const { ended } = trial.start(`--timeout=${seconds}s`);
    const setAt = await Promise.race([scene(trial).then(Date.now), ended.then(Date.now)]);
    const outcome = await ended;
    if (outcome.endedAt - setAt < IDLE_MS && seconds !== TIMEOUTS.at(-1)) continue;
    expectFailure(outcome, /timed out|context deadline/);
    expect(outcome.endedAt - setAt, outcome.output).toBeGreaterThanOrEqual(IDLE_MS);
    return { trial, output: outcome.output };
  }
}

/** One fixture, in a directory and a namespace of its own. */
class Trial {
  /** The pods that were started. */
  started = new Set();
  #directory = mkdtempSync(join(root, 'trial-'));
  #kubeconfig = inject('cluster').kubeconfig;
  #files;
  #helm;

  constructor(files, helm, namespace) {
    this.namespace = namespace;
    this.#files = files;
    this.#helm = helm === 3 ? 'helm3' : 'helm';
    writeFiles(this.#directory, files);
    const chart = dirname([...files.keys()].find((file) => file.endsWith('Chart.yaml')) ?? '');
    const lines = (files.get('deploy.sh') ?? `helm upgrade --install shop ./${chart}`).match(/^helm .*/gm);
    // A remote chart only stands for "some chart", and is never downloaded.
    this.commands = lines.map((line) =>
      line
        .replace(/oci:\S+/, './remote')
        .split(' ')
        .slice(1),
    );
    this.write({ 'remote/Chart.yaml': 'apiVersion: v2\nname: remote\nversion: 1.0.0\n' });
    [this.command] = this.commands;
  }

  write(files) {
    writeFiles(this.#directory, files);
  }

  /** Replaces a text in every file of the fixture. */
  edit(from, to) {
    const texts = [...this.#files.keys()].map((file) => [file, readFileSync(join(this.#directory, file), 'utf8')]);
    expect(texts.join()).toContain(from);
    this.write(new Map(texts.map(([file, text]) => [file, text.replaceAll(from, to)])));
  }

  /** Sends later commands over a `slowLink`, and gives the function that lets their reads through. */
  async delayReads() {
    const { kubeconfig, release } = await slowLink(inject('cluster'));
    this.write({ kubeconfig });
    this.#kubeconfig = join(this.#directory, 'kubeconfig');
    return release;
  }

  /** Starts the fixture's own command. No pod starts unless the test starts it. */
  start(...flags) {
    return this.#spawn(this.#helm, [...this.command, ...flags]);
  }

  /** Runs the fixture's own command, while every pod starts that can. */
  deploy(...flags) {
    return this.withPods(this.start(...flags));
  }

  async withPods(run) {
    await until('Helm to end', async () => {
      await this.startPods();
      return run.outcome;
    });
    return run.outcome;
  }

  /** Pipes `helm template` to `kubectl`, as Argo CD does in effect. */
  async template(...args) {
    const { output } = await this.#spawn(this.#helm, ['template', 'shop', './shop']).ended;
    this.write({ 'rendered.yaml': output });
    return this.kubectl(...args, '--filename=rendered.yaml');
  }

  kubectl(...args) {
    return this.#spawn('kubectl', args).ended;
  }

  get(kind, name) {
    const apiVersion = API_VERSIONS[kind] ?? 'v1';
    return api.get({ apiVersion, kind, metadata: { name, namespace: this.namespace } });
  }

  async jobs() {
    return (await api.send('GET', `/apis/batch/v1/namespaces/${this.namespace}/jobs`)).body.items;
  }

  /** The first pod whose name starts so, once there is one. */
  pod(prefix) {
    const find = async () => (await api.pods(this.namespace)).find(({ metadata }) => metadata.name.startsWith(prefix));
    return until(`a pod of ${prefix}`, find);
  }

  async startPods() {
    for (const name of await startPods(api, this.namespace)) this.started.add(name);
  }

  /** Ends a Job's pod well. If the Job has a TTL, its time is cut short, and the real controller deletes it. */
  async finishJob(name) {
    const pod = await this.pod(name);
    const hasTtl = 'ttlSecondsAfterFinished' in (await this.get('Job', name)).spec;
    if (hasTtl) await this.#patchJob(name, { ttlSecondsAfterFinished: 0 });
    await api.setPhase(pod, 'Succeeded');
    if (hasTtl) await until(`Job ${name} to go`, async () => !(await this.get('Job', name)));
    else await this.jobIs(name, 'Complete');
  }

  /** Fails a Job by bringing its deadline forward. */
  async expireJob(name) {
    await this.pod(name);
    await this.#patchJob(name, { activeDeadlineSeconds: 1 });
    await this.jobIs(name, 'Failed');
  }

  jobIs(name, condition) {
    return until(`Job ${name} to be ${condition}`, async () =>
      (await this.get('Job', name))?.status.conditions?.some(({ type }) => type === condition),
    );
  }

  #patchJob(name, spec) {
    return api.patch({ apiVersion: 'batch/v1', kind: 'Job', metadata: { name, namespace: this.namespace } }, { spec });
  }

  #spawn(tool, args) {
    const program = toolPath(tool);
    if (!program) throw new Error(`${tool} is not installed`);
    const env = { HOME: this.#directory, KUBECONFIG: this.#kubeconfig };
    const options = { cwd: this.#directory, env, timeout: PROOF_TIMEOUT };
    const child = spawn(program, [`--namespace=${this.namespace}`, ...args], options);
    children.add(child);
    const run = { output: '', outcome: undefined, stop: () => child.kill('SIGKILL') };
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        run.output += chunk;
      });
    }
    run.ended = once(child, 'close').then(([status]) => {
      run.outcome = { ok: status === 0, output: run.output, endedAt: Date.now() };
      return run.outcome;
    });
    return run;
  }
}

/** The real Helm, as the comparison runs it. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Cache, digest, noCache } from '../../../src/host/cache.ts';
import { servedKinds } from '../../../src/kube/served.ts';
import { stringOf } from '../../../src/render/gotemplate/bytes.ts';
import type { HelmMajor } from '../../../src/render/helm/request.ts';

export const KUBE_VERSION = '1.34.0';
const TIMEOUT = 300_000;

export type Printed = { readonly text: string } | { readonly failure: string };

export interface Job {
  readonly directory: string;
  /** Of all that the directory holds. */
  readonly digest: string;
  /** Relative to the directory. */
  readonly valuesFile: string | undefined;
  readonly skipSchema: boolean;
}

export class HelmProgram {
  readonly major: HelmMajor;
  /** What `helm template` has whatever it is given. The engine has only what a cluster serves, so it is given these. */
  readonly ownApis: readonly string[];
  readonly #path: string;
  readonly #version: string;
  readonly #flags: readonly string[];
  readonly #cache: Cache;

  constructor(major: HelmMajor, path: string | undefined, cache = noCache) {
    if (!path) throw new Error(`Helm ${major} is not installed in .tools`);
    this.major = major;
    this.#path = path;
    this.#cache = cache;
    const { APIVersions, HelmVersion } = this.#capabilities();
    this.ownApis = APIVersions;
    this.#version = HelmVersion.version;
    const served = servedKinds(KUBE_VERSION).flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]);
    const added = [...new Set(served)].filter((api) => !this.ownApis.includes(api));
    this.#flags = [`--kube-version=${KUBE_VERSION}`, `--api-versions=${added.join()}`, '--namespace=default'];
  }

  /** Each `retry` is a run of its own. */
  template({ directory, digest: files, valuesFile, skipSchema }: Job, retry = 0): Printed {
    const flags = [...this.#flags];
    if (valuesFile) flags.push(`--values=${valuesFile}`);
    if (skipSchema) flags.push('--skip-schema-validation');
    const key = digest([this.#version, files, ...flags, ...(retry ? [String(retry)] : [])]);
    const known = this.#cache.get(key);
    if (known) return JSON.parse(known.toString());
    const printed = this.#run(directory, flags);
    this.#cache.set(key, JSON.stringify(printed));
    return printed;
  }

  #run(cwd: string, flags: readonly string[]): Printed {
    const options = { cwd, env: { TZ: 'UTC' }, maxBuffer: 1 << 28, timeout: TIMEOUT };
    const { status, stdout, stderr, error } = spawnSync(this.#path, ['template', '.', ...flags], options);
    if (status === null) throw error ?? new Error(`Helm was killed in ${cwd}`);
    const messages = stderr.toString();
    return status ? { failure: messages.slice(Math.max(messages.search(/^Error: /m), 0)) } : { text: stringOf(stdout) };
  }

  #capabilities() {
    const chart = mkdtempSync(join(tmpdir(), 'compare-helm-'));
    try {
      mkdirSync(join(chart, 'templates'));
      writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: probe\nversion: 1.0.0\n');
      writeFileSync(join(chart, 'templates/probe.yaml'), '{{ toJson .Capabilities }}');
      const printed = this.#run(chart, []);
      if ('failure' in printed) throw new Error(printed.failure);
      return JSON.parse(printed.text.slice(printed.text.indexOf('{')));
    } finally {
      rmSync(chart, { recursive: true });
    }
  }
}

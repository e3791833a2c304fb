/** Compares the in-process build with the real kustomize. Tests and scripts/compare-kustomize.mjs share it. */
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { dirname, resolvePath } from '../../../src/base/path.ts';
import { diskTree } from '../../../src/host/disk-tree.ts';
import { Scratch } from '../../../src/host/scratch.ts';
import { type FileTree, walk } from '../../../src/host/tree.ts';
import { isKustomizationFile } from '../../../src/kube/kustomization-files.ts';
import type { Field } from '../../../src/model/field.ts';
import { KubeObject } from '../../../src/model/object.ts';
import { startOf } from '../../../src/model/origin.ts';
import type { RenderContext } from '../../../src/render/context.ts';
import { checkedCopy } from '../../../src/render/kustomize/checked-copy.ts';
import { buildInProcess } from '../../../src/render/kustomize/in-process.ts';
import { findKustomize } from '../../../src/render/kustomize/real.ts';
import { Repository } from '../../../src/snapshot/repository.ts';
import { parseFile } from '../../../src/yaml/parse.ts';
import { renderContext } from '../../support/render-context.ts';

export interface Comparison {
  readonly verdict: 'equal' | 'both fail' | 'declined' | 'skipped' | 'different';
  readonly detail?: string;
}

export const contextOf = (tree: FileTree, scratch = new Scratch()): RenderContext =>
  renderContext(new Repository({ tree, files: [...walk(tree, '.')] }), scratch);

export class Checkout {
  readonly #root: string;
  readonly #context: RenderContext;

  constructor(root: string) {
    this.#root = root;
    this.#context = contextOf(diskTree(root));
  }

  get repository(): Repository {
    return this.#context.repository;
  }

  /** Whether kustomize can build it without downloading or running anything. */
  isLocal(directory: string): boolean {
    return checkedCopy(this.repository, directory) !== undefined;
  }

  get kustomizations(): string[] {
    return this.#context.repository.files.filter(isKustomizationFile).map(dirname);
  }

  /** The kustomizations that the `path` of a Flux Kustomization names. A variable in it matches any text. */
  get fluxPaths(): string[] {
    const patterns = this.#context.repository
      .written('kustomize.toolkit.fluxcd.io', 'Kustomization')
      .flatMap((unit) => {
        const path = unit.at('spec', 'path').text();
        const parts = path ? resolvePath('.', path)?.split(/\$\{[^}]*\}/) : undefined;
        return parts ? new RegExp(`^${parts.map((part) => part.replace(/\W/g, '\\$&')).join('[^/]+')}$`) : [];
      });
    return this.kustomizations.filter((directory) => patterns.some((pattern) => pattern.test(directory)));
  }

  async compare(directory: string): Promise<Comparison> {
    return this.isLocal(directory) ? this.compareTrusted(directory) : { verdict: 'skipped' };
  }

  async compareTrusted(directory: string): Promise<Comparison> {
    const request = { directory, at: startOf(directory), inflatesCharts: false };
    const { objects, failures, declined } = await buildInProcess(this.#context, request);
    if (declined) return { verdict: 'declined', detail: declined.message };
    const real = await findKustomize()?.(join(this.#root, directory));
    if (!real) throw new Error('neither kustomize nor kubectl is installed');
    const [failure] = failures;
    if (failure && !real.ok) return { verdict: 'both fail', detail: failure.message };
    if (failure) return { verdict: 'different', detail: `only synclint fails: ${failure.message}` };
    if (!real.ok)
      return { verdict: 'different', detail: `only kustomize fails: ${real.stderr.replace(/^#.*\n/gm, '')}` };
    const expected = parseFile(real.stdout, 'output', 'plain').filter((document) => document.present);
    const detail = difference(byIdentity(objects), byIdentity(expected), '');
    return detail ? { verdict: 'different', detail } : { verdict: 'equal' };
  }
}

/** The order of objects means nothing to a deployer. */
const byIdentity = (objects: readonly Field[]) =>
  Object.fromEntries(
    objects.map((object) => [`${object.at('apiVersion').text()} ${new KubeObject(object).title}`, object.value]),
  );

function difference(ours: unknown, theirs: unknown, path: string): string | undefined {
  if (isDeepStrictEqual(ours, theirs)) return undefined;
  if (typeof ours === 'string' && typeof theirs === 'string' && refolded(ours) === refolded(theirs)) return undefined;
  if (ours && theirs && typeof ours === 'object' && typeof theirs === 'object') {
    for (const key of Object.keys({ ...ours, ...theirs })) {
      const found = difference(Reflect.get(ours, key), Reflect.get(theirs, key), `${path}/${key}`);
      if (found) return found;
    }
    if (Array.isArray(ours) === Array.isArray(theirs)) return undefined;
  }
  const show = (value: unknown) => JSON.stringify(value)?.slice(0, 200) ?? 'nothing';
  return `${path}: synclint has ${show(ours)}, kustomize has ${show(theirs)}`;
}

/** Go's YAML printer adds a blank line before each indented line of a folded scalar. synclint does not copy that. */
const refolded = (text: string): string => text.replace(/\n+(?=[ \t])/g, '\n');

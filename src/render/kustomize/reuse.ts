/** A run may build several revisions: the base, the work tree, and that again after fixes. They share what is the same. */

import { cachePer, getOrMake, memoize } from '../../base/collections.ts';
import { childPath, dirname, resolvePath } from '../../base/path.ts';
import { isKustomizationFile, KUSTOMIZATION_FILES } from '../../kube/kustomization-files.ts';
import { type Field, isMapping } from '../../model/field.ts';
import { originId } from '../../model/origin.ts';
import type { Rendered } from '../../model/rendered.ts';
import type { Repository } from '../../snapshot/repository.ts';
import type { RenderContext } from '../context.ts';
import type { KustomizeRequest } from './in-process.ts';

interface Earlier {
  readonly repository: Repository;
  readonly request: KustomizeRequest;
  readonly result: Rendered;
}

/** By directory. A run has one `scratch` for all its revisions. */
const buildsOf = cachePer<RenderContext['scratch'], string, Earlier[]>();

/** What another revision gave for this request, if nothing that it read differs; else what `build` gives. */
export async function reusing<Result extends Rendered>(
  { repository, scratch }: RenderContext,
  request: KustomizeRequest,
  build: () => Promise<Result>,
): Promise<Result> {
  const builds = buildsOf(scratch, request.directory, () => []);
  const earlier = builds.find((other) => other.repository !== repository && isSameBuild(other, repository, request));
  if (earlier) return earlier.result as Result;
  const result = await build();
  // Failures, gaps and charts also depend on which files are absent.
  const isWhole = result.objects.length && !result.failures.length && !result.gaps.length && !result.charts.length;
  if (isWhole) builds.push({ repository, request, result });
  return result;
}

function isSameBuild(
  { repository: other, request: old, result }: Earlier,
  repository: Repository,
  request: KustomizeRequest,
): boolean {
  const { directory, kustomization } = request;
  const { isSameFile, leadsAlike } = comparisonOf(repository)(other);
  return (
    old.inflatesCharts === request.inflatesCharts &&
    Boolean(old.decrypts) === Boolean(request.decrypts) &&
    other.tree.realPath(directory) === repository.tree.realPath(directory) &&
    result.inputs.every(isSameFile) &&
    (kustomization && old.kustomization
      ? isSameField(old.kustomization, kustomization) && leadsAlike(directory, kustomization)
      : kustomization === old.kustomization)
  );
}

/** In value and in origin, since the objects keep both. */
function isSameField(a: Field, b: Field): boolean {
  if (originId(a.origin) !== originId(b.origin)) return false;
  if (a.value === b.value) return true;
  if (Array.isArray(a.value) && Array.isArray(b.value))
    return a.value.length === b.value.length && a.items().every((item, index) => isSameField(item, b.at(index)));
  if (!isMapping(a.value) || !isMapping(b.value) || Object.keys(a.value).join() !== Object.keys(b.value).join())
    return false;
  return a.entries().every(([key, child]) => isSameField(child, b.at(key)));
}

const comparisonOf = memoize((a: Repository) =>
  memoize((b: Repository) => {
    const known = new Map<string, boolean>();
    const isSamePath = (path: string | undefined) =>
      path === undefined || (a.kind(path) === b.kind(path) && a.tree.realPath(path) === b.tree.realPath(path));
    /** No path in a kustomization goes through a symbolic link that has changed. */
    const leadsAlike = (directory: string, kustomization: Field) =>
      [...kustomization.leaves()].every(([, leaf]) => {
        const text = leaf.string() ?? '\n';
        return (
          text.includes('\n') || isSamePath(resolvePath(a.tree.realPath(directory), text.slice(text.indexOf('=') + 1)))
        );
      });
    const isSameKustomization = (file: string) =>
      KUSTOMIZATION_FILES.every((name) => isSamePath(childPath(dirname(file), name))) &&
      (a.documentsOf(file) ?? []).every((document) => leadsAlike(dirname(file), document));
    const isSameFile = (file: string) =>
      getOrMake(
        known,
        file,
        () =>
          isSamePath(file) &&
          a.textOf(file) === b.textOf(file) &&
          (!isKustomizationFile(file) || isSameKustomization(file)),
      );
    return { isSameFile, leadsAlike };
  }),
);

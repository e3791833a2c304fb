/** An ExternalArtifact that merges or rearranges directories has a layout of its own, and is built in that. */

import { childPath, isDownloadedPath, relativePath } from '../../base/path.ts';
import { type FileTree, memoryTree, walk } from '../../host/tree.ts';
import type { Address } from '../../model/address.ts';
import type { Field } from '../../model/field.ts';
import { buildFailure, type Rendered, rendered } from '../../model/rendered.ts';
import type { FluxSource } from '../../model/units/flux.ts';
import { causedBy } from '../../model/write.ts';
import { Repository } from '../../snapshot/repository.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import type { DeployContext, Placement } from '../deployer.ts';
import { locate } from './artifact.ts';
import { buildDirectory } from './build.ts';
import { copiesInto, keepsLayout } from './external-artifact.ts';
import type { ImageEdit } from './generate.ts';
import { resolveSource } from './source.ts';
import { NO_FILTER } from './source-ignore.ts';

/** Each file is like a symbolic link to the one that was copied, so findings point at that. */
function laidOut(whole: Repository, originals: ReadonlyMap<string, string>): Repository {
  const layout = memoryTree(new Map([...originals.keys()].map((file) => [file, Buffer.alloc(0)])));
  const realPath = (path: string) => originals.get(path) ?? (isDownloadedPath(path) ? whole.tree.realPath(path) : path);
  const treeOf = (path: string) => (isDownloadedPath(path) ? whole.tree : layout);
  const tree: FileTree = {
    kind: (path) => treeOf(path).kind(path),
    list: (directory) => treeOf(directory).list(directory),
    bytes: (file) => (originals.has(file) ? whole.tree : treeOf(file)).bytes(realPath(file)),
    realPath,
    deadLinks: () => [],
  };
  const downloads = { version: 0, get: (address: Address) => whole.download(address) };
  return new Repository({ tree, files: [], copiedFrom: whole, downloads });
}

/** Nothing if the repository's own layout will do, or if some file of the artifact is not in view as it is. */
export function assemble(context: DeployContext, placement: Placement, artifact: FluxSource): Repository | undefined {
  const { repository } = context;
  const copies =
    artifact.reference.kind === 'ExternalArtifact' ? copiesInto(context, placement, artifact.reference) : [];
  if (keepsLayout(copies)) return undefined;
  const originals = new Map<string, string>();
  for (const { entry, source, from, to, takes } of copies) {
    const found = locate(context, placement, resolveSource(context, placement, source), causedBy(entry, from));
    const strategy = entry.at('strategy').value;
    if (source.kind === 'ExternalArtifact' || found.is !== 'found' || found.incomplete || strategy === 'Extract')
      return undefined;
    const files = repository.kind(found.path) === 'file' ? [found.path] : walk(repository.tree, found.path, isContent);
    for (const file of files) {
      if (found.filter.reasonFor(file, repository) || !takes(relativePath(found.root, file), repository)) continue;
      const copy = artifactPath(childPath(to, relativePath(found.path, file)));
      if (strategy === 'Merge' && originals.has(copy)) return undefined;
      originals.set(copy, file);
    }
  }
  return laidOut(repository, originals);
}

const isContent = (directory: string): boolean => directory !== '.git';

export async function buildAssembly(
  context: DeployContext,
  assembly: Repository,
  spec: Field,
  images: ImageEdit,
): Promise<Rendered> {
  const path = artifactPath(spec.at('path').string());
  if (!assembly.kind(path)) {
    const message = `path ${path} is not in ExternalArtifact ${spec.at('sourceRef', 'name').text()}`;
    return rendered({ failures: [buildFailure(message, spec.at('path'))] });
  }
  const built = await buildDirectory({ ...context, repository: assembly }, { path, filter: NO_FILTER }, spec, images);
  return { ...built, inputs: built.inputs.map(assembly.tree.realPath) };
}

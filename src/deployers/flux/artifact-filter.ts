/** What source-controller leaves out of an artifact, besides what is ignored. */

import { ancestors, childPath, isUnder, relativePath } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import type { FluxSource } from '../../model/units/flux.ts';
import type { FileFilter } from '../../render/kustomize/index.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import { sourceFilter } from './source-ignore.ts';

/** For the source whose root is `root`. */
export function artifactFilter(repository: Repository, root: string, { reference, object }: FluxSource): FileFilter {
  const specIgnore = object?.at('spec', 'ignore').string();
  // Any other artifact is packed by the user's pipeline, which may well resolve links.
  if (reference.kind !== 'GitRepository') return sourceFilter(repository, root, specIgnore);
  const directories = object?.at('spec', 'sparseCheckout').items() ?? [];
  const sparse = directories.some(({ unknown }) => unknown) ? [] : directories.map(prefixOf);
  const isCheckedOut = (path: string) => !sparse.length || sparse.some((prefix) => keeps(prefix, root, path));
  const ignored = sourceFilter(repository, root, specIgnore, isCheckedOut);
  return {
    id: JSON.stringify([ignored.id, sparse]),
    reasonFor(path, read) {
      if (!isUnder(path, root)) return ignored.reasonFor(path, read);
      if (!isCheckedOut(path)) return 'sparseCheckout leaves it out';
      return ignored.reasonFor(path, read) ?? linkOnTheWay(read, root, path);
    },
  };
}

function prefixOf(directory: Field): string {
  const path = artifactPath(directory.string());
  return path === '.' ? '' : path + (directory.string()?.endsWith('/') ? '/' : '');
}

/** go-git's `SkipUnless` compares text, so `apps` also keeps `apps-old`. */
function keeps(prefix: string, root: string, path: string): boolean {
  const inside = `${relativePath(root, path)}/`;
  return path === root || inside.startsWith(prefix) || prefix.startsWith(inside);
}

/** `Storage.Archive` packs only regular files and directories. */
function linkOnTheWay({ tree }: Repository, root: string, path: string): string | undefined {
  if (tree.realPath(path) === path) return undefined;
  const realRoot = tree.realPath(root);
  const link = [path, ...ancestors(path)]
    .filter((step) => step !== root && isUnder(step, root))
    .findLast((step) => tree.realPath(step) !== childPath(realRoot, relativePath(root, step)));
  return link && `${link === path ? 'it' : link} is a symbolic link, which Flux leaves out`;
}

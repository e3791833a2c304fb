import ignore, { type Ignore } from 'ignore';
import { getOrMake } from '../base/collections.ts';
import { ancestors, basename, childPath, relativePath } from '../base/path.ts';
import { attempt, Failure } from '../model/rendered.ts';
import { decode } from './encoding.ts';
import { type FileTree, walk } from './tree.ts';

/** The files below `directory` that no `.gitignore` hides, for when Git cannot be asked. */
export function searchFiles(tree: FileTree, directory: string): string[] {
  const filters = new Map<string, Ignore | undefined>();
  const filterIn = (holder: string) =>
    getOrMake(filters, holder, () => {
      const file = childPath(holder, '.gitignore');
      const bytes = tree.kind(file) === 'file' ? attempt(() => tree.bytes(file)) : undefined;
      return bytes && !(bytes instanceof Failure) ? ignore({ allowRelativePaths: true }).add(decode(bytes)) : undefined;
    });
  const isIgnored = (path: string, suffix = '') => {
    for (const holder of ancestors(path)) {
      const verdict = filterIn(holder)?.test(relativePath(holder, path) + suffix);
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
      if (holder === directory) break;
    }
    return false;
  };
  const enters = (path: string) =>
    basename(path) !== 'node_modules' && tree.realPath(path) === path && !isIgnored(path, '/');
  return [...walk(tree, directory, enters)].filter((file) => !isIgnored(file));
}

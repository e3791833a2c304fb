import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitRootOf, runGit } from './git.ts';

const SUBMODULE_MODE = '160000';

/** Whether the submodule in `directory` is checked out and has this commit. Without `.git`, Git would ask its parent. */
export const hasCommit = (directory: string, id: string): boolean =>
  existsSync(join(directory, '.git')) && runGit(directory, ['cat-file', '-e', `${id}^{tree}`]).ok;

/** The submodules that differ between two revisions, and cannot be read at both. With no `end`, that is the work tree. */
export function unreadSubmodules(root: string, start: string, end: string | undefined): string[] {
  if (!existsSync(join(gitRootOf(root) ?? root, '.gitmodules'))) return [];
  const options = ['-r', '-z', '--relative', '--no-renames', '--ignore-submodules=dirty'];
  const { stdout } = runGit(root, [end ? 'diff-tree' : 'diff-index', ...options, start, ...(end ? [end] : []), '--']);
  const records = [...stdout.toString().matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)];
  return records.flatMap(([, oldMode, newMode, oldId = '', newId = '', path = '']) => {
    // An id of zeros stands for whatever is checked out.
    const lacks = (mode: string | undefined, id: string) =>
      mode === SUBMODULE_MODE && /[^0]/.test(id) && !hasCommit(join(root, path), id);
    return lacks(oldMode, oldId) || lacks(newMode, newId) ? path : [];
  });
}

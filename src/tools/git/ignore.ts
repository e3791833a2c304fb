import ignore from 'ignore';
import { ancestors, childPath, relativePath } from '../../base/path.ts';
import type { RepositoryView } from '../../model/world.ts';

/** Whether a `.gitignore` covers a file or directory, which need not exist. */
export const isIgnoredByGit = (repository: RepositoryView, path: string): boolean =>
  [...ancestors(path)].some((directory) => {
    const patterns = repository.textOf(childPath(directory, '.gitignore'));
    if (!patterns) return false;
    const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
    return ['', '/'].some((end) => matcher.ignores(relativePath(directory, path) + end));
  });

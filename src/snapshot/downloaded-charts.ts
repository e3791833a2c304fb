import { isDeepStrictEqual } from 'node:util';
import { childPath } from '../base/path.ts';
import { type FileTree, memoryTree } from '../host/tree.ts';
import { attempt, Failure } from '../model/rendered.ts';
import { Repository } from './repository.ts';

/**
 * Another revision's tree, with the archives that `helm dependency build` has put into the work tree and Git does not
 * track. Only a chart that asks for the same dependencies at both revisions gets them.
 */
export function withDownloadedCharts(tree: FileTree, current: Repository): FileTree {
  const other = new Repository({ tree, files: [] });
  const archives = new Map<string, Buffer>();
  for (const chart of current.charts) {
    const directory = childPath(chart, 'charts');
    const downloaded = current.tree
      .list(directory)
      .map((name) => childPath(directory, name))
      .filter((file) => file.endsWith('.tgz') && !current.isTracked(file));
    if (!downloaded.length || tree.list(directory).some((name) => name.endsWith('.tgz'))) continue;
    if (!isDeepStrictEqual(dependenciesOf(other, chart), dependenciesOf(current, chart))) continue;
    for (const file of downloaded) {
      const bytes = attempt(() => current.tree.bytes(file));
      if (!(bytes instanceof Failure)) archives.set(file, bytes);
    }
  }
  return archives.size ? memoryTree(archives, tree) : tree;
}

const dependenciesOf = (repository: Repository, chart: string): unknown[] =>
  ['Chart.yaml', 'Chart.lock', 'requirements.yaml', 'requirements.lock'].map(
    (name) => repository.documentsOf(childPath(chart, name))?.[0]?.at('dependencies').value,
  );

import { memoize } from '../model/collections.ts';
import { basename, directoriesAbove } from '../model/path.ts';
import type { RepositoryView } from '../model/world.ts';
import { nearest } from './spelling.ts';

const directoriesOf = memoize(({ files }: RepositoryView) => directoriesAbove(files));

/** What a missing path probably means: one with a slip in it, else the closest one that has its last name. */
export function nearestPath(repository: RepositoryView, path: string, kind: 'file' | 'directory'): string | undefined {
  const all = kind === 'file' ? repository.files : directoriesOf(repository);
  const name = basename(path);
  const namesakes = all.filter((other) => basename(other) === name);
  const moved = namesakes.filter((other) => other.endsWith(`/${path}`) || path.endsWith(`/${other}`));
  const only = namesakes.length === 1 ? namesakes[0] : undefined;
  return nearest(path, all) ?? nearest(path, moved, path.length + 200) ?? only;
}

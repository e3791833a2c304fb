import { memoize } from '../base/collections.ts';
import { basename, directoriesAbove } from '../base/path.ts';
import { nearest, onlySlipOf } from '../base/spelling.ts';
import type { RepositoryView } from './world.ts';

const directoriesOf = memoize(({ files }: RepositoryView) => directoriesAbove(files));

/** The one directory below which `path` exists, as it does when a source is made from a part of the repository. */
export function onlyRootOf(repository: RepositoryView, path: string): string | undefined {
  const [only, ...others] = directoriesOf(repository).filter((directory) => directory.endsWith(`/${path}`));
  return others.length ? undefined : only?.slice(0, -path.length - 1);
}

/** What a missing path probably means: one with a slip in it, else the closest one that has its last name. */
export function nearestPath(repository: RepositoryView, path: string, kind: 'file' | 'directory'): string | undefined {
  const all = kind === 'file' ? repository.files : directoriesOf(repository);
  const name = basename(path);
  const namesakes = all.filter((other) => basename(other) === name);
  const moved = namesakes.filter((other) => other.endsWith(`/${path}`) || path.endsWith(`/${other}`));
  const only = namesakes.length === 1 ? namesakes[0] : undefined;
  return nearest(path, all) ?? nearest(path, moved, path.length + 200) ?? only;
}

/** `written`, which resolves to the missing `path`, with its slip mended, if exactly one path is that near. */
export function respeltPath(repository: RepositoryView, path: string, written: string): string | undefined {
  const meant = onlySlipOf(path, [...repository.files, ...directoriesOf(repository)])?.split('/') ?? [];
  const parts = path.split('/');
  if (meant.length !== parts.length) return undefined;
  const mend = (part: string) => meant.find((other, index) => parts[index] === part && other !== part) ?? part;
  const mended = written.split('/').map(mend).join('/');
  return mended === written ? undefined : mended;
}

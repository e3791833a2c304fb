/** Finds what a unit that fails, or a root that does not parse, would lead to once it is mended. */

import { memoize } from '../base/collections.ts';
import { childPath, dirname, resolvePath } from '../base/path.ts';
import { DECLARATION_MARK } from '../deployers/index.ts';
import { isKustomizationFile } from '../kube/kustomization-files.ts';
import { fileOf } from '../model/origin.ts';
import type { Unit } from '../model/world.ts';
import type { Repository } from '../snapshot/repository.ts';
import { overlaysOf } from './overlays.ts';

/** The files that a failed unit has read or would read, and those of the units that it would declare. */
export const filesBehindUnit = (repository: Repository, unit: Unit): ReadonlySet<string> => perUnit(repository)(unit);

const perUnit = memoize((repository: Repository) =>
  memoize(({ inputs, failures, declaration }: Unit) => {
    const written = declaration?.at('spec', 'path').string();
    const meant = failures.flatMap(({ at, typo }) => {
      const file = fileOf(at);
      // A broken entry may have meant anything beside its kustomization.
      return isKustomizationFile(file) ? contentsOf(repository, dirname(file)) : pathsAt('.', typo?.meant);
    });
    return filesBehind(repository, [...inputs, ...(inputs.length ? pathsAt('.', written) : []), ...meant]);
  }),
);

export function filesBehind(repository: Repository, starts: readonly string[]): ReadonlySet<string> {
  const places = new Set(starts);
  const files = new Set<string>();
  for (const place of places) {
    const kind = repository.kind(place);
    if (kind === 'file') files.add(place);
    const next = kind === 'file' ? pathsNamedIn(repository, place) : kind ? readIn(repository, place) : [];
    for (const path of next) places.add(path);
  }
  return files;
}

function readIn(repository: Repository, directory: string): readonly string[] {
  const kustomization = overlaysOf(repository).fileIn(directory);
  return kustomization ? [kustomization] : contentsOf(repository, directory);
}

/** A path of `.` usually belongs to another repository, so it does not stand for all of this one. */
const contentsOf = (repository: Repository, directory: string): readonly string[] =>
  directory === '.' ? [] : repository.filesUnder(directory).map((file) => childPath(directory, file));

/** Read as text, since the file may be the one that does not parse. */
const pathsNamedIn = (repository: Repository, file: string): readonly string[] =>
  repository.query(`paths named in ${file}`, (read) => readPaths(read, file));

function readPaths(repository: Repository, file: string): string[] {
  const declares = repository.mentions(file, DECLARATION_MARK);
  if (!declares && !isKustomizationFile(file)) return [];
  const text = (repository.textOf(file) ?? '').replace(/#.*/g, '');
  const found = text.matchAll(declares ? /\b(?:path|chart): +["']?([\w./-]+)/g : /([\w./-]+)/g);
  return [...found].flatMap(([, path]) => pathsAt(declares ? '.' : dirname(file), path));
}

function pathsAt(directory: string, written: string | undefined): string[] {
  const path = written && resolvePath(directory, written);
  return path ? [path] : [];
}

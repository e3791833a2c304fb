import { resolvePath } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import { attempt, Failure } from '../../model/rendered.ts';
import { readKustomization } from '../../render/kustomize/index.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { manifestsBelow } from './generate.ts';
import { NO_FILTER } from './source-ignore.ts';

/** Whether a build of `directory` would read `target`. It opens only kustomizations, so it is far cheaper than a build. */
export function reaches(repository: Repository, directory: string, target: string): boolean {
  const reached = new Set([directory]);
  for (const path of reached) {
    const { listed, directories } = repository.query(`listed by ${path}`, (read) => {
      const paths = listedBy(read, path);
      return { listed: new Set(paths), directories: paths.filter((each) => read.kind(each) === 'directory') };
    });
    if (listed.has(target)) return true;
    for (const inner of directories) reached.add(inner);
  }
  return false;
}

function listedBy(repository: Repository, path: string): string[] {
  if (repository.kind(path) !== 'directory') return [];
  const kustomization = attempt(() => readKustomization(repository, path));
  if (kustomization instanceof Failure) return [];
  if (!kustomization) return manifestsBelow(repository, { path, filter: NO_FILTER });
  const pathOf = (entry: Field) => entry.string() ?? entry.at('path').string();
  return ['resources', 'bases', 'components', 'patches', 'patchesStrategicMerge']
    .flatMap((key) => kustomization.at(key).items())
    .flatMap((entry) => pathOf(entry) ?? [])
    .flatMap((listed) => resolvePath(path, listed) ?? []);
}

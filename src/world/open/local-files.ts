/** A kustomization that is applied by hand may read files that only its owner's machine has, such as secrets. */

import { dirname } from '../../base/path.ts';
import { fileOf, isSamePlace } from '../../model/origin.ts';
import { type Failure, type Rendered, withGapsFor } from '../../model/rendered.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { isIgnoredByGit } from '../../tools/git/ignore.ts';
import { overlaysOf } from '../overlays.ts';

/** The build of an open kustomization, with a gap in place of each failure for a file that Git is told to ignore. */
export function excusingLocalFiles(repository: Repository, content: Rendered): Rendered {
  const isExcused = ({ at }: Failure) =>
    overlaysOf(repository)
      .listingsIn(dirname(fileOf(at)))
      .some(
        ({ at: entry, path }) =>
          isSamePlace(entry.origin, at) && !repository.kind(path) && isIgnoredByGit(repository, path),
      );
  return withGapsFor(content, isExcused, {
    reason: 'this kustomization reads a file that Git ignores, and that is not here',
    remedy: 'lint where that file exists',
  });
}

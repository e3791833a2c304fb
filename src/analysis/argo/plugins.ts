import { memoize } from '../../model/collections.ts';
import { isYamlFile } from '../../model/path.ts';
import type { RepositoryView } from '../../model/world.ts';

const DISCOVER = /^[ \t]*discover:\s+(?:#.*\s+)?(?:\{\s*)?(?:fileName|find):/m;

/** Whether some config management plugin picks its own sources, and so could take one that looks like plain files. */
export const hasDiscoveringPlugin = memoize((repository: RepositoryView): boolean =>
  repository.files.some((file) => isYamlFile(file) && DISCOVER.test(repository.textOf(file) ?? '')),
);

import { posix } from 'node:path';
import { isNormalPath } from '../../base/path.ts';

/** Flux joins a path to the artifact's root, and `..` cannot climb above it. */
export function artifactPath(path = ''): string {
  const bare = path.startsWith('./') ? path.slice(2) : path;
  return isNormalPath(bare) ? bare : posix.resolve('/', path).slice(1) || '.';
}

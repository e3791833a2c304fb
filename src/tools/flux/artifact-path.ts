import { posix } from 'node:path';

/** Flux joins a path to the artifact's root, and `..` cannot climb above it. */
export const artifactPath = (path = ''): string => posix.resolve('/', path).slice(1) || '.';

import picomatch from 'picomatch';
import { ancestors } from '../base/path.ts';

/** Whether a path, or a directory that holds it, matches one of the globs. */
export function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  if (!globs.length) return () => false;
  const matches = picomatch([...globs], { dot: true });
  return (path) => matches(path) || [...ancestors(path)].some((directory) => directory !== '.' && matches(directory));
}

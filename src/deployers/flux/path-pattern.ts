/** An ArtifactGenerator's `pathPattern`, such as `apps/{app}`. Follows `buildArtifactRequests` of source-watcher. */

import { childPath } from '../../base/path.ts';
import type { Repository } from '../../snapshot/repository.ts';
import type { Found } from './source-path.ts';

/** What each `{name}` stands for in one directory. */
export type Captures = ReadonlyMap<string, string>;

const CAPTURE = /\{([A-Za-z_]\w*)\}/g;

export const filledIn = (template: string, captures: Captures): string =>
  template.replace(CAPTURE, (placeholder, name: string) => captures.get(name) ?? placeholder);

/** The captures that make `template` give `text`, if there are any. Each takes as much as it can, from the left. */
export function capturesOf(template: string, text: string): Captures | undefined {
  const [head = '', ...parts] = template.split(CAPTURE);
  const captures = new Map<string, string>();
  if (!text.startsWith(head) || !text.endsWith(parts.at(-1) ?? '')) return undefined;
  if (!parts.length) return text === head ? captures : undefined;
  // Going from the right needs no backtracking, which a pattern from the repository could make endless.
  let end = text.length - (parts.pop()?.length ?? 0);
  while (parts.length) {
    const [name = '', before] = [parts.pop(), parts.pop()];
    const at = before === undefined ? head.length : text.lastIndexOf(before, end - 1 - before.length);
    const start = at + (before?.length ?? 0);
    if (at < head.length || start >= end) return undefined;
    captures.set(name, text.slice(start, end));
    end = at;
  }
  return captures;
}

/** Splits a pattern before its first segment with a capture. */
export function splitPattern(pattern: string): { fixed: string; segments: string[] } {
  const segments = pattern.split('/');
  const first = segments.findIndex((segment) => segment.includes('{'));
  return { fixed: segments.splice(0, first < 0 ? segments.length : first).join('/'), segments };
}

/** The captures of each directory that `segments` match below `path`. */
export function matchesBelow(repository: Repository, { path, filter }: Found, segments: readonly string[]): Captures[] {
  const below = (directory: string, [segment, ...rest]: readonly string[], outer: Captures): Captures[] => {
    if (repository.kind(directory) !== 'directory' || filter.reasonFor(directory, repository)) return [];
    if (segment === undefined) return [outer];
    return repository.tree.list(directory).flatMap((name) => {
      const own = capturesOf(segment, name);
      return own ? below(childPath(directory, name), rest, new Map([...outer, ...own])) : [];
    });
  };
  return below(path, segments, new Map());
}

import { getOrMake } from '../../base/collections.ts';
import { ARGO_GLOB, DOUBLESTAR, type GlobDialect, globMatcher } from '../../base/glob.ts';

/** The same few patterns meet every object, so each is compiled once. */
function matcherFor(dialect: GlobDialect): (pattern: string, text: string) => boolean {
  const compiled = new Map<string, (text: string) => boolean>();
  return (pattern, text) => pattern === '*' || getOrMake(compiled, pattern, () => globMatcher(pattern, dialect))(text);
}

/** For groups, kinds, names and destinations. */
export const matchesGlob = matcherFor(ARGO_GLOB);

/** For repository URLs, where `*` stops at `/` unless it stands alone. */
export const matchesUrl = matcherFor(DOUBLESTAR);

/** Go's glob dialects, matched without backtracking, since the patterns come from the repository. */
export interface GlobDialect {
  /** Whether `*` and `?` match `/`. */
  readonly crossesSlash: boolean;
  /** Whether `{a,b}` alternates, and `**` crosses `/` even if `*` does not. */
  readonly extended: boolean;
  /** The characters that negate a class, as in `[!a]`. Both `!` and `^` by default. */
  readonly negators?: string;
  /** The habit of gobwas/glob: the two ends of `a*b` may overlap in the text. */
  readonly isGobwas?: boolean;
}

/** Argo CD's own patterns, such as `directory.include`. */
export const ARGO_GLOB: GlobDialect = { crossesSlash: true, extended: true, negators: '!', isGobwas: true };
/** Go's `path.Match`. */
export const PATH_GLOB: GlobDialect = { crossesSlash: false, extended: false, negators: '^' };
/** A shell's pattern for files. */
export const SHELL_GLOB: GlobDialect = { crossesSlash: false, extended: false };
/** A Git pathspec. */
export const PATHSPEC: GlobDialect = { crossesSlash: true, extended: false };
/** The doublestar library. */
export const DOUBLESTAR: GlobDialect = { crossesSlash: false, extended: true };

/**
 * Matches one part of a pattern. It takes the offsets where the part may start, and gives those where it may end,
 * both sorted.
 */
type Matcher = (text: string, starts: readonly number[]) => number[];

const TOKEN = /\\.|\*\*\/|\*+|\[(?:\\.|[^\]\\]){1,256}\]|[^\\*?[{},]+|./gs;
const ONE_WILDCARD = /^([^\\*?[{]+)\*+([^\\*?[{]+)$/;
const MAX_NESTING = 50;

export const isGlob = (pattern: string): boolean => /[*?[]/.test(pattern);

/** The segments of a path before the first that holds a wildcard. */
export function fixedPartOf(pattern: string): string {
  const segments = pattern.split('/');
  const first = segments.findIndex(isGlob);
  return first < 0 ? pattern : segments.slice(0, first).join('/');
}

export function globMatcher(pattern: string, dialect: GlobDialect): (text: string) => boolean {
  const tokens = (pattern.match(TOKEN) ?? []).reverse();
  const matcher = sequence(tokens, dialect, 0);
  const ends = dialect.isGobwas ? overlappingEnds(pattern) : [];
  return (text) =>
    matcher(text, [0]).includes(text.length) ||
    ends.some(([start, end]) => text.startsWith(start) && text.endsWith(end));
}

/**
 * gobwas/glob matches `a*b` by its two ends alone, also as one of `{a*b,c}`. It does not where all the alternatives start
 * or end alike, since it first moves that part out of the braces.
 */
function overlappingEnds(pattern: string): [string, string][] {
  const choices = /^\{([^{}]*)\}$/.exec(pattern)?.[1]?.split(',') ?? [pattern];
  const parts = choices.map((choice) => choice.split(/\*+/));
  const isCommon = (index: number) => parts.length > 1 && new Set(parts.map((each) => each.at(index))).size === 1;
  if (isCommon(0) || isCommon(-1)) return [];
  return choices.flatMap((choice) => {
    const [, start, end] = ONE_WILDCARD.exec(choice) ?? [];
    return start && end ? [[start, end]] : [];
  });
}

/** Takes tokens from the end of `tokens`, up to the end of the pattern or of an alternative. */
function sequence(tokens: string[], dialect: GlobDialect, depth: number): Matcher {
  const matchers: Matcher[] = [];
  while (tokens.length && !(depth && [',', '}'].includes(tokens.at(-1) ?? ''))) {
    const token = tokens.pop() ?? '';
    const opens = token === '{' && dialect.extended && depth < MAX_NESTING;
    matchers.push(opens ? alternatives(tokens, dialect, depth + 1) : tokenMatcher(token, dialect));
  }
  return (text, starts) => matchers.reduce((ends, matcher) => (ends.length ? matcher(text, ends) : ends), [...starts]);
}

function alternatives(tokens: string[], dialect: GlobDialect, depth: number): Matcher {
  const choices = [sequence(tokens, dialect, depth)];
  while (tokens.pop() === ',') choices.push(sequence(tokens, dialect, depth));
  return either(choices);
}

function tokenMatcher(token: string, { crossesSlash, extended, negators = '!^' }: GlobDialect): Matcher {
  if (token.startsWith('*')) {
    const isGlobstar = extended && token.startsWith('**');
    const run = anyRun(crossesSlash || isGlobstar);
    if (!token.endsWith('/')) return run;
    const directories: Matcher = (text, starts) => literal('/')(text, run(text, starts));
    return isGlobstar && !crossesSlash ? either([literal(''), directories]) : directories;
  }
  if (token === '?') return character((letter) => crossesSlash || letter !== '/');
  if (token.length > 2 && token.startsWith('[')) return character(inClass(token.slice(1, -1), negators));
  return literal(token.length === 2 && token.startsWith('\\') ? token.slice(1) : token);
}

const either =
  (choices: readonly Matcher[]): Matcher =>
  (text, starts) =>
    [...new Set(choices.flatMap((choice) => choice(text, starts)))].sort((a, b) => a - b);

const literal =
  (word: string): Matcher =>
  (text, starts) =>
    starts.filter((start) => text.startsWith(word, start)).map((start) => start + word.length);

const character =
  (accepts: (letter: string) => boolean): Matcher =>
  (text, starts) =>
    starts.filter((start) => start < text.length && accepts(text.charAt(start))).map((start) => start + 1);

const anyRun =
  (crossesSlash: boolean): Matcher =>
  (text, starts) => {
    const ends: number[] = [];
    for (const start of starts) {
      if (start <= (ends.at(-1) ?? -1)) continue;
      const slash = crossesSlash ? -1 : text.indexOf('/', start);
      for (let end = start; end <= (slash < 0 ? text.length : slash); end++) ends.push(end);
    }
    return ends;
  };

function inClass(body: string, negators: string): (letter: string) => boolean {
  const negated = negators.includes(body.charAt(0));
  const ranges = [...body.slice(Number(negated)).matchAll(/\\?(.)(?:-\\?(.))?/gs)];
  return (letter) => negated !== ranges.some(([, low = '', high = low]) => low <= letter && letter <= high);
}

import { DOUBLESTAR, fixedPartOf, globMatcher, PATH_GLOB, PATHSPEC } from '../../../base/glob.ts';
import { basename, childPath, directoriesAbove, dirname, isUnder, resolvePath } from '../../../base/path.ts';
import { type Field, isMapping, type Mapping } from '../../../model/field.ts';
import { startOf } from '../../../model/origin.ts';
import { buildFailure } from '../../../model/rendered.ts';
import { isUnknown, replaceUnknowns } from '../../../model/unknown.ts';
import { atLeast } from '../../../model/version.ts';
import { STRINGS } from '../../../render/gotemplate/data.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import { usesNewGlobbing } from '../installation.ts';
import { absence, elsewhere, locate } from '../locate.ts';
import { type Expansion, type Generator, unseen } from './expansion.ts';
import { doubted, flattened, normalize, type Parameters, parameters } from './parameters.ts';

/** To the doublestar library, `**` is no more than `*` unless it is a whole segment. */
const PARTIAL_GLOBSTAR = /(?<=[^/])\*\*|\*\*(?=[^/])/g;

/** An entry of `directories` or `files`. An unknown value in it has become `*`. */
interface Pattern {
  readonly text: string;
  readonly excludes: boolean;
  readonly field: Field;
}

export const git: Generator = (expansion, settings) => {
  const { context } = expansion;
  const byDirectory = settings.at('directories').items().length > 0;
  const canExclude = byDirectory || atLeast(expansion.version, '3.1');
  const patterns = settings
    .at(byDirectory ? 'directories' : 'files')
    .items()
    .map((item) => ({
      text: replaceUnknowns(item.at('path').text() ?? '', '*'),
      excludes: canExclude && item.at('exclude').value === true,
      field: item.at('path'),
    }));
  const [first] = patterns;
  if (!first) throw buildFailure('a git generator needs directories or files', settings.keyOrigin);
  const remote = { url: settings.at('repoURL'), revision: settings.at('revision') };
  const places = patterns.map(({ text }) => locate(context, remote, fixedPartOf(text.replace(/^\/+/, ''))));
  const located = places.find((place) => 'root' in place);
  if (!located && places[0]?.is === 'absent') throw absence(remote, places[0]);
  const isGuess = patterns.some(({ field }) => isUnknown(field.value));
  const found = located ? (byDirectory ? fromDirectories : fromFiles)(expansion, settings, patterns, located.root) : [];
  if (located && (found.length || (located.is === 'certain' && !isGuess))) {
    return found.map((set) => doubted({ ...set, assumed: located.is === 'assumed' }, isGuess));
  }
  return [unseen(expansion, elsewhere(context, remote, first.field.text() ?? '', first.field, places[0]))];
};

/** Each path that some pattern includes and none excludes, with the first that includes it. */
function matching(
  paths: readonly string[],
  patterns: readonly Pattern[],
  matcher: (text: string) => (path: string) => boolean,
) {
  const tests = patterns.map((pattern) => ({ ...pattern, matches: matcher(pattern.text) }));
  return paths.flatMap((path) => {
    const [hit, ...others] = tests.filter(({ matches }) => matches(path));
    return hit && ![hit, ...others].some(({ excludes }) => excludes) ? [{ path, pattern: hit.field }] : [];
  });
}

const directoriesIn = (repository: Repository, root: string): readonly string[] =>
  repository.query(`argo directories ${root}`, (read) =>
    directoriesAbove(read.filesUnder(root))
      .filter((path) => path !== '.')
      .sort(),
  );

function fromDirectories(expansion: Expansion, settings: Field, patterns: Pattern[], root: string): Parameters[] {
  const { repository } = expansion.context;
  const all = directoriesIn(repository, root).filter((path) => !/(?:^|\/)\./.test(path));
  return matching(all, patterns, (text) => globMatcher(text, PATH_GLOB)).map(({ path, pattern }) =>
    parameters(pathParameters(expansion, settings, path), {
      elements: [{ at: pattern.origin, label: `generated for the directory ${path}` }],
    }),
  );
}

function fromFiles(expansion: Expansion, settings: Field, patterns: Pattern[], root: string): Parameters[] {
  const { repository } = expansion.context;
  const isNew = usesNewGlobbing(repository);
  const matcher = (written: string) => {
    const text = resolvePath('.', written.replace(/^\/+/, '')) ?? written;
    if (isNew) return globMatcher(text.replace(PARTIAL_GLOBSTAR, '*'), DOUBLESTAR);
    const matches = globMatcher(text, PATHSPEC);
    return (path: string) => isUnder(path, text) || matches(path);
  };
  for (const { text, field } of patterns.filter(({ field }) => !field.unknown)) {
    const directory = isNew && directoriesIn(repository, root).find(matcher(text));
    const cause = directory
      ? `under the new globbing this pattern matches the directory ${directory}, which cannot be read as a file`
      : !isNew && text.startsWith('/') && 'Git refuses a path that starts with /, unless the new globbing is on';
    if (cause) expansion.likelyFailures.push(buildFailure(cause, field));
  }
  return matching(repository.filesUnder(root), patterns, matcher).flatMap(({ path }) => {
    const file = childPath(root, path);
    const located = pathParameters(expansion, settings, dirname(path), basename(path));
    return entriesOf(repository, file).map(({ content, at }) =>
      parameters(
        { ...(expansion.interpolator.goTemplate ? content : flattened(content)), ...located },
        { elements: [{ at, label: 'generated from this file' }], inputs: [file] },
      ),
    );
  });
}

function entriesOf(repository: Repository, file: string) {
  const [document] = repository.documents(file, 'kubectl');
  if (!document?.present) return [{ content: {}, at: startOf(file) }];
  return (Array.isArray(document.value) ? document.items() : [document]).map((item) => {
    if (!item.present) return { content: {}, at: item.origin };
    if (isMapping(item.value)) return { content: item.value, at: item.origin };
    throw buildFailure('a git generator reads this file, so it must be a mapping or a list of them', item);
  });
}

function pathParameters({ interpolator }: Expansion, settings: Field, directory: string, filename?: string): Mapping {
  const prefix = settings.at('pathParamPrefix').string();
  const segments = directory.split('/');
  const names = {
    basename: basename(directory),
    basenameNormalized: normalize(basename(directory)),
    ...(filename && { filename, filenameNormalized: normalize(filename) }),
  };
  if (interpolator.goTemplate) {
    const path = { path: directory, segments: Object.assign(segments, { [STRINGS]: true }), ...names };
    return prefix ? { [prefix]: { path } } : { path };
  }
  const key = prefix ? `${prefix}.path` : 'path';
  const indexed = segments.map((segment, index) => [`${key}[${index}]`, segment]);
  return { [key]: directory, ...flattened({ [key]: names }), ...Object.fromEntries(indexed) };
}

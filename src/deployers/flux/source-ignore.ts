import ignore from 'ignore';
import { basename, childPath, dirname, isDownloadedPath, isUnder, mountOf, relativePath } from '../../base/path.ts';
import { digest } from '../../host/cache.ts';
import { walk } from '../../host/tree.ts';
import type { FileFilter } from '../../render/kustomize/index.ts';
import type { Repository } from '../../snapshot/repository.ts';

interface Pattern {
  readonly excludes: boolean;
  /** Where it is written, for messages. */
  readonly source: string;
  matches(path: string, isDirectory: boolean): boolean;
}

const DEFAULTS =
  /(^|\/)(\.github|\.circleci|\.(travis|gitlab-ci|drone|goreleaser)\.yml|(appveyor|codeship-services|codeship-steps)\.yml|(cloudbuild|\.sops|\.flux)\.yaml)(\/|$)|\.(jpe?g|gif|png|wmv|flv|tar\.gz|zip)$/;

export const NO_FILTER: FileFilter = { id: '', reasonFor: () => undefined };

/** What is ignored in the source whose root is `root`. An ignore file counts only if it `isCheckedOut`. */
export function sourceFilter(
  repository: Repository,
  root: string,
  specIgnore = '',
  isCheckedOut = (_file: string) => true,
): FileFilter {
  const paths = repository.query(`ignore files ${root}`, (read) => ignoreFiles(read, root)).filter(isCheckedOut);
  return repository.query(`source filter ${[root, specIgnore, ...paths].join('\0')}`, (read) => {
    const files = paths.map((file) => ({ file, text: read.textOf(file) ?? '' }));
    const patterns = [
      ...files.flatMap(({ file, text }) => patternsIn(text, dirname(file), file)),
      ...patternsIn(specIgnore, root, "the source's spec.ignore"),
    ];
    const id = digest([root, specIgnore, ...files.flatMap(({ file, text }) => [file, text])]).slice(0, 16);
    return {
      id,
      reasonFor(path, repository) {
        // kustomize downloads a remote base itself, so the artifact has no say in it.
        if (isDownloadedPath(path) && !isUnder(path, mountOf(root) ?? '..')) return undefined;
        if (!isUnder(path, root)) return 'it lies outside the source';
        if (patterns.length)
          return repository.query(`excluded ${id} ${path}`, (read) => exclusion(read, patterns, path));
        return DEFAULTS.test(root === '.' ? path : path.slice(root.length))
          ? 'Flux leaves it out by default'
          : undefined;
      },
    };
  });
}

/** Outermost first, since a later pattern wins. */
const ignoreFiles = (repository: Repository, root: string): string[] =>
  (mountOf(root) ? repository.filesUnder(root).map((file) => childPath(root, file)) : repository.files)
    .filter((file) => file.endsWith('.sourceignore') && basename(file) === '.sourceignore' && isUnder(file, root))
    .sort((a, b) => a.length - b.length);

/** Unlike Git, Flux judges each file by the last pattern that matches, even inside an excluded directory. */
function exclusion(repository: Repository, patterns: readonly Pattern[], path: string): string | undefined {
  const excluder = (candidate: string, isDirectory: boolean) => {
    const last = patterns.findLast((pattern) => pattern.matches(candidate, isDirectory));
    return last?.excludes ? last : undefined;
  };
  const isDirectory = repository.kind(path) === 'directory';
  const pattern = excluder(path, isDirectory);
  if (!pattern) return undefined;
  for (const file of isDirectory ? walk(repository.tree, path) : []) if (!excluder(file, false)) return undefined;
  return `${pattern.source} excludes it`;
}

function patternsIn(text: string, directory: string, source: string): Pattern[] {
  return text
    .split(/\r?\n/)
    .filter((line) => line.trim() && !line.startsWith('#'))
    .map((line) => {
      const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(line.replace(/^!/, ''));
      return {
        excludes: !line.startsWith('!'),
        source,
        matches: (path, isDirectory) =>
          path !== directory &&
          isUnder(path, directory) &&
          matcher.ignores(relativePath(directory, path) + (isDirectory ? '/' : '')),
      };
    });
}

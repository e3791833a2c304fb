import { BoundedMap, getOrMake, memoize } from '../base/collections.ts';
import { ancestors, basename, childPath, dirname, isUnder, isYamlFile, mountOf } from '../base/path.ts';
import { normalizeUrl } from '../base/url.ts';
import type { GitFacts } from '../host/git.ts';
import type { DeadLink, FileTree } from '../host/tree.ts';
import type { Address } from '../model/address.ts';
import type { Field } from '../model/field.ts';
import type { Dialect } from '../yaml/dialects.ts';
import { Content, type Contents, patternId } from './content.ts';
import { type Downloads, NEEDED } from './downloads.ts';

/** The names and places of a repository's files, apart from what they hold. */
export interface Checkout {
  readonly tree: FileTree;
  /** The files in which roots and open input are searched for, sorted. */
  readonly files: readonly string[];
  readonly git?: GitFacts | undefined;
  /** Other repositories by URL, each with the directory of `tree` where it is checked out. */
  readonly sources?: ReadonlyMap<string, string> | undefined;
  readonly downloads?: Downloads | undefined;
  /** For files that were copied into a new layout: where each is parsed, under its real path, so findings point there. */
  readonly copiedFrom?: { documents(file: string, dialect: Dialect): readonly Field[] };
}

/** One state of a repository's files. */
export class Files {
  readonly id = Symbol();
  readonly checkout: Checkout;
  readonly contents: Contents;
  readonly #mentioning = new Map<string, readonly string[]>();
  /** Of each manifest, if it can be read. */
  #manifests: readonly (Content | undefined)[] | undefined;
  #digests: Search['digests'] | undefined;

  constructor(checkout: Checkout, contents: Contents) {
    this.checkout = checkout;
    this.contents = contents;
  }

  mentioning(pattern: string | RegExp): readonly string[] {
    const id = patternId(pattern);
    return getOrMake(this.#mentioning, id, () => {
      const manifests = manifestsOf(this.checkout);
      this.#manifests ??= manifests.map((file) => {
        const content = this.contents.of(file);
        return content instanceof Content ? content : undefined;
      });
      const contents = this.#manifests;
      this.#digests ??= contents.map((content) => content?.digest);
      const digests = this.#digests;
      const searches = lastSearchesOf(this.checkout);
      const last = searches.get(id);
      const matches = (_: string, index: number) => contents[index]?.search(pattern) ?? false;
      const isAsBefore = (file: string, index: number) =>
        digests[index] === last?.digests[index] || matches(file, index) === setOf(last?.files ?? []).has(file);
      const files = last && manifests.every(isAsBefore) ? last.files : manifests.filter(matches);
      searches.set(id, { digests, files });
      return files;
    });
  }
}

interface Search {
  /** Of each manifest. The contents themselves would outlive their edits here. */
  readonly digests: readonly (string | undefined)[];
  readonly files: readonly string[];
}

const setOf = memoize((files: readonly string[]) => new Set(files));

/** An edit seldom changes which files match a pattern, and the edited files alone show whether it has. */
const lastSearchesOf = memoize((_: Checkout) => new BoundedMap<string, Search>(200));

/** One thing that can be asked of the files. A query's result holds while all that it asked has the same answer. */
export type Question<Subject, Answer> = (files: Files, subject: Subject) => Answer;

const manifestsOf = memoize(({ tree, files }: Checkout): readonly string[] =>
  files.filter((file) => (isYamlFile(file) || file.endsWith('.json')) && !isChartContent(tree, file)),
);

const remotesOf = memoize(({ remotes }: GitFacts) => new Set(remotes.map(normalizeUrl)));

const chartsOf = memoize(({ tree, files }: Checkout): readonly string[] =>
  files
    .filter((file) => basename(file) === 'Chart.yaml')
    .map(dirname)
    .filter((directory) => !isChartContent(tree, directory)),
);

/** Whether a path lies in the `templates/` or `charts/` of a chart. */
export function isChartContent(tree: FileTree, path: string): boolean {
  if (!/(^|\/)(templates|charts)\//.test(path)) return false;
  return [...ancestors(path)].some(
    (directory) =>
      ['templates', 'charts'].includes(basename(directory)) &&
      tree.kind(childPath(dirname(directory), 'Chart.yaml')) === 'file',
  );
}

/** The directories of `sources` that are checkouts of their own, though they lie in the work tree. */
const nestedCheckoutsOf = memoize(({ sources, git }: Checkout): readonly string[] =>
  [...(sources?.values() ?? [])].filter(
    (source) => source !== '.' && ![...(git?.tracked ?? [])].some((file) => isUnder(file, source)),
  ),
);

/** Git knows nothing of another repository's files. A submodule or a linked directory is tracked as one entry. */
function isTracked(checkout: Checkout, file: string): boolean | undefined {
  const { git } = checkout;
  if (git?.tracked.has(file)) return true;
  if (!git || mountOf(file) || nestedCheckoutsOf(checkout).some((source) => isUnder(file, source))) return undefined;
  return [...ancestors(file)].some((path) => git.tracked.has(path));
}

/** Every way to learn something of the files. */
export const questions = {
  content: ({ contents }: Files, file: string) => contents.of(file),
  mentioning: (files: Files, pattern: string | RegExp) => files.mentioning(pattern),
  identity: ({ id }: Files) => id,
  kind: ({ checkout }: Files, path: string) => checkout.tree.kind(path),
  list: ({ checkout }: Files, directory: string) => checkout.tree.list(directory),
  realPath: ({ checkout }: Files, path: string) => checkout.tree.realPath(path),
  deadLinks: ({ checkout }: Files, directory: string): readonly DeadLink[] => checkout.tree.deadLinks(directory),
  files: ({ checkout }: Files) => checkout.files,
  manifests: ({ checkout }: Files) => manifestsOf(checkout),
  charts: ({ checkout }: Files) => chartsOf(checkout),
  git: ({ checkout }: Files) => checkout.git,
  isTracked: ({ checkout }: Files, file: string) => isTracked(checkout, file),
  download: ({ checkout }: Files, address: Address) => checkout.downloads?.get(address) ?? NEEDED,
  isOwnUrl: ({ checkout: { git } }: Files, url: string) => git !== undefined && remotesOf(git).has(normalizeUrl(url)),
  source: ({ checkout: { sources = new Map<string, string>() } }: Files, url: string) =>
    [...sources].find(([known]) => normalizeUrl(known) === normalizeUrl(url))?.[1],
};

import { getOrMake, memoize, memoizeText } from '../base/collections.ts';
import { ancestors, basename, isDownloadedPath, relativePath } from '../base/path.ts';
import type { GitFacts } from '../host/git.ts';
import { type EntryKind, type FileTree, walk } from '../host/tree.ts';
import type { Address, Download } from '../model/address.ts';
import type { Field } from '../model/field.ts';
import { type KubeObject, kindId, objectsIn } from '../model/object.ts';
import { attempt, Failure, orThrow, unlessFailing } from '../model/rendered.ts';
import type { PlacedRepeat } from '../model/repeat.ts';
import type { PastEdit, RepositoryView } from '../model/world.ts';
import { commentsIn } from '../yaml/comments.ts';
import type { Dialect } from '../yaml/dialects.ts';
import { mayRepeatKey, parseEmbedded } from '../yaml/parse.ts';
import { type Content, Contents } from './content.ts';
import { type Checkout, Files, isChartContent, type Question, questions } from './files.ts';
import { documentsKey, Queries, QueryCache, type QueryRun } from './queries.ts';

/** A query in progress, for work that cannot be written as one function. */
export interface Recording {
  readonly read: Repository;
  /** Offers the result to whoever asks for `key`, for as long as what was read is unchanged. */
  keep(key: string, value: unknown): void;
  end(): void;
}

/**
 * One state of a repository: the work tree, a revision, or either with unsaved text. Nothing that it gives ever
 * changes. The one that a query is handed also records what is read through it.
 */
export class Repository implements RepositoryView {
  #queries: Queries | undefined;
  #run: QueryRun | undefined;
  #tree: FileTree | undefined;
  #written: Map<string, readonly KubeObject[]> | undefined;

  /** With a checkout alone, it shares nothing with any other snapshot. */
  constructor(state: Checkout | Queries, run?: QueryRun) {
    this.#queries = state instanceof Queries ? state : queriesOf(state);
    this.#run = run;
  }

  /**
   * What `compute` gives, or gave for an earlier snapshot in which all that it read was the same. A `Failure` that it
   * throws is kept too. `key` must hold all else that the result depends on, and `read` serves only until it is there.
   */
  query<T>(key: string, compute: (read: Repository) => T): T {
    const known = this.#find(key);
    if (known) return orThrow(known.value as T | Failure);
    const { read, keep, end } = this.record();
    const value = attempt(() => compute(read));
    keep(key, value);
    if (value instanceof Promise) value.then(end, end);
    else end();
    return orThrow(value);
  }

  /** What a `Recording` kept under `key`, if it holds here. */
  recall<T>(key: string): T | undefined {
    return this.#find(key)?.value as T | undefined;
  }

  record(): Recording {
    const queries = this.#live;
    const run = queries.start();
    const read = new Repository(queries, run);
    this.#run?.nested.push(run);
    return {
      read,
      keep: (key, value) => queries.keep(key, run, value),
      end() {
        // A result may hold `read` in a closure, which must not keep this whole snapshot in memory.
        read.#queries = undefined;
      },
    };
  }

  /** Keeps the result of the query in progress from later snapshots: it met a mishap, such as a program that crashed. */
  doNotReuse(): void {
    if (this.#queries) this.#ask(questions.identity, undefined);
  }

  get tree(): FileTree {
    this.#tree ??= {
      kind: (path) => this.#ask(questions.kind, path),
      list: (directory) => this.#ask(questions.list, directory),
      realPath: (path) => this.#ask(questions.realPath, path),
      deadLinks: (directory) => this.#ask(questions.deadLinks, directory),
      bytes: (file) => this.#content(file).bytes,
    };
    return this.#tree;
  }

  get files(): readonly string[] {
    return this.#ask(questions.files, undefined);
  }

  get git(): GitFacts | undefined {
    return this.#ask(questions.git, undefined);
  }

  /** The directories of the charts among `files`, without those that lie inside another chart's `charts/`. */
  get charts(): readonly string[] {
    return this.#ask(questions.charts, undefined);
  }

  /** The YAML and JSON files among `files` that could hold manifests: all but the templates and subcharts of charts. */
  get manifests(): readonly string[] {
    return this.#ask(questions.manifests, undefined);
  }

  /** The directory where another repository is checked out, if it is. */
  source(url: string): string | undefined {
    return this.#ask(questions.source, url);
  }

  /** Whether the work tree stands for this branch of the repository. */
  isDeployedBranch(name: string): boolean {
    return ['HEAD', ...(this.git?.branches ?? [])].includes(name);
  }

  /** The one way to a remote base or file, or to a repository that is not checked out. */
  download(address: Address): Download {
    return this.#ask(questions.download, address);
  }

  /** The files of the repository at `root`, relative to it. */
  filesUnder(root: string): readonly string[] {
    if (root === '.') return this.files;
    return this.query(`files under ${root}`, ({ tree }) =>
      [...walk(tree, root, (path) => basename(path) !== '.git')].map((file) => relativePath(root, file)),
    );
  }

  /** The submodule that holds a path, if it is not checked out. In a download, none is. */
  emptySubmoduleOf(path: string): string | undefined {
    const nearest = this.kind(path) ? path : [...ancestors(path)].find((place) => this.kind(place));
    if (!nearest || this.kind(nearest) !== 'directory' || this.tree.list(nearest).length) return undefined;
    return isDownloadedPath(nearest) || this.git?.tracked.has(nearest) ? nearest : undefined;
  }

  kind(path: string): EntryKind | undefined {
    return this.#ask(questions.kind, path);
  }

  /** Throws a `Failure` if the file cannot be read. */
  text(file: string): string {
    return this.#content(file).text;
  }

  textOf(file: string): string | undefined {
    const content = this.#ask(questions.content, file);
    return content instanceof Failure ? undefined : unlessFailing(() => content.text);
  }

  /** Whether its text gives back its bytes. */
  isWellEncoded(file: string): boolean {
    return this.#content(file).isWellEncoded;
  }

  /** Every document of a file, empty ones too. Throws a `Failure` if it is not YAML or is past a limit. */
  documents(file: string, dialect: Dialect): readonly Field[] {
    const { copiedFrom } = this.#live.files.checkout;
    if (copiedFrom) return copiedFrom.documents(this.tree.realPath(file), dialect);
    if (dialect === 'kubectl') return this.#content(file).documents(file);
    // This is a query so that a snapshot can tell whether one of its builds has read the file.
    return this.query(documentsKey(file, dialect), (read) => read.#content(file).parse(file, dialect));
  }

  documentsOf(file: string): readonly Field[] | undefined {
    return unlessFailing(() => this.documents(file, 'kubectl'));
  }

  objects(file: string): readonly KubeObject[] {
    return objectsOf(this.documentsOf(file) ?? []);
  }

  fromText<T>(file: string, read: (text: string) => T): T {
    const content = this.#ask(questions.content, file);
    const reading = content instanceof Failure ? content : attempt(() => content.reading(read));
    return reading instanceof Failure ? read('') : reading;
  }

  mentions(file: string, pattern: string | RegExp): boolean {
    const content = this.#ask(questions.content, file);
    return !(content instanceof Failure) && content.matches(pattern);
  }

  /** The manifests whose text matches. Searching first saves parsing most files. */
  mentioning(pattern: string | RegExp): readonly string[] {
    return this.#ask(questions.mentioning, pattern);
  }

  mentioningAmong(files: readonly string[], pattern: string | RegExp): readonly string[] {
    if (!files.length) return files;
    const areManifests = commonTo(this.manifests)(files) === files;
    return areManifests
      ? commonTo(this.mentioning(pattern))(files)
      : files.filter((file) => this.mentions(file, pattern));
  }

  written(group: string, kind: string): readonly KubeObject[] {
    this.#written ??= new Map();
    return getOrMake(this.#written, kindId({ group, kind }), () =>
      this.mentioning(markOfKind(kind))
        .filter((file) => this.mentions(file, group))
        .flatMap((file) => this.writtenIn(file))
        .filter((object) => object.is(group, kind)),
    );
  }

  writtenIn(file: string): readonly KubeObject[] {
    const built = this.#asKustomizeRead(file);
    return built && !(built instanceof Failure) ? objectsOf(built) : this.objects(file);
  }

  mayHaveRepeats(file: string): boolean {
    const content = this.#ask(questions.content, file);
    return !(content instanceof Failure) && content.mayRepeatKey;
  }

  async repeatsIn(file: string): Promise<readonly PlacedRepeat[]> {
    const built = this.#asKustomizeRead(file);
    if (built instanceof Failure) return [];
    const documents = built ?? this.documentsOf(file) ?? [];
    if (!documents.some(({ value }) => mayRepeatKey(value))) return [];
    const { placedRepeats } = await import('../yaml/repeats.ts');
    const repeats = placedRepeats(this.textOf(file) ?? '', documents, (span) => ({ kind: 'text', file, ...span }));
    // kustomize merges the two mappings.
    return built ? repeats.filter(({ path }) => path.join() !== 'metadata,annotations') : repeats;
  }

  async repeatsWithin(host: Field): Promise<readonly PlacedRepeat[]> {
    const text = host.string() ?? '';
    const documents = unlessFailing(() => parseEmbedded(host, 'kubectl')) ?? [];
    if (!documents.some(({ value }) => mayRepeatKey(value))) return [];
    const { placedRepeats } = await import('../yaml/repeats.ts');
    return placedRepeats(text, documents, ({ start, end }) => host.withinAt(text.slice(start, end), start));
  }

  comments(file: string): readonly Field[] {
    return this.query(`comments in ${file}`, (read) => commentsIn(read.textOf(file) ?? '', file));
  }

  isOwnUrl(url: string | undefined): boolean {
    return url !== undefined && this.#ask(questions.isOwnUrl, url);
  }

  isTracked(file: string): boolean | undefined {
    return this.#ask(questions.isTracked, file);
  }

  pastEdits(files: readonly string[]): readonly PastEdit[] {
    return (files.length ? this.git?.pastEdits?.(files) : undefined) ?? [];
  }

  isChartContent(path: string): boolean {
    return isChartContent(this.tree, path);
  }

  get #live(): Queries {
    if (!this.#queries) throw new Error('a query read the repository after it had given its result');
    return this.#queries;
  }

  #ask<Subject, Answer>(question: Question<Subject, Answer>, subject: Subject): Answer {
    const answer = question(this.#live.files, subject);
    this.#run?.record(question, subject, answer);
    return answer;
  }

  #find(key: string): QueryRun | undefined {
    const run = this.#live.find(key);
    if (run) this.#run?.nested.push(run);
    return run;
  }

  #content(file: string): Content {
    return orThrow(this.#ask(questions.content, file));
  }

  /**
   * The documents of a file, if some kustomize build of this snapshot has parsed it. That depends on other builds and
   * not on the files, so a query could not record it, and is told nothing.
   */
  #asKustomizeRead(file: string): readonly Field[] | Failure | undefined {
    if (this.#run) return undefined;
    return this.#live.used(documentsKey(file, 'kustomize'))?.value as readonly Field[] | Failure | undefined;
  }
}

function queriesOf(checkout: Checkout): Queries {
  const cache = new QueryCache();
  return new Queries(new Files(checkout, new Contents(checkout.tree, cache.contents)), cache);
}

/** An edit seldom changes either list. If all of `files` are in the other, it gives that very array. */
const commonTo = memoize((all: readonly string[]) => {
  const set = new Set(all);
  return memoize((files: readonly string[]) => {
    const common = files.filter((file) => set.has(file));
    return common.length < files.length ? common : files;
  });
});

const markOfKind = memoizeText(
  (kind) => new RegExp(`kind["']?\\s*:\\s*(?:&\\S+\\s+)?["']?${kind.replace(/\W/g, '.')}\\b`),
);

const objectsOf = memoize((documents: readonly Field[]) => objectsIn(documents));

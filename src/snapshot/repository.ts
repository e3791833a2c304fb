import { getOrMake } from '../base/collections.ts';
import { ancestors, basename, childPath, dirname, isYamlFile } from '../base/path.ts';
import { normalizeUrl } from '../base/url.ts';
import { decode, isWellEncoded } from '../host/encoding.ts';
import type { GitFacts } from '../host/git.ts';
import type { EntryKind, FileTree } from '../host/tree.ts';
import { Field } from '../model/field.ts';
import { type KubeObject, objectsIn } from '../model/object.ts';
import { attempt, Failure, unlessFailing } from '../model/rendered.ts';
import type { PlacedRepeat } from '../model/repeat.ts';
import type { RepositoryView } from '../model/world.ts';
import { commentsIn } from '../yaml/comments.ts';
import type { Dialect } from '../yaml/dialects.ts';
import { refusalOf } from '../yaml/go-differences.ts';
import { mayRepeatKey, parseEmbedded, parseFile, unreadableAt } from '../yaml/parse.ts';

const LARGE_TEXT = 20_000;
/** Past this many characters in all, a large text is read again when needed, so that data files cannot fill the heap. */
const KEPT_TEXT = 100_000_000;

export interface Checkout {
  readonly tree: FileTree;
  /** The files in which roots and open input are searched for, sorted. */
  readonly files: readonly string[];
  readonly git?: GitFacts | undefined;
}

/** One revision of a repository. Each file is read and parsed once, and what comes back is never changed. */
export class Repository implements RepositoryView {
  readonly tree: FileTree;
  readonly files: readonly string[];
  readonly git: GitFacts | undefined;
  readonly #relative: Repository | undefined;
  readonly #texts = new Map<string, string | Failure>();
  readonly #documents = new Map<string, readonly Field[] | Failure>();
  readonly #objects = new Map<string, readonly KubeObject[]>();
  readonly #written = new Map<string, readonly KubeObject[]>();
  readonly #firstWithText = new Map<string, string>();
  #keptText = 0;
  #charts: readonly string[] | undefined;
  #manifests: readonly string[] | undefined;

  /** `relative` is another revision. A file with the same text in both gives the very same documents. */
  constructor({ tree, files, git }: Checkout, relative?: Repository) {
    this.tree = tree;
    this.files = files;
    this.git = git;
    this.#relative = relative;
  }

  /** The directories of the charts among `files`, without those that lie inside another chart's `charts/`. */
  get charts(): readonly string[] {
    this.#charts ??= this.files
      .filter((file) => basename(file) === 'Chart.yaml')
      .map(dirname)
      .filter((directory) => !this.isChartContent(directory));
    return this.#charts;
  }

  /** The YAML and JSON files among `files` that could hold manifests: all but the templates and subcharts of charts. */
  get manifests(): readonly string[] {
    this.#manifests ??= this.files.filter(
      (file) => (isYamlFile(file) || file.endsWith('.json')) && !this.isChartContent(file),
    );
    return this.#manifests;
  }

  kind(path: string): EntryKind | undefined {
    return this.tree.kind(path);
  }

  /** Throws a `Failure` if the file cannot be read. */
  text(file: string): string {
    const known = this.#texts.get(file);
    if (known !== undefined) return orThrow(known);
    const text = attempt(() => decode(this.tree.bytes(file)));
    const size = typeof text === 'string' && text.length > LARGE_TEXT ? text.length : 0;
    if (this.#keptText + size <= KEPT_TEXT) {
      this.#keptText += size;
      this.#texts.set(file, text);
    }
    return orThrow(text);
  }

  textOf(file: string): string | undefined {
    return unlessFailing(() => this.text(file));
  }

  /** Every document of a file, empty ones too. Throws a `Failure` if it is not YAML or is past a limit. */
  documents(file: string, dialect: Dialect): readonly Field[] {
    const parse = () => {
      const text = this.text(file);
      const relative = this.#relative;
      if (relative?.textOf(file) === text) return relative.documents(file, dialect);
      const refusal = refusalOf(text, dialect, () => isWellEncoded(this.tree.bytes(file)));
      if (refusal) throw unreadableAt(text, file, refusal);
      // Each cluster often has its own copy of one large file, such as Flux's components.
      const twin = text.length > LARGE_TEXT ? getOrMake(this.#firstWithText, text, () => file) : file;
      const shared = twin === file ? undefined : attempt(() => this.documents(twin, dialect));
      if (!shared || shared instanceof Failure) return parseFile(text, file, dialect);
      return shared.map(({ value }, document) => new Field(value, { kind: 'yaml', file, document, path: [] }));
    };
    return orThrow(getOrMake(this.#documents, `${dialect}:${file}`, () => attempt(parse)));
  }

  documentsOf(file: string): readonly Field[] | undefined {
    return unlessFailing(() => this.documents(file, 'kubectl'));
  }

  objects(file: string): readonly KubeObject[] {
    return getOrMake(this.#objects, file, () => objectsIn(this.documentsOf(file) ?? []));
  }

  /** The manifests whose text matches. Searching first saves parsing most files. */
  mentioning(pattern: string | RegExp): string[] {
    const matches = (text: string) => (typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text));
    return this.manifests.filter((file) => matches(this.textOf(file) ?? ''));
  }

  written(group: string, kind: string): readonly KubeObject[] {
    return getOrMake(this.#written, `${group}/${kind}`, () =>
      this.mentioning(new RegExp(`kind["']?\\s*:\\s*(?:&\\S+\\s+)?["']?${kind.replace(/\W/g, '.')}\\b`))
        .filter((file) => this.text(file).includes(group))
        .flatMap((file) => this.writtenIn(file))
        .filter((object) => object.is(group, kind)),
    );
  }

  writtenIn(file: string): readonly KubeObject[] {
    const twin = this.#firstWithText.get(this.textOf(file) ?? '') ?? file;
    const built = this.#documents.has(`kustomize:${twin}`) && unlessFailing(() => this.documents(file, 'kustomize'));
    return built ? objectsIn(built) : this.objects(file);
  }

  async repeatsIn(file: string): Promise<readonly PlacedRepeat[]> {
    const built = this.#documents.get(`kustomize:${file}`);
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
    return commentsIn(this.textOf(file) ?? '', file);
  }

  isOwnUrl(url: string | undefined): boolean {
    return url !== undefined && (this.git?.remotes ?? []).some((remote) => normalizeUrl(remote) === normalizeUrl(url));
  }

  isTracked(file: string): boolean | undefined {
    const tracked = this.git?.tracked;
    // A submodule or a linked directory is tracked as one entry.
    return tracked && [file, ...ancestors(file)].some((path) => tracked.has(path));
  }

  /** Whether a path lies in the `templates/` or `charts/` of a chart. */
  isChartContent(path: string): boolean {
    if (!/(^|\/)(templates|charts)\//.test(path)) return false;
    return [...ancestors(path)].some(
      (directory) =>
        ['templates', 'charts'].includes(basename(directory)) &&
        this.kind(childPath(dirname(directory), 'Chart.yaml')) === 'file',
    );
  }
}

function orThrow<T>(result: T | Failure): T {
  if (result instanceof Failure) throw result;
  return result;
}

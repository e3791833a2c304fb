import { hash } from 'node:crypto';
import { BoundedMap, getOrMake, memoize } from '../base/collections.ts';
import { decode, holdsWord, isWellEncoded } from '../host/encoding.ts';
import { type FileTree, memoryTree } from '../host/tree.ts';
import { Field } from '../model/field.ts';
import { attempt, type Failure, orThrow } from '../model/rendered.ts';
import type { Dialect } from '../yaml/dialects.ts';
import { refusalOf } from '../yaml/go-differences.ts';
import { mayRepeatKey, parseFile, unreadableAt } from '../yaml/parse.ts';

const LARGE_FILE_BYTES = 20_000;
/** Past this many bytes in all, a large file is read again when needed, so that data files cannot fill the heap. */
const KEPT_BYTES = 100_000_000;

/** Some patterns hold a name, which changes as it is typed. */
const MAX_PATTERNS = 200;

/** kubectl reads `on` and `yes` as one key, and the other dialects do not. */
const OLD_BOOLEAN_KEY = /\b(?:y|n|yes|no|on|off)\s*:/i;

/** What a file holds, known by the digest of its bytes. Files with equal bytes share one, and so one parse. */
export class Content {
  readonly digest: string;
  /** What it counts towards the limit on large files in memory. */
  readonly keptBytes: number;
  /** The value of each document, in each dialect that has read it. */
  readonly #parses: { [dialect in Dialect]?: readonly unknown[] } = {};
  #repeatsKey: boolean | undefined;
  #documents: Map<string, readonly Field[] | Failure> | undefined;
  /** Absent while the text gives the same bytes, as it does for plain UTF-8. */
  #bytes: Buffer | (() => Buffer) | undefined;
  #text: string | undefined;
  #matches: Map<string, boolean> | undefined;
  #readings: Map<unknown, unknown> | undefined;

  /** `bytes` is a function for a file that is too large to keep. */
  constructor(digest: string, bytes: Buffer | (() => Buffer)) {
    this.digest = digest;
    this.keptBytes = typeof bytes !== 'function' && bytes.length > LARGE_FILE_BYTES ? bytes.length : 0;
    this.#bytes = bytes;
  }

  get bytes(): Buffer {
    return typeof this.#bytes === 'function' ? this.#bytes() : (this.#bytes ?? Buffer.from(this.text));
  }

  get text(): string {
    if (this.#text !== undefined) return this.#text;
    const { bytes } = this;
    const text = decode(bytes);
    if (typeof this.#bytes === 'function') return text;
    if (Buffer.from(text).equals(bytes)) this.#bytes = undefined;
    this.#text = text;
    return text;
  }

  get isWellEncoded(): boolean {
    return !this.text.includes('\uFFFD') || isWellEncoded(this.bytes);
  }

  /** It is `true` until the text is parsed. A parse in any dialect will do. */
  get mayRepeatKey(): boolean {
    return this.#repeatsKey ?? true;
  }

  /** As `parse` in kubectl's dialect, with the same fields each time. */
  documents(file: string): readonly Field[] {
    this.#documents ??= new Map();
    return orThrow(getOrMake(this.#documents, file, () => attempt(() => this.parse(file, 'kubectl'))));
  }

  /** The documents, as those of `file`. Equal bytes are parsed once, whichever files hold them. Throws a `Failure`. */
  parse(file: string, dialect: Dialect): readonly Field[] {
    this.#parses[dialect] ??= this.#values(file, dialect);
    return this.#parses[dialect].map((value, document) => new Field(value, { kind: 'yaml', file, document, path: [] }));
  }

  /** Each text is searched once for each pattern, however often the repository is. */
  matches(pattern: string | RegExp): boolean {
    const id = patternId(pattern);
    this.#matches ??= new BoundedMap(MAX_PATTERNS);
    let isMatch = this.#matches.get(id);
    if (isMatch === undefined) {
      isMatch = this.search(pattern);
      this.#matches.set(id, isMatch);
    }
    return isMatch;
  }

  /** As `matches`, for a caller that keeps the answer itself. */
  search(pattern: string | RegExp): boolean {
    if (typeof pattern !== 'string') return pattern.test(this.text);
    return this.#text?.includes(pattern) ?? holdsWord(this.bytes, pattern);
  }

  /** What `read` makes of the text. That of a file which is too large to keep is not kept either. */
  reading<T>(read: (text: string) => T): T {
    if (typeof this.#bytes === 'function') return read(this.text);
    this.#readings ??= new Map();
    return getOrMake(this.#readings, read, () => read(this.text)) as T;
  }

  #values(file: string, dialect: Dialect): readonly unknown[] {
    const { text } = this;
    const refusal = refusalOf(text, dialect, () => this.isWellEncoded);
    if (refusal) throw unreadableAt(text, file, refusal);
    const values = parseFile(text, file, dialect).map(({ value }) => value);
    this.#repeatsKey ||= values.some(mayRepeatKey) || OLD_BOOLEAN_KEY.test(text);
    return values;
  }
}

const idOfExpression = memoize((pattern: RegExp) => `\0${pattern}`);

export const patternId = (pattern: string | RegExp): string =>
  typeof pattern === 'string' ? pattern : idOfExpression(pattern);

/** Finds the `Content` of some bytes among those that any snapshot still holds. */
export class ContentPool {
  readonly #byDigest = new Map<string, WeakRef<Content>>();

  intern(digest: string, bytes: Buffer): Content {
    const known = this.#byDigest.get(digest)?.deref();
    if (known) return known;
    const content = new Content(digest, bytes);
    this.#byDigest.set(digest, new WeakRef(content));
    return content;
  }

  sweep(): void {
    for (const [digest, content] of this.#byDigest) if (!content.deref()) this.#byDigest.delete(digest);
  }
}

/** The files of a tree as they were when they were first read. */
export class Contents {
  readonly #tree: FileTree;
  readonly #pool: ContentPool;
  readonly #byRealPath = new Map<string, Content>();
  #keptBytes = 0;

  constructor(tree: FileTree, pool: ContentPool) {
    this.#tree = tree;
    this.#pool = pool;
  }

  of(file: string): Content | Failure {
    const known = this.#byRealPath.get(file);
    if (known) return known;
    const real = this.#tree.realPath(file);
    return attempt(() => getOrMake(this.#byRealPath, real, () => this.#read(file)));
  }

  /** The contents of a later state of the files, of which only the stale ones are read again. */
  without(isStale: (file: string) => boolean, tree = this.#tree): Contents {
    const next = new Contents(tree, this.#pool);
    for (const [file, content] of this.#byRealPath) {
      if (isStale(file)) continue;
      next.#byRealPath.set(file, content);
      next.#keptBytes += content.keptBytes;
    }
    return next;
  }

  /** The same with other bytes in some files. Every other file is read through this one, so that both agree. */
  with(edits: ReadonlyMap<string, Buffer>, tree = this.#tree): Contents {
    const real = new Map([...edits].map(([file, bytes]) => [tree.realPath(file), bytes]));
    const saved = { ...tree, bytes: (file: string) => orThrow(this.of(file)).bytes };
    return this.without((file) => real.has(file), memoryTree(real, saved));
  }

  #read(file: string): Content {
    const tree = this.#tree;
    const bytes = tree.bytes(file);
    const digest = hash('sha256', bytes, 'base64');
    const isKept = bytes.length <= LARGE_FILE_BYTES || this.#keptBytes + bytes.length <= KEPT_BYTES;
    const content = isKept ? this.#pool.intern(digest, bytes) : new Content(digest, () => tree.bytes(file));
    this.#keptBytes += content.keptBytes;
    return content;
  }
}

/** Results are kept with what they read, and serve every snapshot in which that is unchanged. */

import { flatMap, getOrMake, groupBy, memoize } from '../base/collections.ts';
import { Failure } from '../model/rendered.ts';
import type { Dialect } from '../yaml/dialects.ts';
import { Content, ContentPool } from './content.ts';
import { type Checkout, type Files, type Question, questions } from './files.ts';
import { KeyedCache } from './keyed-cache.ts';

/** A result is dropped when this many builds in a row have not used it. A lint with `--base` is two builds. */
const KEPT_BUILDS = 4;
const SPARED_BUILDS = 200;
const SWEEP_EVERY = 16;

export const documentsKey = (file: string, dialect: Dialect): string => `${dialect} documents ${file}`;

/** A snapshot notes which of the keys that start with this it has used. To note them all would slow each warm lint. */
const WATCHED = documentsKey('', 'kustomize');

/** One run of a query: what it read, and in the end its value. */
export class QueryRun {
  /** Set once the run is kept for others to use. */
  key: string | undefined;
  value: unknown;
  /** The runs of the queries that it used, in order. */
  readonly nested: QueryRun[] = [];
  /** The id of the last snapshot in which it held, and the number of the last build that used it. */
  heldIn: symbol;
  usedIn: number;
  /** Both lists hold a question, its subject and its answer in turn, since an object for each would cost far more. */
  readonly #ofContents: unknown[] = [];
  readonly #ofCheckout: unknown[] = [];
  /** The id of a checkout in which `#ofCheckout` holds. Most edits keep the checkout, so those need no second look. */
  #checkout: symbol;

  constructor(snapshot: symbol, checkout: Checkout, build: number) {
    this.heldIn = snapshot;
    this.usedIn = build;
    this.#checkout = idOf(checkout);
  }

  record<Subject, Answer>(question: Question<Subject, Answer>, subject: Subject, answer: Answer): void {
    (OF_CONTENTS.has(question) ? this.#ofContents : this.#ofCheckout).push(question, subject, comparable(answer));
  }

  /** Whether `files` give each of its own questions the same answer. */
  hasSameAnswersIn(files: Files): boolean {
    const checkout = idOf(files.checkout);
    if (checkout !== this.#checkout && !hasSameAnswers(this.#ofCheckout, files)) return false;
    this.#checkout = checkout;
    return hasSameAnswers(this.#ofContents, files);
  }
}

/** The answers to all other questions follow from the checkout alone. */
const OF_CONTENTS: ReadonlySet<unknown> = new Set([
  questions.content,
  questions.mentioning,
  questions.identity,
  questions.download,
]);

/** A run holds an id and not the thing itself, so that it keeps no old checkout from being collected. */
const idOf = memoize((_: Checkout) => Symbol());

const comparable = (answer: unknown): unknown =>
  answer instanceof Content ? answer.digest : answer instanceof Failure ? answer.message : answer;

function hasSameAnswers(reads: readonly unknown[], files: Files): boolean {
  for (let index = 0; index < reads.length; index += 3) {
    const question = reads[index] as Question<unknown, unknown>;
    const [now, then] = [comparable(question(files, reads[index + 1])), reads[index + 2]];
    if (now !== then && !(Array.isArray(now) && Array.isArray(then) && hasSameItems(now, then))) return false;
  }
  return true;
}

const hasSameItems = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);

/** What the snapshots of one workspace share. */
export class QueryCache {
  readonly contents = new ContentPool();
  readonly memory: KeyedCache;
  readonly #runs = new Map<string, QueryRun[]>();

  constructor(memory = new KeyedCache()) {
    this.memory = memory;
  }

  runsOf(key: string): readonly QueryRun[] {
    return this.#runs.get(key) ?? [];
  }

  add(key: string, run: QueryRun): void {
    getOrMake(this.#runs, key, () => []).push(run);
  }

  /** Counts one more build, and drops what the last few have not used. */
  endBuild(): void {
    const builds = ++this.memory.builds;
    const isIdle = (run: QueryRun) => run.usedIn < builds - KEPT_BUILDS;
    const idle = flatMap(this.#runs.values(), (runs) => (runs.some(isIdle) ? runs.filter(isIdle) : undefined));
    const spared = buildsToSpare(idle, builds);
    const isKept = (usedIn: number) => usedIn >= builds - KEPT_BUILDS || spared.includes(usedIn);
    for (const { key = '' } of idle.filter(({ usedIn }) => !isKept(usedIn))) {
      const rest = this.runsOf(key).filter(({ usedIn }) => isKept(usedIn));
      if (rest.length) this.#runs.set(key, rest);
      else this.#runs.delete(key);
    }
    this.memory.keepOnly(isKept);
    if (builds % SWEEP_EVERY === 0) this.contents.sweep();
  }
}

/**
 * A half-typed kustomization hides all that it leads to, and that is wanted again once it is whole. So the builds after
 * which most results fell out of use keep theirs for longer. There are two, since a cancelled build splits one such set.
 */
function buildsToSpare(idle: readonly QueryRun[], builds: number): number[] {
  return [...groupBy(idle, ({ usedIn }) => usedIn)]
    .filter(([usedIn]) => usedIn >= builds - SPARED_BUILDS)
    .sort(([, some], [, others]) => others.length - some.length)
    .slice(0, 2)
    .map(([usedIn]) => usedIn);
}

/** The runs that hold in one snapshot. */
export class Queries {
  readonly files: Files;
  readonly cache: QueryCache;
  readonly #used = new Map<string, QueryRun>();
  readonly #pending = new Map<string, QueryRun>();

  constructor(files: Files, cache: QueryCache) {
    this.files = files;
    this.cache = cache;
  }

  start(): QueryRun {
    return new QueryRun(this.files.id, this.files.checkout, this.cache.memory.builds);
  }

  find(key: string): QueryRun | undefined {
    const runs = this.cache.runsOf(key);
    return (
      runs.find((run) => run.heldIn === this.files.id) ??
      this.#pending.get(key) ??
      runs.findLast((run) => this.#holds(run))
    );
  }

  /** The run of a watched key that this snapshot has used, directly or through a result that came from the cache. */
  used(key: string): QueryRun | undefined {
    return this.#used.get(key);
  }

  /** A promise serves this snapshot at once, and others when it is fulfilled: until then its reads are not all known. */
  keep(key: string, run: QueryRun, value: unknown): void {
    run.key = key;
    run.value = value;
    if (key.startsWith(WATCHED)) this.#used.set(key, run);
    if (value instanceof Promise) {
      this.#pending.set(key, run);
      const forget = () => this.#pending.delete(key);
      value.then(() => forget() && this.cache.add(key, run), forget);
    } else this.cache.add(key, run);
  }

  #holds(run: QueryRun): boolean {
    if (run.heldIn !== this.files.id) {
      if (!run.hasSameAnswersIn(this.files) || !run.nested.every((inner) => this.#holds(inner))) return false;
      run.heldIn = this.files.id;
      run.usedIn = this.cache.memory.builds;
      if (run.key?.startsWith(WATCHED) && !this.#used.has(run.key)) this.#used.set(run.key, run);
    }
    return true;
  }
}

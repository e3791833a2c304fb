import type { LintOptions } from '../../engine/options.ts';
import { findTarget, repositoryRootOf } from '../../host/user-files.ts';
import { type Watcher, watchDownloads, watchRepository } from '../../host/watch.ts';
import type { Result } from '../../model/result.ts';
import type { Rule } from '../../model/rule.ts';
import { downloadPlaces } from '../equipment.ts';
import { checkOptions } from '../lint.ts';
import type { Snapshot } from '../snapshot.ts';
import { Workspace } from '../workspace.ts';
import { type Buffers, OpenFiles } from './buffers.ts';
import { HalfTyped, type Typing } from './half-typed.ts';
import { decidesWhatIsWatched, namedPaths } from './named-paths.ts';
import { Reruns } from './reruns.ts';

/** The files as they are now, with any unsaved text. */
export interface State extends Typing {
  readonly workspace: Workspace;
}

export interface Linted extends State {
  readonly result: Result;
}

/** An error, such as that of a broken configuration, holds only until the next change. */
export type Outcome = Linted | { readonly error: unknown };

/** A workspace that follows the disk and an editor's buffers, and lints again after each change. */
export class LiveWorkspace {
  /** Where the paths of findings start. */
  readonly top: string;
  readonly #options: LintOptions & { readonly cwd: string };
  readonly #rules: readonly Rule[];
  readonly #lints: Reruns<Outcome>;
  readonly #openFiles = new OpenFiles();
  readonly #halfTyped = new HalfTyped();
  #watchers: Promise<readonly Watcher[]>;
  #buffers: Buffers = new Map();
  /** It rejects while the configuration is broken. */
  #workspace: Promise<Workspace>;
  #state: Promise<State> | undefined;
  #hasDiskCancelled = false;

  /** `report` is given the outcome of each lint that no edit has overtaken. It must not throw. */
  constructor(options: LintOptions, rules: readonly Rule[], report: (outcome: Outcome) => void | Promise<void>) {
    checkOptions(options);
    const cwd = findTarget(process.cwd(), options.cwd ?? '.').path;
    const targets = (options.paths ?? []).map((name) => findTarget(cwd, name));
    this.top = repositoryRootOf(cwd, targets);
    this.#options = { ...options, cwd };
    this.#rules = rules;
    this.#workspace = Workspace.open(this.#options, rules);
    this.#watchers = this.#watch();
    this.#lints = new Reruns(async (signal) => {
      const outcome = await this.#lint(signal).catch((error) => ({ error }));
      signal.throwIfAborted();
      this.#hasDiskCancelled = false;
      await report(outcome);
      return outcome;
    });
    this.#lints.request();
  }

  edited(buffers: Buffers): void {
    this.#buffers = buffers;
    this.#state = undefined;
    this.#lints.restart();
  }

  /** Says that these files have changed on disk. With no list, any may have. */
  changed(paths?: readonly string[]): void {
    this.#workspace = this.#workspace.then(
      (workspace) => {
        workspace.changed(paths);
        return workspace;
      },
      () => Workspace.open(this.#options, this.#rules),
    );
    this.#workspace.catch(() => {});
    if (paths?.some(decidesWhatIsWatched)) this.#watchers = closeAll(this.#watchers).then(() => this.#watch());
    this.#state = undefined;
    // If the disk could cancel twice in a row, a file that is written all the time would let no lint end.
    if (this.#hasDiskCancelled) this.#lints.request();
    else this.#lints.restart();
    this.#hasDiskCancelled = true;
  }

  /** Lints and an editor's questions share it, so that each state is built once. */
  state(): Promise<State> {
    this.#state ??= this.#stateWith(this.#buffers);
    return this.#state;
  }

  /** The snapshot of a state in which questions about `file` find their answers, whatever else is half typed. */
  readableAround(file: string, state: State): Snapshot {
    return this.#halfTyped.readableAround(file, state);
  }

  /** Waits for the lint of all changes so far. There is none once it is closed. */
  outcome(): Promise<Outcome | undefined> {
    return this.#lints.latest();
  }

  async close(): Promise<void> {
    await Promise.all([this.#lints.stop(), closeAll(this.#watchers)]);
    await (await this.#workspace.catch(() => undefined))?.close();
  }

  async #watch(): Promise<Watcher[]> {
    const snapshot = await this.#workspace.then((workspace) => workspace.snapshot()).catch(() => undefined);
    const onError = (sentence: string) => this.#options.onWarning?.(sentence);
    const named = namedPaths(this.#options, snapshot?.project);
    const watchers = await Promise.all([
      watchRepository(this.top, named, { onChange: (paths) => this.changed(paths), onError }),
      watchDownloads(Object.values(downloadPlaces()), { onChange: () => void this.#downloaded(), onError }),
    ]);
    // The files were listed before the watcher could tell of a change.
    this.changed();
    return watchers;
  }

  /** A run with `--fetch` may have brought what is missing here. A workspace looks for each download only once. */
  async #downloaded(): Promise<void> {
    const outcome = await this.outcome();
    if (!outcome || 'error' in outcome || !outcome.result.gaps.some(({ download }) => download === 'needed')) return;
    this.#workspace = Workspace.open(this.#options, this.#rules);
    this.#workspace.catch(() => {});
    this.edited(this.#buffers);
    await outcome.workspace.close();
  }

  async #stateWith(buffers: Buffers): Promise<State> {
    await this.#watchers;
    const workspace = await this.#workspace;
    const saved = await workspace.snapshot();
    const { open, unsaved } = this.#openFiles.among(buffers, saved);
    return { workspace, open, saved, snapshot: unsaved.size ? saved.with(unsaved) : saved };
  }

  async #lint(signal: AbortSignal): Promise<Linted> {
    const state = await this.state();
    const { workspace, snapshot } = state;
    const { base: at } = this.#options;
    const base = at === undefined ? undefined : await workspace.baseSnapshot(at);
    const lint = (each: Snapshot) => workspace.lint(each, { base, signal });
    return { ...state, result: await this.#halfTyped.withoutCascade(await lint(snapshot), state, lint) };
  }
}

const closeAll = async (watchers: Promise<readonly Watcher[]>) =>
  Promise.all((await watchers).map((watcher) => watcher.close()));

import { basename, resolve } from 'node:path';
import { type ClientCapabilities, type Connection, MessageType, ShowMessageNotification } from 'vscode-languageserver';
import type { LintOptions } from '../engine/options.ts';
import { pathWithin } from '../host/disk-tree.ts';
import { complaintOf, SettingsError } from '../host/errors.ts';
import type { Result } from '../model/result.ts';
import type { Rule } from '../model/rule.ts';
import { inert } from '../report/escape.ts';
import { alertsOf, coverageOf } from '../report/unseen.ts';
import { headlineOf } from '../report/words.ts';
import { type Linted, LiveWorkspace, type Outcome } from '../workspace/live/index.ts';
import type { Snapshot } from '../workspace/snapshot.ts';
import { ofFinding, ofGap, ofSettingsError, type PlacedDiagnostic } from './diagnostics.ts';
import type { Documents } from './documents.ts';
import { type Directory, Places, Uris } from './places.ts';
import type { Publisher } from './publisher.ts';

/** What the command line of the server says. Nothing that an editor sends can add to it. */
export interface Settings {
  readonly options: LintOptions;
  readonly rules: readonly Rule[];
  readonly version: string;
  /** The URL of the directory that holds the rules' pages. */
  readonly docs: string | undefined;
}

/** What all folders share. */
export interface Editor {
  readonly connection: Connection;
  readonly documents: Documents;
  readonly publisher: Publisher;
  readonly settings: Settings;
  /** What it said of itself as it connected. */
  can: ClientCapabilities;
}

/** A directory whose diagnostics are the findings of `synclint` run there. */
export class Folder {
  readonly path: string;
  readonly live: LiveWorkspace;
  readonly #editor: Editor;
  readonly #uris: Uris;
  readonly #warnings = new Set<string>();
  /** What the last lint had to say, so that the next does not say it again. */
  #complaints: readonly string[] = [];
  #summary = '';
  #gaps = '[]';

  constructor(directory: Directory, editor: Editor) {
    const { options, rules } = editor.settings;
    const onWarning = (sentence: string) => void this.#warnings.add(sentence);
    this.path = directory.path;
    this.#editor = editor;
    this.live = new LiveWorkspace({ ...options, cwd: this.path, onWarning }, rules, (outcome) => {
      // A fault of ours in one report must not end the server.
      try {
        this.#report(outcome);
      } catch (error) {
        this.#complain([complaintOf(error)]);
      }
    });
    this.#uris = new Uris(editor.documents, directory, this.live.top);
    this.live.edited(editor.documents.texts());
    this.#showProgress().catch(() => {});
  }

  /** Whether a file is in its repository, all of which it reads. */
  reads(path: string): boolean {
    return pathWithin(this.live.top, path) !== undefined;
  }

  placesIn(snapshot: Snapshot): Places {
    return new Places(this.#uris, snapshot);
  }

  async close(): Promise<void> {
    const closing = this.live.close();
    this.#editor.publisher.set(this.path, []);
    await closing;
  }

  /** The first lint can take many seconds, in which a file without diagnostics would seem sound. */
  async #showProgress(): Promise<void> {
    const progress = await this.#editor.connection.window.createWorkDoneProgress();
    progress.begin('synclint', undefined, `linting ${inert(basename(this.path))}`);
    await this.live.outcome();
    progress.done();
  }

  #report(outcome: Outcome): void {
    const { publisher, documents } = this.#editor;
    const diagnostics = 'error' in outcome ? this.#ofError(outcome.error) : this.#ofLint(outcome);
    const checked = documents.paths.filter((path) => this.reads(path));
    publisher.set(this.path, diagnostics, checked);
    if ('error' in outcome) this.#complain([complaintOf(outcome.error)]);
    else this.#summarise(outcome.result);
  }

  #ofLint({ result, snapshot }: Linted): PlacedDiagnostic[] {
    const { docs, options } = this.#editor.settings;
    const places = this.placesIn(snapshot);
    return [
      ...result.findings.map((finding) => ofFinding(finding, result, places, docs)),
      ...(options.verbose ? result.gaps : []).map((gap) => ofGap(gap, this.#uris)),
    ];
  }

  #ofError(error: unknown): PlacedDiagnostic[] {
    if (!(error instanceof SettingsError)) return [];
    const isGiven = error.file === this.#editor.settings.options.config;
    return [ofSettingsError(error, this.#uris.of(isGiven ? resolve(this.path, error.file) : error.file))];
  }

  #summarise(result: Result): void {
    const { connection, can } = this.#editor;
    const summary = `${headlineOf(result)}. ${coverageOf(result)}`;
    if (summary !== this.#summary) connection.console.info(inert(`${this.path}: ${summary}`));
    this.#summary = summary;
    if (can.workspace?.inlayHint?.refreshSupport) this.#refreshHints(result);
    this.#complain([...result.internalErrors.map((error) => `internal error: ${error}`), ...alertsOf(result)]);
  }

  /** An editor asks for a file's hints again after an edit of that file, but not of another. */
  #refreshHints(result: Result): void {
    const gaps = JSON.stringify(result.gaps);
    if (gaps !== this.#gaps) this.#editor.connection.languages.inlayHint.refresh().catch(() => {});
    this.#gaps = gaps;
  }

  #complain(sentences: readonly string[]): void {
    const complaints = [...sentences, ...this.#warnings];
    for (const sentence of complaints)
      if (!this.#complaints.includes(sentence)) tell(this.#editor.connection, sentence);
    this.#complaints = complaints;
  }
}

/** Shows a message that needs no answer. VS Code makes a link of `[text](target)` in one, so that form is broken. */
export function tell(connection: Connection, sentence: string): void {
  const message = `synclint: ${inert(sentence).replaceAll('](', '] (')}`;
  void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
}

/** Answers what an editor asks about a file. */
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  type CancellationToken,
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  ErrorCodes,
  type ExecuteCommandParams,
  type InlayHint,
  type InlayHintParams,
  ResponseError,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { renderedFrom } from '../editor/rendered.ts';
import { pathWithin } from '../host/disk-tree.ts';
import { UsageError } from '../host/errors.ts';
import { Scratch } from '../host/scratch.ts';
import { cursorIn, viewOf } from '../workspace/cursor.ts';
import { completion, definition, hover, type Question } from './answers.ts';
import { cancellable } from './cancellable.ts';
import { quickFixesAt } from './code-actions.ts';
import { pathOf } from './documents.ts';
import { type Editor, tell } from './folder.ts';
import type { Folders } from './folders.ts';
import { gapHints } from './gap-hints.ts';
import { renderedText } from './rendered.ts';

/** The first gives the text. The second opens it in the editor, for those that have no extension to do so. */
export const COMMANDS = { render: 'synclint.render', show: 'synclint.showRendered' };

export class Requests {
  readonly #editor: Editor;
  readonly #folders: Folders;
  readonly #scratch = new Scratch();

  constructor(editor: Editor, folders: Folders) {
    this.#editor = editor;
    this.#folders = folders;
  }

  listen(): void {
    const { connection } = this.#editor;
    connection.onDefinition((params, token) => this.#ask(definition, params, token));
    connection.onHover((params, token) => this.#ask(hover, params, token));
    connection.onCompletion((params, token) => this.#ask(completion, params, token));
    connection.languages.inlayHint.on((params, token) => cancellable(token, (signal) => this.#hints(params, signal)));
    connection.onCodeAction((params) => this.#codeActions(params));
    connection.onExecuteCommand((params, token) => cancellable(token, (signal) => this.#execute(params, signal)));
  }

  /** The file as it is now, if some folder reads it. With `isAround`, other half-typed files count as they last parsed. */
  async #find(uri: string, isAround = false) {
    const path = pathOf(uri);
    const folder = path && this.#folders.of(path);
    if (!folder) return undefined;
    const state = await folder.live.state();
    const file = pathWithin(state.snapshot.project.root, path);
    if (!file) return undefined;
    const snapshot = isAround ? folder.live.readableAround(file, state) : state.snapshot;
    return { workspace: state.workspace, snapshot, file, places: folder.placesIn(snapshot) };
  }

  #ask<T>(answer: (question: Question) => Promise<T>, params: TextDocumentPositionParams, token: CancellationToken) {
    return cancellable(token, async (signal) => {
      // A broken configuration has its diagnostic, and need not be told of at each move of the mouse.
      const found = await this.#find(params.textDocument.uri, true).catch(unlessUsageError);
      if (!found) return null;
      const { workspace, snapshot, file, places } = found;
      const cursor = cursorIn(
        workspace,
        snapshot,
        { file, offset: places.offsetOf(file, params.position) },
        { signal },
      );
      return answer({ cursor, places, can: this.#editor.can.textDocument });
    });
  }

  async #hints({ textDocument: { uri }, range }: InlayHintParams, signal: AbortSignal): Promise<InlayHint[]> {
    const found = await this.#find(uri).catch(unlessUsageError);
    if (!found) return [];
    const hints = await gapHints(await viewOf(found.workspace, found.snapshot, { signal }), found.file, found.places);
    return hints.filter(({ position: { line } }) => line >= range.start.line && line <= range.end.line);
  }

  async #codeActions({ textDocument: { uri }, range, context: { only } }: CodeActionParams): Promise<CodeAction[]> {
    const path = pathOf(uri);
    const folder = path === undefined ? undefined : this.#folders.of(path);
    const outcome = await folder?.live.outcome();
    if (!path || !folder || !outcome || 'error' in outcome) return [];
    const title = 'Show rendered objects';
    const show = { title, kind: CodeActionKind.Source, command: { title, command: COMMANDS.show, arguments: [uri] } };
    const actions = [
      ...quickFixesAt(path, range, outcome.result, folder.placesIn(outcome.snapshot), this.#editor.settings.docs),
      ...(this.#editor.can.window?.showDocument?.support ? [show] : []),
    ];
    return actions.filter(({ kind = '' }) => !only || only.includes(kind));
  }

  async #execute({ command, arguments: [uri] = [] }: ExecuteCommandParams, signal: AbortSignal) {
    if (!Object.values(COMMANDS).includes(command) || typeof uri !== 'string')
      throw new ResponseError(
        ErrorCodes.InvalidParams,
        `give ${Object.values(COMMANDS).join(' or ')} the URI of a file`,
      );
    const found = await this.#find(uri);
    const units = found ? renderedFrom(await viewOf(found.workspace, found.snapshot, { signal }), found.file) : [];
    const text = renderedText(units);
    if (command === COMMANDS.show) await this.#show(`${basename(found?.file ?? 'objects')}.rendered.yaml`, text);
    return { text };
  }

  async #show(name: string, text: string): Promise<void> {
    const { connection } = this.#editor;
    const path = join(this.#scratch.write([[name, text]]), name);
    const request = { uri: pathToFileURL(path).href, takeFocus: true };
    const isShown =
      this.#editor.can.window?.showDocument?.support && (await connection.window.showDocument(request)).success;
    if (!isShown) tell(connection, `the rendered objects are in ${path}`);
  }
}

function unlessUsageError(error: unknown): undefined {
  if (error instanceof UsageError) return undefined;
  throw error;
}

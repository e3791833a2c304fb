import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { CLI } from '../support/built.ts';

const PATIENCE = { timeout: 30_000, interval: 20 };

const CAPABILITIES = { workspace: { workspaceFolders: true }, window: { showDocument: { support: true } } };

/** An editor that runs the built server. Files are named from `cwd`, which is its one folder unless `folders` says otherwise. */
export async function startEditor(cwd, { args = [], env = {}, folders = [cwd], ...initialize } = {}) {
  const server = spawn(process.execPath, [CLI, 'lsp', ...args], { cwd, env: { ...process.env, ...env } });
  const exited = once(server, 'exit');
  onTestFinished(async () => {
    server.kill();
    await exited;
  });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const uriOf = (file) => pathToFileURL(resolve(cwd, file)).href;
  const fileOf = (uri) => relative(cwd, fileURLToPath(uri));
  const documents = new Map();
  const published = new Map();
  const news = new EventEmitter();
  const heard = { diagnostics: [], messages: [], log: [], requests: [], stderr: '' };
  server.stderr.on('data', (text) => {
    heard.stderr += text;
  });
  connection.onNotification('textDocument/publishDiagnostics', (params) => {
    heard.diagnostics.push(params);
    published.set(fileOf(params.uri), params);
    news.emit('diagnostics');
  });
  connection.onNotification('window/showMessage', ({ message }) => heard.messages.push(message));
  connection.onNotification('window/logMessage', ({ message }) => heard.log.push(message));
  connection.onRequest((method, params) => {
    heard.requests.push({ method, params });
    return { success: true };
  });
  connection.listen();

  const notify = (method, params) => connection.sendNotification(method, params);
  const foldersOf = (paths) => paths.map((path) => ({ uri: uriOf(path), name: path }));
  const textOf = (file) =>
    documents.get(file)?.getText() ?? (existsSync(resolve(cwd, file)) ? readFileSync(resolve(cwd, file), 'utf8') : '');
  const idOf = (file) => ({ uri: documents.get(file)?.uri ?? uriOf(file) });
  /** Where `marked` stands in the file: at its `‸`, or else its start. */
  const positionOf = (file, marked) => {
    const start = textOf(file).indexOf(marked.replace('‸', ''));
    expect(start, `${marked} in ${file}`).not.toBe(-1);
    return TextDocument.create('', '', 0, textOf(file)).positionAt(start + Math.max(marked.indexOf('‸'), 0));
  };

  const editor = {
    server,
    exited,
    connection,
    heard,
    uriOf,
    fileOf,
    textOf,
    positionOf,
    isOpen: (file) => documents.has(file),
    open(file, text = textOf(file), uri = uriOf(file)) {
      documents.set(file, TextDocument.create(uri, 'yaml', 1, text));
      notify('textDocument/didOpen', { textDocument: { uri, languageId: 'yaml', version: 1, text } });
    },
    /** Sends the protocol's changes: each a range and its new text, or a whole text. */
    change(file, contentChanges) {
      if (!documents.has(file)) editor.open(file);
      const document = documents.get(file);
      TextDocument.update(document, contentChanges, document.version + 1);
      notify('textDocument/didChange', { textDocument: { ...idOf(file), version: document.version }, contentChanges });
    },
    replace(file, old, text) {
      editor.change(file, [{ range: { start: positionOf(file, old), end: positionOf(file, `${old}‸`) }, text }]);
    },
    apply({ changes }) {
      const fromTheEnd = ({ range: { start: a } }, { range: { start: b } }) =>
        b.line - a.line || b.character - a.character;
      for (const [uri, edits] of Object.entries(changes))
        editor.change(
          fileOf(uri),
          edits.toSorted(fromTheEnd).map(({ range, newText }) => ({ range, text: newText })),
        );
    },
    saved: (file) => notify('textDocument/didSave', { textDocument: idOf(file) }),
    close(file) {
      notify('textDocument/didClose', { textDocument: idOf(file) });
      documents.delete(file);
    },
    changeFolders: (added, removed = []) =>
      notify('workspace/didChangeWorkspaceFolders', {
        event: { added: foldersOf(added), removed: foldersOf(removed) },
      }),

    /** Waits until the server has linted the last edit of an open file, and sent all that came of it. */
    async checked(file) {
      while (published.get(file)?.version !== documents.get(file).version) await once(news, 'diagnostics');
      await editor.actions(file, { line: 0, character: 0 });
    },
    diagnostics: () =>
      [...published]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .flatMap(([file, { diagnostics }]) => diagnostics.map((diagnostic) => ({ file, ...diagnostic }))),
    /** `flux/job-ttl apps/job.yaml:6` for each diagnostic. */
    briefly: () => editor.diagnostics().map(({ code, file, range }) => `${code} ${file}:${range.start.line + 1}`),
    /** For a change on disk, of which the server learns in its own time. */
    comesTo: (expected) => expect.poll(editor.briefly, PATIENCE).toEqual(expected),
    until: (read) => expect.poll(read, PATIENCE),

    ask: (method, file, marked, ...token) =>
      connection.sendRequest(
        `textDocument/${method}`,
        { textDocument: idOf(file), position: positionOf(file, marked) },
        ...token,
      ),
    actions: (file, start, only = ['quickfix']) =>
      connection.sendRequest('textDocument/codeAction', {
        textDocument: idOf(file),
        range: { start, end: start },
        context: { diagnostics: [], only },
      }),
    execute: (command, ...values) => connection.sendRequest('workspace/executeCommand', { command, arguments: values }),
  };
  editor.initialized = await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: null,
    workspaceFolders: foldersOf(folders),
    capabilities: CAPABILITIES,
    ...initialize,
  });
  await notify('initialized', {});
  return editor;
}

import { pathToFileURL } from 'node:url';
import {
  type ClientCapabilities,
  CodeActionKind,
  createConnection,
  DidChangeWorkspaceFoldersNotification,
  type InitializeParams,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { Documents, pathOf } from './documents.ts';
import type { Editor, Settings } from './folder.ts';
import { Folders } from './folders.ts';
import { Publisher } from './publisher.ts';
import { COMMANDS, Requests } from './requests.ts';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.Source] },
  definitionProvider: true,
  hoverProvider: true,
  inlayHintProvider: true,
  completionProvider: { triggerCharacters: ['.', '/', '"'] },
  executeCommandProvider: { commands: Object.values(COMMANDS) },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

/**
 * Serves one editor. It asks for none of the editor's settings, since a repository can set those, and no repository
 * may turn the network on.
 */
export function serve(input: NodeJS.ReadableStream, output: NodeJS.WritableStream, settings: Settings): void {
  const connection = createConnection(input, output);
  const documents = new Documents();
  const editor: Editor = { connection, documents, settings, publisher: new Publisher(connection, documents), can: {} };
  const folders = new Folders(editor);

  connection.onInitialize((params) => {
    editor.can = capabilitiesOf(params);
    connection.onInitialized(() => {
      folders.change(foldersIn(params));
      connection.onNotification(DidChangeWorkspaceFoldersNotification.type, ({ event }) =>
        folders.change(urisOf(event.added), urisOf(event.removed)),
      );
    });
    return { capabilities: CAPABILITIES, serverInfo: { name: 'synclint', version: settings.version } };
  });
  connection.onDidChangeWatchedFiles(({ changes }) =>
    folders.changedOnDisk(changes.flatMap(({ uri }) => pathOf(uri) ?? [])),
  );
  new Requests(editor, folders).listen();
  connection.onShutdown(() => folders.close());
  documents.listen(connection, {
    onListChange: () => folders.update(),
    onEdit: (path) => folders.edited(path),
    onSave: (path) => folders.changedOnDisk([path]),
  });
  connection.listen();
}

/** Helix opens a document when it is asked to, but does not say that it can. */
const capabilitiesOf = ({ capabilities, clientInfo }: InitializeParams): ClientCapabilities =>
  clientInfo?.name === 'helix'
    ? { ...capabilities, window: { ...capabilities.window, showDocument: { support: true } } }
    : capabilities;

const urisOf = (folders: readonly { uri: string }[]): string[] => folders.map(({ uri }) => uri);

function foldersIn({ workspaceFolders, rootUri, rootPath }: InitializeParams): string[] {
  const root = rootUri ?? (rootPath && pathToFileURL(rootPath).href);
  return workspaceFolders?.length ? urisOf(workspaceFolders) : root ? [root] : [];
}

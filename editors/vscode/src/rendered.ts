/** Read-only documents that show what a file renders to, and follow its edits. */
import { Disposable, EventEmitter, languages, Uri, ViewColumn, window, workspace } from 'vscode';
import { isSelected, PATTERNS } from './files.ts';
import type { Server } from './server.ts';

const SCHEME = 'synclint';
/** Keystrokes closer together than this cost one render. */
const PAUSE_MS = 200;

export async function showRendered(file: Uri): Promise<void> {
  // The path gives the tab its title and its language.
  const uri = Uri.from({ scheme: SCHEME, path: `${file.path} (rendered).yaml`, query: file.toString() });
  await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false });
}

export function provideRendered(server: Server): Disposable {
  const changes = new EventEmitter<Uri>();
  const watchers = PATTERNS.map((pattern) => workspace.createFileSystemWatcher(pattern));
  const shown = () => workspace.textDocuments.filter(({ uri }) => uri.scheme === SCHEME);
  let timer: NodeJS.Timeout | undefined;
  const refresh = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const { uri } of shown()) changes.fire(uri);
    }, PAUSE_MS);
  };
  const changedOnDisk = (file: Uri) => {
    if (shown().length) void server.changedOnDisk(file).then(refresh);
  };
  return Disposable.from(
    changes,
    ...watchers,
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent: ({ query }) =>
        server.render(Uri.parse(query)).catch((error: Error) => `${error.message.replace(/^/gm, '# ')}\n`),
    }),
    languages.onDidChangeDiagnostics(({ uris }) => uris.some(({ scheme }) => scheme === 'file') && refresh()),
    // Most changes alter the objects and no finding.
    workspace.onDidChangeTextDocument(({ document }) => isSelected(document) && refresh()),
    ...watchers
      .flatMap((each) => [each.onDidChange, each.onDidCreate, each.onDidDelete])
      .map((event) => event(changedOnDisk)),
    new Disposable(() => clearTimeout(timer)),
  );
}

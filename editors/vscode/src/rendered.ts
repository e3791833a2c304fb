/** Read-only documents that show what a file renders to, and follow its edits. */
import { Disposable, EventEmitter, languages, Uri, ViewColumn, window, workspace } from 'vscode';
import { isSelected } from './files.ts';

const SCHEME = 'synclint';
/** Keystrokes closer together than this cost one render. */
const PAUSE_MS = 200;

export async function showRendered(file: Uri): Promise<void> {
  // The path gives the tab its title and its language.
  const uri = Uri.from({ scheme: SCHEME, path: `${file.path} (rendered).yaml`, query: file.toString() });
  await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false });
}

export function provideRendered(render: (file: Uri) => Promise<string>): Disposable {
  const changes = new EventEmitter<Uri>();
  let timer: NodeJS.Timeout | undefined;
  const refresh = () => {
    for (const { uri } of workspace.textDocuments) if (uri.scheme === SCHEME) changes.fire(uri);
  };
  const refreshSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  };
  return Disposable.from(
    changes,
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent: ({ query }) =>
        render(Uri.parse(query)).catch((error: Error) => `${error.message.replace(/^/gm, '# ')}\n`),
    }),
    languages.onDidChangeDiagnostics(({ uris }) => uris.some(({ scheme }) => scheme === 'file') && refreshSoon()),
    // Most edits change the objects and no finding.
    workspace.onDidChangeTextDocument(({ document }) => isSelected(document) && refreshSoon()),
    new Disposable(() => clearTimeout(timer)),
  );
}

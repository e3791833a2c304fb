import { fileURLToPath } from 'node:url';
import { type Connection, TextDocuments } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { canonicalPathOf } from '../host/user-files.ts';

/** The absolute path, without links, of a `file:` URI. Others, such as a Git revision in a diff view, have none. */
export function pathOf(uri: string): string | undefined {
  try {
    return canonicalPathOf(fileURLToPath(uri));
  } catch {
    return undefined;
  }
}

export interface DocumentListener {
  /** A file was opened or closed. `onEdit` follows. */
  onListChange(): void;
  onEdit(path: string): void;
  onSave(path: string): void;
}

/** The files that are open in the editor, by path, since editors spell one URI in several ways. */
export class Documents {
  readonly #byPath = new Map<string, TextDocument>();
  readonly #paths = new Map<string, string>();

  listen(connection: Connection, { onListChange, onEdit, onSave }: DocumentListener): void {
    const synced = new TextDocuments(TextDocument);
    synced.onDidOpen(({ document }) => {
      const path = pathOf(document.uri);
      if (path === undefined) return;
      this.#paths.set(document.uri, path);
      this.#byPath.set(path, document);
      onListChange();
    });
    synced.onDidChangeContent(({ document }) => {
      const path = this.#paths.get(document.uri);
      if (path === undefined) return;
      this.#byPath.set(path, document);
      onEdit(path);
    });
    synced.onDidClose(({ document }) => {
      const path = this.#paths.get(document.uri);
      if (path === undefined) return;
      this.#paths.delete(document.uri);
      // The file may still be open through a link.
      const twin = synced.all().find(({ uri }) => this.#paths.get(uri) === path);
      if (twin) this.#byPath.set(path, twin);
      else this.#byPath.delete(path);
      onListChange();
      onEdit(path);
    });
    synced.onDidSave(({ document }) => {
      const path = this.#paths.get(document.uri);
      if (path !== undefined) onSave(path);
    });
    synced.listen(connection);
  }

  at(path: string): TextDocument | undefined {
    return this.#byPath.get(path);
  }

  get paths(): string[] {
    return [...this.#byPath.keys()];
  }

  texts(): Map<string, string> {
    return new Map([...this.#byPath].map(([path, document]) => [path, document.getText()]));
  }
}

import type { Connection, Diagnostic } from 'vscode-languageserver';
import { groupBy, uniqueBy } from '../base/collections.ts';
import type { PlacedDiagnostic } from './diagnostics.ts';
import type { Documents } from './documents.ts';

/** Sends the diagnostics of the files for which they have changed. */
export class Publisher {
  readonly #connection: Connection;
  readonly #documents: Documents;
  readonly #byFolder = new Map<string, readonly PlacedDiagnostic[]>();
  /** By URI, what was sent last, as text. */
  #sent = new Map<string, string>();

  constructor(connection: Connection, documents: Documents) {
    this.#connection = connection;
    this.#documents = documents;
  }

  /** `checked` are the open files that the folder has just linted. An edit of one is answered even if nothing changed. */
  set(folder: string, diagnostics: readonly PlacedDiagnostic[], checked: readonly string[] = []): void {
    if (diagnostics.length) this.#byFolder.set(folder, diagnostics);
    else this.#byFolder.delete(folder);
    const byUri = groupBy([...this.#byFolder.values()].flat(), ({ uri }) => uri);
    const documents = checked.flatMap((path) => this.#documents.at(path) ?? []);
    const versions = new Map(documents.map(({ uri, version }) => [uri, version]));
    const sent = new Map<string, string>();
    // What was sent comes first: a file that is opened may change the spelling of its URI, and the old one is cleared.
    for (const uri of new Set([...this.#sent.keys(), ...byUri.keys(), ...versions.keys()])) {
      const params = { uri, version: versions.get(uri), diagnostics: distinct(byUri.get(uri) ?? []) };
      const text = JSON.stringify(params);
      if (text !== this.#sent.get(uri)) void this.#connection.sendDiagnostics(params);
      if (byUri.has(uri) || versions.has(uri)) sent.set(uri, text);
    }
    this.#sent = sent;
  }
}

/** Two folders of one repository may both have a finding. */
const distinct = (placed: readonly PlacedDiagnostic[]): Diagnostic[] =>
  uniqueBy(
    placed.map(({ diagnostic }) => diagnostic),
    ({ range, code, message }) => JSON.stringify([range, code, message]),
  );

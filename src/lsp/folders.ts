import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pathWithin } from '../host/disk-tree.ts';
import { complaintOf } from '../host/errors.ts';
import { gitRootOf, holdsRepositories } from '../host/git.ts';
import { findTarget, onUserFile } from '../host/user-files.ts';
import { type Editor, Folder, tell } from './folder.ts';
import type { Directory } from './places.ts';

/**
 * The directories that are linted: each of the editor's workspace folders, and the Git repository of any open file
 * that none of those reads.
 */
export class Folders {
  readonly #editor: Editor;
  /** The editor's, by URI. */
  readonly #given = new Map<string, Directory>();
  readonly #open = new Map<string, Folder>();
  #isClosed = false;
  #hasToldOfNone = false;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  change(added: readonly string[], removed: readonly string[] = []): void {
    for (const uri of removed) this.#given.delete(uri);
    for (const uri of added.filter((each) => each.startsWith('file:'))) {
      this.#attempt(() => {
        const known = fileURLToPath(uri);
        const { directory: path } = findTarget('.', known);
        // The repositories in a folder of projects are linted one by one, as their files are opened.
        if (!onUserFile(known, () => holdsRepositories(path))) this.#given.set(uri, { path, known });
      });
    }
    this.update();
  }

  edited(path: string): void {
    const buffers = this.#editor.documents.texts();
    for (const folder of this.#reading(path)) folder.live.edited(buffers);
    if (this.#open.size || this.#hasToldOfNone || !buffers.has(path)) return;
    this.#hasToldOfNone = true;
    tell(this.#editor.connection, `${path} is not checked, since it is in no Git repository; open its folder`);
  }

  /** The watcher tells of it too, but a network drive may have none that works. */
  changedOnDisk(paths: readonly string[]): void {
    for (const folder of this.#open.values()) {
      const own = paths.filter((path) => folder.reads(path));
      if (own.length) folder.live.changed(own);
    }
  }

  /** The one that answers questions about a file: the innermost that holds it, or else one that reads it. */
  of(path: string): Folder | undefined {
    const reading = this.#reading(path).sort((a, b) => b.path.length - a.path.length);
    return reading.find((folder) => pathWithin(folder.path, path)) ?? reading[0];
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const folders = [...this.#open.values()];
    this.#open.clear();
    await Promise.all(folders.map((folder) => folder.close()));
  }

  #reading(path: string): Folder[] {
    return [...this.#open.values()].filter((folder) => folder.reads(path));
  }

  /** Starts and stops folders, as the editor's folders and open files now ask. */
  update(): void {
    if (this.#isClosed) return;
    const given = [...this.#given.values()];
    const covered = new Set(given.map(({ path }) => gitRootOf(path)));
    const others = this.#editor.documents.paths
      .flatMap((path) => gitRootOf(dirname(path)) ?? [])
      .filter((root) => !covered.has(root))
      .map((path) => ({ path, known: path }));
    const wanted = new Map([...others, ...given].map((directory) => [directory.path, directory]));
    for (const [path, folder] of this.#open) {
      if (wanted.has(path)) continue;
      this.#open.delete(path);
      void folder.close();
    }
    for (const [path, directory] of wanted)
      if (!this.#open.has(path)) this.#attempt(() => this.#open.set(path, new Folder(directory, this.#editor)));
  }

  /** A folder that is missing must not stop the others. */
  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      tell(this.#editor.connection, complaintOf(error));
    }
  }
}

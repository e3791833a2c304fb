import { pathWithin } from '../../host/disk-tree.ts';
import { decode } from '../../host/encoding.ts';
import type { Snapshot } from '../snapshot.ts';

/** The text of each file that is open in an editor, by its absolute path without links. */
export type Buffers = ReadonlyMap<string, string>;

/** Tells the buffers that hold unsaved text from those that only show a file. */
export class UnsavedText {
  /** For each open file, the text that it had when it last agreed with the disk. */
  #agreed = new Map<string, string>();

  /** The buffers that take the place of what is saved, by their path in the tree. */
  among(buffers: Buffers, { project, repository }: Snapshot): Map<string, Buffer> {
    const [unsaved, agreed] = [new Map<string, Buffer>(), new Map<string, string>()];
    for (const [path, text] of buffers) {
      const file = pathWithin(project.root, path);
      if (file === undefined || file.split('/').includes('.git') || repository.kind(file) === 'directory') continue;
      const bytes = Buffer.from(text);
      // A switch of branch may remove a file whose tab stays open, and that must not bring it back.
      const isSaved = repository.kind(file)
        ? repository.textOf(file) === decode(bytes)
        : this.#agreed.get(path) === text;
      if (isSaved) agreed.set(path, text);
      else unsaved.set(file, bytes);
    }
    this.#agreed = agreed;
    return unsaved;
  }
}

import { pathWithin } from '../../host/disk-tree.ts';
import { decode } from '../../host/encoding.ts';
import type { Snapshot } from '../snapshot.ts';

/** The text of each file that is open in an editor, by its absolute path without links. */
export type Buffers = ReadonlyMap<string, string>;

/** Tells the buffers that hold unsaved text from those that only show a file. */
export class OpenFiles {
  /** For each, the text that it had when it last agreed with the disk. */
  #agreed = new Map<string, string>();

  /** The buffers that count, and the unsaved ones among them, by their path in the tree. */
  among(buffers: Buffers, { project, repository }: Snapshot) {
    const open = new Map<string, string>();
    const unsaved = new Map<string, Buffer>();
    const agreed = new Map<string, string>();
    for (const [path, text] of buffers) {
      const file = pathWithin(project.root, path);
      if (file === undefined || file.split('/').includes('.git') || repository.kind(file) === 'directory') continue;
      const saved = repository.textOf(file);
      const agrees = saved === text || saved === decode(Buffer.from(text));
      // A switch of branch may remove a file whose tab stays open, and that must not bring it back.
      const isRemoved = !repository.kind(file) && this.#agreed.get(file) === text;
      if (agrees || isRemoved) agreed.set(file, text);
      else unsaved.set(file, Buffer.from(text));
      if (!isRemoved) open.set(file, text);
    }
    this.#agreed = agreed;
    return { open, unsaved };
  }
}

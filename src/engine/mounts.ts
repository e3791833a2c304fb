import { childPath, MOUNTED_PATHS, mountOf, OUTSIDE_MOUNT } from '../base/path.ts';
import { diskTree } from '../host/disk-tree.ts';
import { type FileTree, memoryTree, mountedTree } from '../host/tree.ts';

export interface Mount {
  readonly tree: FileTree;
  /** How to report a path inside it. */
  show(path: string): string;
}

/** What the command line and `--fetch` bring in from outside. It gets a place in the file tree under a made-up name. */
export class Mounts {
  readonly #given = new Map<string, Mount>();
  readonly #downloaded: ReadonlyMap<string, Mount>;

  constructor(downloaded: ReadonlyMap<string, Mount>) {
    this.#downloaded = downloaded;
  }

  /** Gives its path in the tree. */
  addDirectory(directory: string, shownAs: string): string {
    return this.#add({ tree: diskTree(directory), show: (path) => (path ? childPath(shownAs, path) : shownAs) });
  }

  addFile(content: Buffer, shownAs: string): string {
    return childPath(this.#add({ tree: memoryTree(new Map([['file', content]])), show: () => shownAs }), 'file');
  }

  over(tree: FileTree): FileTree {
    return mountedTree(tree, (name) => this.#named(name)?.tree);
  }

  /** How to report a path, or `undefined` if it is the repository's own. */
  shown(path: string): string | undefined {
    const name = mountOf(path);
    return name === undefined ? undefined : this.#named(name)?.show(path.slice(name.length + 1));
  }

  /** A message, with no made-up name left in the paths that it quotes. */
  shownIn(text: string): string {
    return text.replace(MOUNTED_PATHS, (path) => this.shown(path) ?? path);
  }

  #named(name: string): Mount | undefined {
    return this.#given.get(name) ?? this.#downloaded.get(name);
  }

  #add(mount: Mount): string {
    const name = OUTSIDE_MOUNT + this.#given.size;
    this.#given.set(name, mount);
    return name;
  }
}

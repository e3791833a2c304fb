import { childPath } from '../base/path.ts';
import { diskTree } from '../host/disk-tree.ts';
import { type FileTree, memoryTree, mountedTree } from '../host/tree.ts';

/** What the command line brings in from outside the repository. It gets a place in the file tree under a made-up name. */
export class Mounts {
  readonly #trees = new Map<string, FileTree>();
  readonly #shown = new Map<string, (path: string) => string>();

  /** Gives its path in the tree. */
  addDirectory(directory: string, shownAs: string): string {
    return this.#add(diskTree(directory), (path) => childPath(shownAs, path));
  }

  addFile(content: Buffer, shownAs: string): string {
    return childPath(
      this.#add(memoryTree(new Map([['file', content]])), () => shownAs),
      'file',
    );
  }

  over(tree: FileTree): FileTree {
    return mountedTree(tree, this.#trees);
  }

  /** How to report a path, or `undefined` if it is the repository's own. */
  shown(path: string): string | undefined {
    const [name = '', ...rest] = path.split('/');
    return this.#shown.get(name)?.(rest.join('/'));
  }

  #add(tree: FileTree, show: (path: string) => string): string {
    const name = `@outside-${this.#trees.size}`;
    this.#trees.set(name, tree);
    this.#shown.set(name, show);
    return name;
  }
}

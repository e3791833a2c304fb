import { getOrMake, memoize } from '../base/collections.ts';
import { childPath, DOWNLOAD_MOUNT } from '../base/path.ts';
import type { Mount } from '../engine/mounts.ts';
import { digest } from '../host/cache.ts';
import { diskTree } from '../host/disk-tree.ts';
import { failed, Miss } from '../host/network/miss.ts';
import type { SourceStore, StoredSource } from '../host/source-store.ts';
import { type Address, type Download, fileNameOf, nameOfAddress } from '../model/address.ts';
import { type Downloads, NEEDED } from '../snapshot/downloads.ts';

/** A server could name a new base in each one that it sends. */
const MAX_DOWNLOADS = 2000;
const MAX_ROUNDS = 20;

/** Gives the files, or why there are none. */
type Fetch = (address: Address) => Promise<StoredSource | Miss>;

/** Each address has one answer while the workspace is open, so both revisions of a lint agree on what a branch holds. */
export class WorkspaceDownloads implements Downloads {
  /** By their name in the file tree. */
  readonly mounts = new Map<string, Mount>();
  version = 0;
  readonly #store: SourceStore;
  readonly #fetch: Fetch | undefined;
  readonly #answers = new Map<string, Download>();
  readonly #wanted = new Map<string, Address>();

  /** Without `fetch`, the network is off. */
  constructor(store: SourceStore, fetch: Fetch | undefined) {
    this.#store = store;
    this.#fetch = fetch;
  }

  get(address: Address): Download {
    const key = keyOf(address);
    return getOrMake(this.#answers, key, () => {
      const kept = this.#store.get(key);
      if (kept && (kept.isPinned || !this.#fetch)) return this.#mount(address, kept);
      this.#wanted.set(key, address);
      return NEEDED;
    });
  }

  /** Downloads what has been asked for in vain. `round` counts the builds that have led to more. */
  async fetchWanted(round: number): Promise<void> {
    const fetch = this.#fetch;
    if (!fetch) return;
    const isPastLimit = round >= MAX_ROUNDS || this.#answers.size > MAX_DOWNLOADS;
    const cause = `it is past the limit of ${MAX_DOWNLOADS} downloads, or of ${MAX_ROUNDS} that lead to each other`;
    await Promise.all(
      [...this.#wanted].map(async ([key, address]) => {
        const answer = isPastLimit ? failed(cause) : await fetch(address);
        if (!(answer instanceof Miss)) this.#store.set(key, answer);
        this.#answers.set(key, answer instanceof Miss ? answer : this.#mount(address, answer));
        this.#wanted.delete(key);
        this.version++;
      }),
    );
  }

  #mount(address: Address, { id, directory }: StoredSource): Download {
    const shownAs = nameOfAddress(address);
    const name = DOWNLOAD_MOUNT + digest([shownAs, id]).slice(0, 12);
    const isFile = address.kind === 'file';
    getOrMake(this.mounts, name, () => ({
      tree: diskTree(directory),
      show: (path) => (isFile || !path ? shownAs : childPath(shownAs, path)),
    }));
    return { is: 'here', path: isFile ? childPath(name, fileNameOf(address)) : name };
  }
}

const keyOf = memoize((address: Address) => JSON.stringify(address));

import { basename, resolve } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { pathWithin } from './disk-tree.ts';
import { causeOf } from './errors.ts';
import { gitRootOf, runGit } from './git.ts';

export interface WatchListener {
  /** The paths are absolute. */
  onChange(paths: readonly string[]): void;
  onError(sentence: string): void;
}

export interface Watcher {
  close(): Promise<void>;
}

/** How long the disk must be quiet before changes are told, and how long they may be kept back if it never is. */
interface Patience {
  readonly quietMs: number;
  readonly longestMs: number;
}

/** A checkout writes many files, and a lint of half of them would find faults that are not there. */
const FOR_FILES: Patience = { quietMs: 40, longestMs: 1000 };
/** They come one by one, and each batch costs a cold lint. */
const FOR_DOWNLOADS: Patience = { quietMs: 1000, longestMs: 20_000 };

const OPTIONS = { ignoreInitial: true, followSymlinks: false, ignorePermissionErrors: true, atomic: false };

/** They say which branch is checked out, which files are tracked or ignored, and what the remotes are. */
const GIT_FILES = ['HEAD', 'index', 'config', 'info/exclude', 'logs/HEAD'];

/** Watches the repository at `top`, and the `named` paths wherever they lie. It resolves once no change can be missed. */
export function watchRepository(top: string, named: readonly string[], listener: WatchListener): Promise<Watcher> {
  const isInGit = gitRootOf(top) !== undefined;
  const skipped = new Set(isInGit ? ignoredDirectories(top, named) : []);
  const ignored = (path: string) => ['.git', 'node_modules'].includes(basename(path)) || skipped.has(resolve(path));
  const outside = named.filter((path) => pathWithin(top, path) === undefined);
  const ofGit = isInGit ? [watch(gitFilesOf(top), OPTIONS)] : [];
  return listenTo([watch([top, ...outside], { ...OPTIONS, ignored }), ...ofGit], FOR_FILES, listener);
}

/** Watches the entries of the cache's directories, which another run may add to. */
export const watchDownloads = (directories: readonly string[], listener: WatchListener): Promise<Watcher> =>
  listenTo([watch([...directories], { ...OPTIONS, depth: 1 })], FOR_DOWNLOADS, listener);

async function listenTo(watchers: readonly FSWatcher[], patience: Patience, listener: WatchListener): Promise<Watcher> {
  const batch = batcher(patience, listener.onChange);
  const complaints = new Set<string>();
  const complain = (error: unknown) => {
    const sentence = `some changes on disk will be missed: ${causeOf(error)}`;
    if (!complaints.has(sentence)) listener.onError(sentence);
    complaints.add(sentence);
  };
  for (const watcher of watchers) watcher.on('all', (_, path) => batch.add(resolve(path))).on('error', complain);
  await Promise.all(watchers.map((watcher) => new Promise<void>((done) => watcher.once('ready', done))));
  return {
    async close() {
      batch.drop();
      await Promise.all(watchers.map((watcher) => watcher.close()));
    },
  };
}

/** Build output can be vast, so it is not watched. Helm and kustomize keep downloaded charts in an ignored `charts`. */
function ignoredDirectories(top: string, named: readonly string[]): string[] {
  const { stdout } = runGit(top, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const isNamed = (directory: string) => named.some((path) => pathWithin(directory, path));
  return stdout
    .toString()
    .split('\0')
    .filter((entry) => entry.endsWith('/'))
    .map((entry) => resolve(top, entry))
    .filter((directory) => basename(directory) !== 'charts' && !isNamed(directory));
}

function gitFilesOf(top: string): string[] {
  const { stdout } = runGit(top, ['rev-parse', ...GIT_FILES.flatMap((name) => ['--git-path', name])]);
  const names = stdout.toString().split('\n').filter(Boolean);
  return names.map((name) => resolve(top, name));
}

/** Gathers paths until there is a pause. */
function batcher({ quietMs, longestMs }: Patience, flush: (paths: readonly string[]) => void) {
  const paths = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let since = 0;
  const send = () => {
    const gathered = [...paths];
    paths.clear();
    flush(gathered);
  };
  return {
    add(path: string) {
      if (!paths.size) since = performance.now();
      paths.add(path);
      clearTimeout(timer);
      if (performance.now() - since > longestMs) send();
      else timer = setTimeout(send, quietMs);
    },
    drop: () => clearTimeout(timer),
  };
}

/** Finds the revision that a workflow's change starts from, and fetches what the clone lacks of it. */
import { spawnSync } from 'node:child_process';
import { runGit } from '../../host/git.ts';
import { objectId } from '../../host/git-range.ts';
import type { Field } from '../../model/field.ts';

/** How much more history a shallow clone gets at each try. */
const DEEPENINGS = ['--deepen=50', '--deepen=1000', '--unshallow'];

const FETCH_ALL = 'Give actions/checkout "fetch-depth: 0".';

export interface Base {
  /** For `--base`. With none, the change itself is not judged. */
  readonly revision?: string;
  readonly warning?: string;
}

/** `given` is the input `base`. */
export function findBase(directory: string, given: string, eventName: string | undefined, event: Field): Base {
  if (given === 'none' || /^0+$/.test(given)) return {};
  if (given) return givenBase(directory, given);
  if (eventName === 'pull_request') return baseOfPullRequest(directory, event.at('pull_request'));
  if (eventName === 'merge_group') return startingAt(directory, event.at('merge_group', 'base_sha').string());
  return eventName === 'push' ? baseOfPush(directory, event) : {};
}

function givenBase(directory: string, given: string): Base {
  const [, name = given, dots = '', end = ''] = /^(.+?)(\.\.\.?)(.*)$/.exec(given) ?? [];
  const found = obtain(directory, name);
  // The lint then says what is wrong with it, and fails.
  if (!found) return { revision: given };
  const revision = `${found}${dots}${end}`;
  return dots === '..' ? { revision } : { ...partingFrom(directory, found), revision };
}

function baseOfPullRequest(directory: string, request: Field): Base {
  // `HEAD^` does not resolve in a clone of depth 1, but the commit still names its parents.
  const [header = ''] = runGit(directory, ['cat-file', 'commit', 'HEAD']).stdout.toString().split('\n\n');
  const [target, merged] = header.match(/(?<=^parent )\w+/gm) ?? [];
  // The payload's base may be older than the one that GitHub merged with.
  if (merged && merged === request.at('head', 'sha').string()) return startingAt(directory, target);
  const base = obtain(directory, request.at('base', 'sha').string());
  return base ? partingFrom(directory, base) : unfetched();
}

function baseOfPush(directory: string, event: Field): Base {
  const before = event.at('before').string();
  if (before && !/^0+$/.test(before)) return startingAt(directory, before);
  // A new branch brings what the default one lacks. A tag, and the first push of all, have nothing to start from.
  const branch = /^refs\/heads\/(.+)/.exec(event.at('ref').string() ?? '')?.[1];
  const main = event.at('repository', 'default_branch').string();
  if (!branch || !main || branch === main) return {};
  const base = obtain(directory, `origin/${main}`);
  return base ? partingFrom(directory, base) : unfetched();
}

/** The change starts at this very commit, also if a forced push has left it behind. */
function startingAt(directory: string, commit: string | undefined): Base {
  const base = obtain(directory, commit);
  return base ? { revision: `${base}..` } : unfetched();
}

/** The change starts at the merge base, which a shallow clone may not reach yet. */
function partingFrom(directory: string, revision: string): Base {
  const tips = [revision, 'HEAD'].flatMap((tip) => objectId(directory, `${tip}^{commit}`) ?? []);
  const isReached = () => runGit(directory, ['merge-base', ...tips]).ok;
  for (const deepening of DEEPENINGS) if (!isReached() && isShallow(directory)) fetch(directory, [deepening], tips);
  if (isReached()) return { revision };
  const warning = `No merge base with ${revision} was found, so what it has gained since looks undone. ${FETCH_ALL}`;
  return { revision, warning };
}

const unfetched = (): Base => ({
  warning: `The base revision could not be fetched, so the change itself is not judged. ${FETCH_ALL}`,
});

/** A name by which this clone knows the revision, after fetching it if need be. */
function obtain(directory: string, name: string | undefined): string | undefined {
  // `git fetch` takes `a:b` as an order to overwrite the ref `b`.
  if (!name || (name.includes(':') && !objectId(directory, name))) return undefined;
  const known = [name, `origin/${name}`].find((each) => objectId(directory, `${each}^{commit}`));
  if (known) return known;
  // A depth would make a full clone shallow, for the later steps of the job too.
  const options = isShallow(directory) ? ['--depth=1'] : [];
  const isFetched = fetch(directory, options, [name.replace(/^origin\//, '')]);
  return isFetched ? objectId(directory, 'FETCH_HEAD^{commit}') : undefined;
}

const isShallow = (directory: string): boolean =>
  runGit(directory, ['rev-parse', '--is-shallow-repository']).stdout.toString().startsWith('true');

function fetch(cwd: string, options: readonly string[], revisions: readonly string[]): boolean {
  const args = [
    'fetch',
    '--no-tags',
    '--no-recurse-submodules',
    ...options,
    '--end-of-options',
    'origin',
    ...revisions,
  ];
  return (
    spawnSync('git', args, { cwd, env: { ...process.env, GIT_TERMINAL_PROMPT: '0' }, stdio: 'ignore' }).status === 0
  );
}

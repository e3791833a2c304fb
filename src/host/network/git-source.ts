/** Downloads one revision of a Git repository, without its history or submodules. */

import { nearest } from '../../base/spelling.ts';
import { withoutLogin } from '../../base/url.ts';
import { highestMatch } from '../../base/version-choice.ts';
import type { GitAddress } from '../../model/address.ts';
import type { Scratch } from '../scratch.ts';
import { looksPinned, type StoredSource } from '../source-store.ts';
import type { NetworkAccess } from './access.ts';
import { GitProgram, MAX_SOURCE_BYTES, MAX_SOURCE_FILES, tooLargeSource } from './git-program.ts';
import { failed, Miss } from './miss.ts';

const TAGS = 'refs/tags/';
const FETCH = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules'];
const LACKS_COMMIT = /not our ref|unadvertised object/;

/** Runs a command that takes the repository's URL, and then `operands`. */
type Ask = (command: readonly string[], ...operands: string[]) => Promise<string | Miss>;

export async function downloadRevision(
  network: NetworkAccess,
  address: GitAddress,
  scratch: Scratch,
  signal: AbortSignal,
): Promise<StoredSource | Miss> {
  const objects = scratch.write();
  try {
    const git = new GitProgram(objects, signal);
    const ask = await connect(network, git, address.url);
    const fetched = ask instanceof Miss ? ask : await fetchRevision(ask, address);
    if (fetched instanceof Miss) return fetched;
    const commit = await git.local(['rev-list', '-1', '--ignore-missing', '--end-of-options', fetched.name, '--']);
    if (commit instanceof Miss) return commit;
    const id = commit.trim();
    if (!id) return absent(address);
    const directory = scratch.write();
    return (await checkOut(git, id, directory)) ?? { directory, id, isPinned: fetched.isPinned };
  } finally {
    scratch.discard(objects);
  }
}

async function connect(network: NetworkAccess, git: GitProgram, url: string): Promise<Ask | Miss> {
  const made = await git.local(['init', '--quiet', '--bare', '--template=']);
  // The user's `insteadOf` may name a mirror, and that is then the host that is contacted.
  const real = made instanceof Miss ? made : await git.remote(['ls-remote', '--get-url', '--', url]);
  if (real instanceof Miss) return real;
  if (!/^https?:/i.test(real) || !URL.canParse(real))
    return failed("Git's configuration turns its URL into one that is not http or https");
  const refusal = network.refusalOf(new URL(real));
  if (refusal) return failed(refusal);
  // Git does not say where a redirect leads, so it follows none under a list of hosts.
  return (command, ...operands) => git.remote([...command, '--', url, ...operands], !network.isLimited);
}

/** Gives the name under which the revision can now be found, if it exists. */
async function fetchRevision(ask: Ask, address: GitAddress): Promise<{ name: string; isPinned: boolean } | Miss> {
  const { range, refs = [], commit } = address;
  let names: string[] = [];
  if (range || refs.length) {
    const listed = await ask(['ls-remote']);
    if (listed instanceof Miss) return listed;
    names = [...listed.matchAll(/^\w+\t([^\s^]+)$/gm)].map(([, name = '']) => name);
    const tags = names.filter((name) => name.startsWith(TAGS)).map((name) => name.slice(TAGS.length));
    const highest = range && highestMatch(tags, range);
    const ref = highest ? TAGS + highest : refs.find((name) => names.includes(name));
    const fetched = ref && (await ask([...FETCH, '--depth=1'], ref.startsWith('refs/') ? ref : 'HEAD'));
    if (fetched instanceof Miss) return fetched;
    if (ref) return { name: 'FETCH_HEAD', isPinned: !highest && ref.startsWith(TAGS) && looksPinned(ref) };
  }
  if (!commit || !/^[\da-f]+$/i.test(commit)) return absent(address, names);
  return (await fetchCommit(ask, commit)) ?? { name: commit, isPinned: true };
}

/** A commit that is cut short, or that the server will not send alone, is looked for in the whole history. */
async function fetchCommit(ask: Ask, commit: string): Promise<Miss | undefined> {
  if (commit.length >= 40) {
    const alone = await ask([...FETCH, '--depth=1'], commit);
    if (!(alone instanceof Miss)) return undefined;
    if (!LACKS_COMMIT.test(alone.cause)) return alone;
  }
  const whole = await ask(FETCH, 'refs/heads/*:refs/heads/*', 'refs/tags/*:refs/tags/*');
  return whole instanceof Miss ? whole : undefined;
}

function absent({ url, revision, refs = [] }: GitAddress, names: readonly string[] = []): Miss {
  const short = (name: string) => name.replace(/^refs\/(?:heads|tags)\//, '');
  const meant = refs[0] && nearest(short(refs[0]), names.filter((name) => short(name) !== name).map(short));
  return new Miss('absent', `${withoutLogin(url)} has no ${revision}${meant ? `; did you mean ${meant}?` : ''}`);
}

async function checkOut(git: GitProgram, commit: string, directory: string): Promise<Miss | undefined> {
  const sizes = await git.local(['ls-tree', '-r', '-l', commit]);
  if (sizes instanceof Miss) return sizes;
  const files = [...sizes.matchAll(/^\d+ blob \w+ +(\d+)\t/gm)].map(([, size]) => Number(size));
  if (files.length > MAX_SOURCE_FILES || files.reduce((sum, size) => sum + size, 0) > MAX_SOURCE_BYTES)
    return tooLargeSource();
  const written = await git.local([`--work-tree=${directory}`, 'read-tree', '--reset', '-u', commit]);
  return written instanceof Miss ? written : undefined;
}

import { getOrMake } from '../base/collections.ts';
import type { PastEdit } from '../model/world.ts';

/** Git compares the trees of each commit, so the whole history of a busy repository would cost more than its lint. */
const MAX_COMMITS = 1000;

type Git = (args: readonly string[], input?: string) => string;

/** Gives what the latest commits did to some files, the newest first. Git is asked once for each list of files. */
export function historyReader(git: Git): (files: readonly string[]) => readonly PastEdit[] {
  const known = new Map<string, PastEdit[]>();
  return (files) => getOrMake(known, files.join('\0'), () => editsOf(git, files));
}

function editsOf(git: Git, files: readonly string[]): PastEdit[] {
  const commits = git(['rev-list', `--max-count=${MAX_COMMITS}`, 'HEAD', '--']);
  const settings = ['--literal-pathspecs', '-c', 'core.quotePath=false'];
  const patches = git([...settings, 'diff-tree', '--stdin', '--relative', '-U0', '--', ...files], commits);
  return patches.split(/^diff --git /m).flatMap((patch) => {
    const [, file] = /^\+\+\+ b\/([^\t\n]+)/m.exec(patch) ?? [];
    const removed = patch.slice(patch.indexOf('\n@@')).match(/(?<=^-).*/gm) ?? [];
    return file ? [{ file, isCreation: /^new file /m.test(patch), removed }] : [];
  });
}

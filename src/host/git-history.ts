import { getOrMake } from '../base/collections.ts';
import type { PastEdit } from '../model/world.ts';

/** The whole history of a busy repository would cost more than its lint. */
const MAX_COMMITS = 5000;
/** Comparing trees costs most. A longer history is mostly a bot's updates, and is compared in strides. */
const MAX_SINGLE_STEPS = 1000;
const STRIDE = 20;

type Git = (args: readonly string[], input?: string) => string;

/** Gives what the latest commits did to some files, the newest first. Git is asked once for each list of files. */
export function historyReader(git: Git): (files: readonly string[]) => readonly PastEdit[] {
  const known = new Map<string, PastEdit[]>();
  return (files) => getOrMake(known, files.join('\0'), () => editsOf(git, files));
}

function editsOf(git: Git, files: readonly string[]): PastEdit[] {
  const commits = git(['rev-list', '--first-parent', `--max-count=${MAX_COMMITS}`, 'HEAD', '--']).match(/\w+/g) ?? [];
  const stride = commits.length > MAX_SINGLE_STEPS ? STRIDE : 1;
  const stops = commits.filter((_, index) => index % stride === 0 || index === commits.length - 1);
  const steps = stops.slice(1).map((older, index) => `${stops[index]} ${older}\n`);
  const settings = ['--literal-pathspecs', '-c', 'core.quotePath=false'];
  const patches = git([...settings, 'diff-tree', '--stdin', '--relative', '-U0', '--', ...files], steps.join(''));
  return patches.split(/^diff --git /m).flatMap((patch) => {
    const [, file] = /^\+\+\+ b\/([^\t\n]+)/m.exec(patch) ?? [];
    const removed = patch.slice(patch.indexOf('\n@@')).match(/(?<=^-).*/gm) ?? [];
    return file ? [{ file, isCreation: /^new file /m.test(patch), removed }] : [];
  });
}

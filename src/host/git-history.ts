import { getOrMake } from '../base/collections.ts';
import type { PastEdit } from '../model/world.ts';

/** The whole history of a busy repository would cost more than its lint. */
const MAX_COMMITS = 5000;
/** Comparing trees costs most. A longer history is mostly a bot's updates, and is compared in strides. */
const MAX_SINGLE_STEPS = 1000;
const STRIDE = 20;
const WEEK = 7 * 24 * 3600;

type Git = (args: readonly string[], input?: string) => string;

/** Gives what the latest commits did to some files, the newest first. Git is asked once for each list of files. */
export function historyReader(git: Git): (files: readonly string[]) => readonly PastEdit[] {
  const known = new Map<string, PastEdit[]>();
  return (files) => getOrMake(known, files.join('\0'), () => editsOf(git, files));
}

function editsOf(git: Git, files: readonly string[]): PastEdit[] {
  const log = git(['rev-list', '--first-parent', '--timestamp', `--max-count=${MAX_COMMITS}`, 'HEAD', '--']);
  const commits = [...log.matchAll(/(\d+) (\w+)/g)].map(([, time, id]) => ({ time: Number(time), id }));
  const [head] = commits;
  const settled = commits.findIndex(({ time }) => time < (head?.time ?? 0) - WEEK);
  if (!head || settled < 0) return [];
  const older = commits.slice(settled);
  const stride = older.length > MAX_SINGLE_STEPS ? STRIDE : 1;
  const stops = [head, ...older.filter((_, index) => index % stride === 0 || index === older.length - 1)];
  const steps = stops.slice(1).map(({ id }, index) => `${stops[index]?.id} ${id}\n`);
  const settings = ['--literal-pathspecs', '-c', 'core.quotePath=false'];
  const output = git([...settings, 'diff-tree', '--stdin', '--relative', '-U0', '--', ...files], steps.join(''));
  // Git prints the id of each step's newer commit before its patches.
  return output.split(/^(?=[\da-f]{40,}$)/m).flatMap((step) => editsIn(step, step.startsWith(`${head.id}`)));
}

const editsIn = (patches: string, isRecent: boolean): PastEdit[] =>
  patches.split(/^diff --git /m).flatMap((patch) => {
    const [, file] = /^\+\+\+ b\/([^\t\n]+)/m.exec(patch) ?? [];
    const removed = patch.slice(patch.indexOf('\n@@')).match(/(?<=^-).*/gm) ?? [];
    return file ? [{ file, isRecent, isCreation: /^new file /m.test(patch), removed }] : [];
  });

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { BaseFlaws } from '../model/base-flaws.ts';
import { UsageError } from './errors.ts';
import { firstLine, runGit } from './git.ts';
import { unreadSubmodules } from './git-submodules.ts';

/** One side of a change. */
export interface GitSide extends BaseFlaws {
  /** The commit, as `openRevision` takes it. It is a tree if the user named one, and `HEAD` before the first commit. */
  readonly id: string;
  /** What to call it: the revision as it was written, or "the merge base with main" if that is an older commit. */
  readonly name: string;
}

export interface GitRange {
  readonly base: GitSide;
  /** With none, the change ends at the work tree. */
  readonly head?: GitSide | undefined;
}

const UNBORN: GitSide = { id: 'HEAD', name: 'HEAD' };

/**
 * The two sides that `--base` and `--head` name. `A`, `A...` and `A...B` start where the two sides parted, so that
 * what A has gained since is not taken to be undone. `A..` and `A..B` start at A itself, as in `git diff`.
 */
export function rangeOf(root: string, base: string, head?: string): GitRange {
  const { left, right, fromMergeBase } = parseRange(base);
  if (right !== undefined && head !== undefined)
    throw new UsageError(`--base ${base} already says where the change ends, so it cannot go with --head`);
  const start = resolveSide(root, '--base', left);
  const endName = right ?? head;
  const end = endName === undefined ? undefined : resolveSide(root, right ? '--base' : '--head', endName);
  return { base: withSubmodules(root, fromMergeBase ? mergeBase(root, start, end) : start, end), head: end };
}

/** The base of a lint. That always judges the work tree, for which `HEAD` stands at the end of a range. */
export function baseOfWorkTree(root: string, base: string): GitSide {
  const { left, right, fromMergeBase } = parseRange(base);
  const start = resolveSide(root, '--base', left);
  if (right !== undefined && resolveSide(root, '--base', right).id !== resolveSide(root, '--base', 'HEAD').id)
    throw new UsageError(
      `--base ${base}: a lint judges the work tree, and ${right} is not checked out; ` +
        `check it out, or see the change with: synclint diff --base ${base}`,
    );
  return withSubmodules(root, fromMergeBase ? mergeBase(root, start, undefined) : start, undefined);
}

function withSubmodules(root: string, start: GitSide, end: GitSide | undefined): GitSide {
  const unread = unreadSubmodules(root, start.id, end?.id);
  return unread.length ? { ...start, unreadSubmodules: unread } : start;
}

function parseRange(text: string): { left: string; right: string | undefined; fromMergeBase: boolean } {
  const [, left, dots, right] = /^(.*?)(\.\.\.?)(.*)$/s.exec(text) ?? [];
  if (dots === undefined) return { left: text, right: undefined, fromMergeBase: true };
  if (!left && !right) throw new UsageError(`--base ${text}: name a revision, as in --base main`);
  return { left: left || 'HEAD', right: right || undefined, fromMergeBase: dots === '...' };
}

function resolveSide(root: string, flag: string, name: string): GitSide {
  const object = objectId(root, name);
  const id = object && (objectId(root, `${object}^{commit}`) ?? objectId(root, `${object}^{tree}`));
  if (id) return { id, name };
  assertUnborn(root, flag, name);
  return UNBORN;
}

/** `rev-parse` answers `^main` with `^` and an id, which names no object. */
export function objectId(root: string, revision: string): string | undefined {
  if (revision.includes('\0')) return undefined;
  const { ok, stdout } = runGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', revision]);
  return ok ? /^[0-9a-f]+$/.exec(stdout.toString().trim())?.[0] : undefined;
}

/** For a revision that Git does not know: says why, unless it is `HEAD` before the first commit. */
export function assertUnborn(root: string, flag: string, revision: string): void {
  const shallow = runGit(root, ['rev-parse', '--is-shallow-repository']);
  if (!shallow.ok) throw new UsageError(`${flag} needs a Git repository: ${firstLine(shallow.stderr)}`);
  if (revision === 'HEAD') return;
  const wayOut = shallow.stdout.toString().startsWith('true')
    ? 'this clone is shallow, so fetch more history: fetch-depth: 0 in GitHub Actions, GIT_DEPTH: 0 in GitLab CI, or git fetch --unshallow'
    : 'check its name, or run git fetch first';
  throw new UsageError(`${flag} ${revision}: there is no such revision here; ${wayOut}`);
}

/** Where there is none, as in a shallow clone or between unrelated histories, `start` itself. */
function mergeBase(root: string, start: GitSide, end: GitSide | undefined): GitSide {
  if (!end && start.name === 'HEAD') return start;
  // Given more than two commits, Git takes all but the first as one merge, which is what the work tree then holds.
  const ends = end ? [end.id] : ['HEAD', ...commitsBeingMerged(root)];
  const { ok, stdout, stderr } = runGit(root, ['merge-base', start.id, ...ends]);
  // Git complains of a side that is no commit, and says nothing if two commits have no merge base.
  if (!ok && !stderr && !cutOffParents(root, ends).includes(start.id)) return { ...start, lacksMergeBase: true };
  const id = stdout.toString().trim();
  return ok && id !== start.id ? { id, name: `the merge base with ${start.name}` } : start;
}

/** The oldest commits of a shallow clone still name their parents. */
function cutOffParents(root: string, ends: readonly string[]): string[] {
  const oldest = runGit(root, ['rev-list', '--max-parents=0', ...ends, '--']).stdout.toString();
  const commits = runGit(root, ['cat-file', '--batch'], oldest).stdout.toString();
  return commits.match(/(?<=^parent )[0-9a-f]+$/gm) ?? [];
}

/** The file is read, since `rev-parse` gives only the first of several. */
function commitsBeingMerged(root: string): string[] {
  const path = runGit(root, ['rev-parse', '--git-path', 'MERGE_HEAD']).stdout.toString().trim();
  try {
    return readFileSync(resolve(root, path), 'utf8').match(/^[0-9a-f]+$/gm) ?? [];
  } catch {
    return [];
  }
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { baseOfWorkTree, rangeOf } from '../../src/host/git-range.ts';
import { lint } from '../../src/index.ts';
import { commitAll, git, makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { fluxApp } from '../support/samples.ts';

const CLAIM = `apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: default}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
`;

/** `topic`, which is checked out, left `main` at the tag `fork`. Since then `main` has gained a claim. */
function forked() {
  const cwd = makeRepository(fluxApp());
  git(cwd, 'tag', '-am', 'fork', 'fork');
  writeFiles(cwd, { 'app/claim.yaml': CLAIM });
  commitAll(cwd);
  git(cwd, 'checkout', '-qb', 'topic', 'fork');
  writeFiles(cwd, { 'README.md': 'topic' });
  commitAll(cwd);
  return cwd;
}

const commit = (cwd, name) => git(cwd, 'rev-parse', `${name}^{commit}`).trim();
const deletions = async (cwd, base) =>
  (await lint({ cwd, base })).findings.filter(({ rule }) => rule === 'k8s/prunes-data').length;

describe('a lint', () => {
  it('does not take what main has gained for deleted, unless two dots ask for main itself', async () => {
    const cwd = forked();
    for (const base of ['main', 'main...', 'main...HEAD', 'main...topic']) expect(await deletions(cwd, base)).toBe(0);
    for (const base of ['main..', 'main..HEAD']) expect(await deletions(cwd, base)).toBe(1);
  });

  it('counts a merge that is not yet committed', async () => {
    const cwd = forked();
    git(cwd, 'merge', '-q', '--no-commit', 'main');
    git(cwd, 'rm', '-qf', 'app/claim.yaml');
    expect(baseOfWorkTree(cwd, 'main...HEAD')).toEqual({ id: commit(cwd, 'main'), name: 'main' });
    expect(await deletions(cwd, 'main')).toBe(1);
    expect(rangeOf(cwd, 'main', 'HEAD').base.id).toBe(commit(cwd, 'fork'));
  });

  it('refuses a range that ends elsewhere', () => {
    expect(() => baseOfWorkTree(forked(), 'topic...main')).toThrow('main is not checked out');
  });
});

describe('a range', () => {
  it('names its two sides', () => {
    const cwd = forked();
    const side = (name) => ({ id: commit(cwd, name), name });
    const parted = (name) => ({ id: commit(cwd, 'fork'), name: `the merge base with ${name}` });
    expect(rangeOf(cwd, 'main')).toEqual({ base: parted('main') });
    expect(rangeOf(cwd, 'main...')).toEqual({ base: parted('main') });
    expect(rangeOf(cwd, 'fork')).toEqual({ base: side('fork') });
    expect(rangeOf(cwd, 'topic', 'main')).toEqual({ base: parted('topic'), head: side('main') });
    expect(rangeOf(cwd, '...main')).toEqual({ base: parted('HEAD'), head: side('main') });
    expect(rangeOf(cwd, 'main..topic')).toEqual({ base: side('main'), head: side('topic') });
    expect(rangeOf(cwd, 'main..', 'topic')).toEqual({ base: side('main'), head: side('topic') });
  });

  it('starts at the revision itself where there is no merge base', () => {
    const cwd = makeDirectory();
    git(cwd, 'clone', '-q', '--depth=1', '--no-single-branch', `file://${forked()}`, '.');
    expect(rangeOf(cwd, 'origin/main').base).toEqual({
      id: commit(cwd, 'origin/main'),
      name: 'origin/main',
      lacksMergeBase: true,
    });
    const tree = git(cwd, 'rev-parse', 'HEAD^{tree}').trim();
    expect(rangeOf(cwd, tree).base.id).toBe(tree);
  });

  it.each([
    [['nothing'], '--base nothing: there is no such revision'],
    [['main', 'nothing'], '--head nothing: there is no such revision'],
    [['main...nothing'], '--base nothing: there is no such revision'],
    [['^main'], 'no such revision'],
    [['HEAD:README.md'], 'no such revision'],
    [['...'], 'name a revision'],
    [['main...topic', 'main'], 'cannot go with --head'],
    [['--all'], 'no such revision'],
    [['main...--output=written'], 'no such revision'],
    [['main', '--output=written'], 'no such revision'],
  ])('refuses %j', (args, message) => {
    const cwd = forked();
    expect(() => rangeOf(cwd, ...args)).toThrow(message);
    expect(existsSync(join(cwd, 'written'))).toBe(false);
  });
});

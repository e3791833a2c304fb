import { describe, expect, it } from 'vitest';
import { findBase } from '../../src/cli/action/base.ts';
import { baseOfWorkTree } from '../../src/host/git-range.ts';
import { jsonIn } from '../../src/host/network/http.ts';
import { commitAll, git, makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';

const ZEROS = '0'.repeat(40);

/** A branch that left main at `fork`. Main has gone on since, and `merge` is GitHub's trial merge of the two. */
function server() {
  const origin = makeRepository({ first: '' });
  const commit = (name) => {
    writeFiles(origin, { [name]: '' });
    commitAll(origin);
    return git(origin, 'rev-parse', 'HEAD').trim();
  };
  const fork = commit('fork');
  git(origin, 'switch', '-qc', 'rewritten');
  const rewritten = commit('rewritten');
  git(origin, 'switch', '-qc', 'feature', fork);
  const [, head] = ['one', 'two'].map(commit);
  git(origin, 'switch', '-q', 'main');
  const [older, main] = ['three', 'four'].map(commit);
  git(origin, 'switch', '-qc', 'merge');
  git(origin, 'merge', '-q', '--no-edit', 'feature');
  git(origin, 'switch', '-q', 'main');
  return { origin, fork, rewritten, head, older, main };
}

describe.each([
  ['shallow', ['--depth=1']],
  ['full', ['--single-branch']],
])('in a %s clone', (kind, options) => {
  function baseFor(branch, event, payloadOf, given = '') {
    const commits = server();
    const cwd = makeDirectory();
    git(cwd, 'clone', '-q', ...options, '--branch', branch, `file://${commits.origin}`, '.');
    const depth = () => Number(git(cwd, 'rev-list', '--count', 'HEAD'));
    const before = depth();
    const { revision, warning } = findBase(cwd, given, event, jsonIn(JSON.stringify(payloadOf(commits))));
    expect(depth()).toBeGreaterThanOrEqual(before);
    if (kind === 'full') expect(git(cwd, 'rev-parse', '--is-shallow-repository')).toBe('false\n');
    const id = revision && baseOfWorkTree(cwd, revision).id;
    return { at: id && Object.keys(commits).find((name) => commits[name] === id), warning };
  }
  const request = ({ head, older }) => ({ pull_request: { head: { sha: head }, base: { sha: older } } });
  const created = (ref) => () => ({ before: ZEROS, ref, repository: { default_branch: 'main' } });

  it.each([
    ['the merge commit of a pull request', 'merge', 'pull_request', request, 'main'],
    ['the head of a pull request', 'feature', 'pull_request', request, 'fork'],
    ['a merge group', 'merge', 'merge_group', ({ main }) => ({ merge_group: { base_sha: main } }), 'main'],
    ['a push', 'main', 'push', ({ fork }) => ({ before: fork }), 'fork'],
    ['a forced push', 'feature', 'push', ({ rewritten }) => ({ before: rewritten }), 'rewritten'],
    ['a new branch', 'feature', 'push', created('refs/heads/feature'), 'fork'],
    ['the first push', 'main', 'push', created('refs/heads/main'), undefined],
    ['a tag', 'main', 'push', created('refs/tags/v1'), undefined],
    ['a schedule', 'main', 'schedule', () => ({}), undefined],
  ])('finds the base of %s', (_, branch, event, payloadOf, at) => {
    expect(baseFor(branch, event, payloadOf)).toEqual({ at });
  });

  it.each([
    ['main', 'fork'],
    ['origin/main', 'fork'],
    ['main...HEAD', 'fork'],
    ['main..HEAD', 'main'],
    ['none', undefined],
  ])('takes base: %s', (given, at) => {
    expect(baseFor('feature', 'pull_request', request, given)).toEqual({ at });
  });

  it('warns if the base is gone', () => {
    expect(baseFor('main', 'push', () => ({ before: '1'.repeat(40) }))).toEqual({
      warning: expect.stringContaining('could not be fetched'),
    });
  });
});

it('takes origin/main for main where only that is there, and fetches nothing', () => {
  const cwd = makeDirectory();
  git(cwd, 'clone', '-q', '--branch', 'feature', server().origin, '.');
  git(cwd, 'remote', 'set-url', 'origin', makeDirectory());
  expect(findBase(cwd, 'main', 'push', jsonIn('{}'))).toEqual({ revision: 'origin/main' });
});

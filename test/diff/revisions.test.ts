import { describe, expect, it } from 'vitest';
import { diff, lint } from '../../src/index.ts';
import { commitAll, git, makeDirectory, makeRepository, ORIGIN, writeFiles } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { briefly, cluster, configMap, deployment, diffOf, object, repositoryOf, yaml } from './support.ts';

const WEB = { 'apps/web.yaml': yaml(deployment()) };
const BUMPED = { 'apps/web.yaml': yaml(deployment({ image: 'acme/web:2.0' })) };

const application = (targetRevision) => ({
  'app.yaml': yaml(
    object('argoproj.io/v1alpha1', 'Application', 'web', {
      spec: {
        project: 'default',
        destination: { name: 'in-cluster', namespace: 'shop' },
        syncPolicy: { automated: { prune: true } },
        source: { repoURL: ORIGIN, path: 'apps', targetRevision },
      },
    }),
  ),
});

const pinned = (tag) => ({
  ...cluster('prod', { sourceRef: { kind: 'GitRepository', name: 'pinned' } }),
  'clusters/prod/pinned.yaml': yaml(
    object('source.toolkit.fluxcd.io/v1', 'GitRepository', 'pinned', {
      metadata: { namespace: 'flux-system' },
      spec: { interval: '1m', url: ORIGIN, ref: { tag } },
    }),
  ),
});

describe('a source that is this repository', () => {
  it.each([
    ['v1 to v2', application('v1'), application('v2')],
    ['HEAD to v2', application('main'), application('v2')],
    ['v1 to HEAD', application('v1'), application('HEAD')],
    ['v1 to v2', pinned('v1'), pinned('v2')],
  ])('is not seen to go from %s', async (move, before, after) => {
    const options = { cwd: repositoryOf(WEB, before, after), base: 'HEAD~1' };
    for (const { unseenChanges } of [await diff(options), await lint(options)])
      expect(unseenChanges.map(({ reason }) => reason)).toEqual([expect.stringContaining(move)]);
  });

  it('is seen under another name for its branch', async () => {
    expect((await diffOf(WEB, application('HEAD'), application('main'))).unseenChanges).toEqual([]);
  });

  it.each([
    ['v1', ['held']],
    ['HEAD', []],
  ])('at %s gives an Application whose files are edited %j', async (revision, kinds) => {
    const { units } = await diffOf(application(revision), WEB, BUMPED);
    expect(units.flatMap(({ consequences }) => consequences.map(({ kind }) => kind))).toEqual(kinds);
  });
});

describe('in a shallow clone', () => {
  function shallowClone() {
    const origin = makeRepository({ ...cluster('prod'), ...WEB });
    git(origin, 'branch', 'parent');
    git(origin, 'checkout', '-qb', 'other');
    writeFiles(origin, { 'apps/more.yaml': yaml(configMap('more', {})) });
    commitAll(origin);
    git(origin, 'checkout', '-qb', 'topic', 'parent');
    writeFiles(origin, BUMPED);
    commitAll(origin);
    const cwd = makeDirectory();
    git(cwd, 'clone', '-q', '--depth=1', '--no-single-branch', `file://${origin}`, '.');
    return cwd;
  }

  it.each([
    ['origin/other', true],
    ['origin/other..HEAD', false],
    ['origin/parent', false],
    ['HEAD', false],
  ])('--base %s lacks a merge base: %s', async (base, isSaid) => {
    const cwd = shallowClone();
    const [shown, linted] = [await synclint(cwd, ['diff', '--base', base]), await synclint(cwd, ['--base', base])];
    for (const text of [shown.stdout, linted.stderr]) expect(/No merge base.*fetch-depth: 0/s.test(text)).toBe(isSaid);
  });
});

describe('a submodule', () => {
  function withSubmodule() {
    const cwd = makeRepository(cluster('prod'));
    const inner = makeRepository({ 'web.yaml': yaml(deployment()) });
    git(cwd, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', inner, 'apps');
    commitAll(cwd);
    writeFiles(cwd, BUMPED);
    return cwd;
  }

  it('shows its edits, whether they are committed or not', async () => {
    const cwd = withSubmodule();
    const changes = async (options) => briefly(await diff({ cwd, ...options }));
    expect(await changes({ base: 'HEAD' })).toEqual(['changed Deployment web']);
    commitAll(`${cwd}/apps`);
    expect(await changes({ base: 'HEAD' })).toEqual(['changed Deployment web']);
    commitAll(cwd);
    expect(await changes({ base: 'HEAD' })).toEqual([]);
    expect(await changes({ base: 'HEAD~1', head: 'HEAD' })).toEqual(['changed Deployment web']);
  });

  it('is named if the clone lacks its commit', async () => {
    const cwd = withSubmodule();
    commitAll(`${cwd}/apps`);
    commitAll(cwd);
    git(cwd, 'submodule', '-q', 'deinit', '--force', 'apps');
    const { stdout, status } = await synclint(cwd, ['diff', '--base', 'HEAD~1', '--exit-code']);
    expect(stdout).toContain('The change to submodule apps was not seen');
    expect(status).toBe(1);
  });
});

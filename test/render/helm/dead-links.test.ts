import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lint } from '../../../src/index.ts';
import { application, source, yaml } from '../../deployers/argo/manifests.ts';
import { cluster } from '../../deployers/flux/manifests.ts';
import { commitAll, git, makeRepository } from '../../support/repository.ts';
import { describeWith, PROGRAM_TIMEOUT, toolPath } from '../../support/tools.ts';
import { configMap, metadata } from './support.ts';

const CHART = { 'shop/Chart.yaml': metadata('shop'), 'shop/templates/a.yaml': configMap('a: b'), 'shop/docs/a.md': '' };
const ARGO = { 'app.yaml': yaml(application({ source: source({ path: 'shop' }) })) };
const FLUX = cluster({
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
  kind: 'HelmRelease',
  metadata: { name: 'shop', namespace: 'flux-system' },
  spec: {
    interval: '1h',
    chart: { spec: { chart: './shop', sourceRef: { kind: 'GitRepository', name: 'flux-system' } } },
  },
});
const CAUSE = 'shop/docs/link is a symbolic link to common/gone, which is not there';

function withLink(files) {
  const cwd = makeRepository({ ...CHART, ...files });
  symlinkSync('../../common/gone', join(cwd, 'shop/docs/link'));
  commitAll(cwd);
  return cwd;
}

async function outcomeIn(cwd) {
  const { findings, gaps } = await lint({ cwd });
  const errors = findings.filter(({ level }) => level === 'error');
  return { errors: errors.map(({ message }) => message), gaps: gaps.map(({ reason }) => reason) };
}

const PASSES = { errors: [], gaps: [] };
const FAILS = { errors: [expect.stringContaining(CAUSE)], gaps: [] };
const IS_GAP = { errors: [], gaps: [CAUSE] };

describeWith(['helm', 'helm3'], 'a dead link in a chart', () => {
  test.each([
    ['', true],
    ['link', true],
    ['docs/*', true],
    ['docs/', false],
  ])('with %j in .helmignore, fails both Helm and an Application: %s', async (rule, fails) => {
    const cwd = withLink({ ...ARGO, 'shop/.helmignore': rule });
    for (const helm of ['helm', 'helm3']) {
      const { stderr } = spawnSync(toolPath(helm), ['template', 'shop'], { cwd, timeout: PROGRAM_TIMEOUT });
      expect(stderr.includes('error evaluating symlink')).toBe(fails);
    }
    expect(await outcomeIn(cwd)).toEqual(fails ? FAILS : PASSES);
  });
});

test('it is a gap for a command, since an earlier step may make the target', async () => {
  expect(await outcomeIn(withLink({ 'deploy.sh': 'helm upgrade --install shop ./shop\n' }))).toEqual(IS_GAP);
});

test('it is a gap if it leads into a submodule that is not checked out', async () => {
  const cwd = withLink(ARGO);
  mkdirSync(join(cwd, 'common'));
  git(cwd, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},common`);
  expect(await outcomeIn(cwd)).toEqual(IS_GAP);
});

test('it is a gap if Git tracks a directory that the work tree lacks', async () => {
  const cwd = withLink({ ...ARGO, 'common/gone/a.md': '' });
  rmSync(join(cwd, 'common'), { recursive: true });
  expect(await outcomeIn(cwd)).toEqual(IS_GAP);
});

test('Flux leaves it out', async () => expect(await outcomeIn(withLink(FLUX))).toEqual(PASSES));

test('one that Git does not track is never deployed', async () => {
  const cwd = makeRepository({ ...CHART, ...ARGO });
  symlinkSync('gone', join(cwd, 'shop/link'));
  expect(await outcomeIn(cwd)).toEqual(PASSES);
});

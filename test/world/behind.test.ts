import { describe, expect, it } from 'vitest';
import { readFixture } from '../support/fixture.ts';
import { briefly, lintFiles } from '../support/run.ts';
import { application, chart, job, kustomization } from '../support/samples.ts';

const reasons = ({ gaps }) => gaps.map(({ reason }) => reason);

/** `last` depends on `shop`, which `apps` declares. */
const fleet = (resources, path = './apps') => ({
  'prod/flux-system/gotk-sync.yaml': kustomization({ name: 'flux-system', path: './prod' }),
  'prod/apps.yaml': kustomization({ name: 'apps', path }),
  'prod/last.yaml': kustomization({ name: 'last', path: './last', spec: '  dependsOn: [{name: shop}]\n' }),
  'last/kustomization.yaml': 'resources: []\n',
  'apps/kustomization.yaml': `resources:\n${resources}`,
  'apps/shop.yaml': kustomization({ name: 'shop', path: './shop', spec: '  wait: true\n' }),
  'shop/job.yaml': job(),
});

describe('a unit that fails', () => {
  it('hides a finding that is there once it builds', async () => {
    expect(briefly(await lintFiles(fleet('  - shop.yaml\n')))).toEqual(['warning flux/job-ttl shop/job.yaml:7']);
  });

  it.each([
    ['another entry is gone', '  - gone.yaml\n  - shop.yaml\n', 'input/build-failed'],
    ['the entry is misspelt', '  - shopp.yaml\n', 'input/build-failed'],
    ['its kustomization does not parse', '  - shop.yaml: x: y\n', 'input/unreadable'],
  ])('is one finding and one gap when %s', async (_, resources, rule) => {
    const result = await lintFiles(fleet(resources));
    expect(briefly(result)).toEqual([`error ${rule} apps/kustomization.yaml:2`]);
    expect(reasons(result)).toEqual(['what Kustomization flux-system/apps leads to is not checked while it fails']);
  });

  it('is one finding when its path is misspelt', async () => {
    expect(briefly(await lintFiles(fleet('  - shop.yaml\n', './apsp')))).toEqual([
      'error input/build-failed prod/apps.yaml:8',
    ]);
  });

  it('hides nothing under a PATH that leaves its failure out', async () => {
    expect(briefly(await lintFiles(fleet('  - gone.yaml\n  - shop.yaml\n'), { paths: ['shop'] }))).toEqual([
      'warning flux/job-ttl shop/job.yaml:7',
    ]);
  });

  it('does not hide its Applications, which need nothing from it', async () => {
    const files = {
      'root.yaml': application({ name: 'root', path: 'apps' }),
      'apps/kustomization.yaml': 'resources:\n  - gone.yaml\n  - app.yaml\n',
      'apps/app.yaml': application(),
      'app/job.yaml': job(),
    };
    expect(briefly(await lintFiles(files))).toEqual([
      'warning argo/job-ttl app/job.yaml:7',
      'error input/build-failed apps/kustomization.yaml:2',
    ]);
  });

  it('does not hide a root that it would not lead to', async () => {
    const files = { ...fleet('  - gone.yaml\n'), 'argocd/app.yaml': application(), 'app/job.yaml': job() };
    expect(briefly(await lintFiles(files))).toContain('warning argo/job-ttl app/job.yaml:7');
  });
});

describe('a root that does not parse', () => {
  it('does not turn its chart into open input', async () => {
    const files = { 'app.yaml': `${application()}oops: a: b\n`, ...chart('app', { 'templates/job.yaml': job() }) };
    const result = await lintFiles(files);
    expect(briefly(result)).toEqual(['error input/unreadable app.yaml:14']);
    expect(reasons(result)).toEqual(['what app.yaml leads to is not checked while it fails']);
  });

  it('is reported although it has parameters between braces', async () => {
    const set = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: fleet}
spec:
  template:
    metadata: {name: '{{name}}'}
    oops: a: b
`;
    expect(briefly(await lintFiles({ 'set.yaml': set }))).toEqual(['error input/unreadable set.yaml:7']);
  });
});

it.each([
  ['argo/crd-order/another-root', 'crds.yaml'],
  ['argo/crd-order/same-application', 'apps/crd.yaml'],
  ['argo/hook-deadlock/another-unit', 'base/account.yaml'],
  ['argo/hpa-replicas/other-installation', 'staging/argocd-cm.yaml'],
  ['argo/project-denied/global-projects', 'apps/argocd-cm.yaml'],
  ['argo/stateful-hook/silent', 'shop/job.yaml'],
  ['flux/apply-order/other-root-ok', 'definitions/issuers.yaml'],
  ['helm/crd-order/earlier-release', 'crds/crds/crd.yaml'],
  ['k8s/reference-missing/supplied-elsewhere-ok', 'argocd/shared.yaml'],
])('%s draws no other new error or warning while %s is broken', async (fixture, file) => {
  const files = Object.fromEntries(readFixture(fixture).files);
  const before = briefly(await lintFiles(files));
  const after = briefly(await lintFiles({ ...files, [file]: `${files[file]}oops: [a\n` }));
  expect(after.filter((finding) => !before.includes(finding) && !finding.startsWith('note'))).toEqual([
    expect.stringContaining(`error input/unreadable ${file}:`),
  ]);
});

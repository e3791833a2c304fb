import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { lint } from '../../src/index.ts';
import { formats } from '../../src/report/formats.ts';
import { makeRepository } from '../support/repository.ts';
import { briefly, lintFiles } from '../support/run.ts';
import { chart, job, kustomization } from '../support/samples.ts';

const RULE = 'flux/substitute-not-run';
const use = (name, above = '', metadata = '') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n${above}  name: ${name}-\${ENV}\n  namespace: default\n${metadata}`;
const forgotten = (files = {}) => ({
  'clusters/prod/app.yaml': kustomization(),
  ...Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`app/${name}.yaml`, use(name)])),
  ...files,
});
const filesOf = ({ members }) => members.map(({ location }) => location.file);

const oldSource = (name) => `apiVersion: source.toolkit.fluxcd.io/v1beta1
kind: HelmRepository
metadata: {name: ${name}, namespace: default}
spec: {interval: 1h, url: https://charts.example.com}
`;
const oldSources = (amount) => ({
  'clusters/prod/app.yaml': kustomization(),
  'app/current.yaml': oldSource('current').replace('v1beta1', 'v1'),
  ...Object.fromEntries(Array.from({ length: amount }, (_, n) => [`app/s${n + 10}.yaml`, oldSource(`s${n}`)])),
});

describe('a forgotten postBuild', () => {
  it('is one finding at the Kustomization, with the uses as related places', async () => {
    const result = await lintFiles(forgotten());
    expect(briefly(result)).toEqual([`error ${RULE} clusters/prod/app.yaml:4`]);
    expect(result.findings[0]).toMatchObject({
      count: 4,
      object: 'Kustomization flux-system/app',
      sourceLine: '  name: app',
      related: ['a', 'b', 'c', 'd'].map((name) => ({ file: `app/${name}.yaml`, line: 4 })),
    });
  });

  it('is one for each Kustomization', async () => {
    const web = { 'web/e.yaml': use('e'), 'web/f.yaml': use('f') };
    const files = forgotten({ ...web, 'clusters/prod/web.yaml': kustomization({ name: 'web', path: './web' }) });
    expect((await lintFiles(files)).findings.map(({ count }) => count)).toEqual([4, 2]);
  });

  it('names each Kustomization that applies the same uses', async () => {
    const { findings } = await lintFiles(forgotten({ 'clusters/test/app.yaml': kustomization() }));
    expect(findings).toMatchObject([{ count: 4, location: { file: 'clusters/prod/app.yaml' } }]);
    expect(findings[0].related[0]).toMatchObject({ file: 'clusters/test/app.yaml', label: 'it needs the same edit' });
  });

  it.each(Object.keys(formats))('shows its count and its places in %s', async (name) => {
    const text = (await formats[name]())(await lintFiles(forgotten()), { failOn: 'warning', pages: () => [] });
    expect(text).toContain('(4 places)');
    expect(text).toContain('app/d.yaml');
  });
});

describe('an assumed version', () => {
  it('is one finding, which lists some of its places', async () => {
    const result = await lintFiles(oldSources(20));
    expect(result.findings).toMatchObject([{ count: 20, advice: expect.stringContaining('--flux-version') }]);
    const text = (await formats.text())(result, { failOn: 'warning' });
    expect(text).toContain('and 8 more places; list with --verbose');
    expect(text).toContain('Fixable: 20 with --fix-unsafe');
  });

  it('is no longer the cause once it is given', async () => {
    const { findings } = await lintFiles(oldSources(3), { versions: { flux: '2.9' } });
    expect(findings.map(({ level, count }) => `${level} ${count}`)).toEqual(Array(3).fill('error 1'));
  });

  it('has every member mended by a fix', async () => {
    const cwd = makeRepository(oldSources(20));
    expect((await lint({ cwd })).findings[0].fix.replacements).toHaveLength(20);
    expect(await lint({ cwd, fix: 'unsafe' })).toMatchObject({ findings: [], summary: { fixed: 20 } });
  });
});

it('folds the items that a template repeats', async () => {
  const env = `          env:
            {{- range until . }}
            - {name: OWN_{{ . }}, value: a}
            {{- end }}
            - {name: MODE, value: a}
            - {name: MODE, value: b}
`;
  const template = `{{- range list 1 2 3 }}\n---\n${job({ name: 'job{{ . }}', spec: '' })}${env}{{- end }}\n`;
  const { findings } = await lintFiles(chart('shop', { 'templates/jobs.yaml': template }));
  expect(findings.filter(({ rule }) => rule === 'k8s/schema')).toMatchObject([
    { count: 3, message: expect.stringMatching(/MODE twice \(3 times\)$/) },
  ]);
});

describe('the members of a finding', () => {
  it('are hidden by a baseline that was written before there was folding', async () => {
    const baseline = readFileSync(new URL('./fold-baseline.json', import.meta.url), 'utf8');
    const result = await lintFiles(forgotten({ 'baseline.json': baseline }), { baseline: 'baseline.json' });
    expect(result).toMatchObject({ findings: [], stale: [], summary: { baselined: 4 } });
  });

  it('are each recorded in a baseline, so that a new one is shown', async () => {
    const cwd = makeRepository(forgotten({ 'app/e.yaml': '' }));
    await lint({ cwd, baseline: 'baseline.json', updateBaseline: true });
    writeFileSync(join(cwd, 'app/e.yaml'), use('e'));
    expect(briefly(await lint({ cwd, baseline: 'baseline.json' }))).toEqual([`error ${RULE} app/e.yaml:4`]);
  });

  it.each([
    ['a comment', { 'app/a.yaml': use('a', `  # synclint-ignore ${RULE}\n`) }],
    ['an annotation', { 'app/a.yaml': use('a', '', `  annotations: {synclint/ignore: ${RULE}}\n`) }],
    ['the configuration', { '.synclint.yaml': `ignore: [{rule: ${RULE}, path: app/a.yaml}]\n` }],
  ])('are each ignored by %s', async (_, files) => {
    const { findings, summary } = await lintFiles(forgotten(files));
    expect(findings.map(filesOf)).toEqual([['app/b.yaml', 'app/c.yaml', 'app/d.yaml']]);
    expect(summary.ignored).toBe(1);
  });

  it('are all ignored by a comment at their cause', async () => {
    const ignoring = kustomization().replace('  name: app', `  # synclint-ignore ${RULE}\n$&`);
    const result = await lintFiles(forgotten({ 'clusters/prod/app.yaml': ignoring }));
    expect(result).toMatchObject({ findings: [], summary: { ignored: 4 } });
  });

  it('are each shown for a PATH that names them, and all for that of the cause', async () => {
    const cwd = makeRepository(forgotten());
    expect(briefly(await lint({ cwd, paths: ['app/c.yaml'] }))).toEqual([`error ${RULE} app/c.yaml:4`]);
    expect((await lint({ cwd, paths: ['clusters'] })).findings).toMatchObject([{ count: 4 }]);
  });

  it('are each new or old', async () => {
    const files = forgotten({ '@new/app/e.yaml': use('e'), '@new/app/f.yaml': use('f') });
    const { findings, summary } = await lintFiles(files, { base: 'HEAD~1', newOnly: true });
    expect(findings.map(filesOf)).toEqual([['app/e.yaml', 'app/f.yaml']]);
    expect(summary.old).toBe(4);
  });
});

it('folds, for any rule, the same words about the objects of one line', async () => {
  const template = `{{- range list 1 2 3 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: role{{ . }}}
rules:
  {{- range until . }}
  - {apiGroups: [""], verbs: [get], resources: [services]}
  {{- end }}
  - {apiGroups: [""], verbs: [get], resources: [pod]}
{{- end }}
`;
  const { findings } = await lintFiles(chart('shop', { 'templates/roles.yaml': template }));
  expect(findings).toMatchObject([{ rule: 'k8s/rbac-resource', count: 3 }]);
});

it('shows a health expression that was pasted without wait as one finding', async () => {
  const spec = '  healthCheckExprs:\n    - {apiVersion: acme.io/v1, kind: Cache, current: status.ready}\n';
  const { findings } = await lintFiles({
    'clusters/prod/all.yaml': ['a', 'b', 'c'].map((name) => kustomization({ name, spec })).join('---\n'),
    'app/kustomization.yaml': 'resources: []\n',
  });
  expect(findings).toMatchObject([{ rule: 'flux/health-expr-unused', count: 3 }]);
});

it('shows a key that several pods lack as one finding', async () => {
  const env = '          env: [{name: USER, valueFrom: {secretKeyRef: {name: login, key: username}}}]\n';
  const { findings } = await lintFiles({
    'clusters/prod/app.yaml': kustomization(),
    'app/login.yaml':
      'apiVersion: v1\nkind: Secret\nmetadata: {name: login, namespace: default}\nstringData: {token: abc}\n',
    ...Object.fromEntries(['a', 'b'].map((name) => [`app/${name}.yaml`, job({ name, spec: '' }) + env])),
  });
  expect(findings.filter(({ rule }) => rule === 'k8s/key-missing')).toMatchObject([{ count: 2 }]);
});

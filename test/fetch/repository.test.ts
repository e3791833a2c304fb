import { readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { diskCache } from '../../src/host/cache.ts';
import { git, makeDirectory, ORIGIN } from '../support/repository.ts';
import { briefly } from '../support/run.ts';
import { startRepository } from './servers.ts';
import {
  application,
  asNewUser,
  fluxSource,
  fromRepository,
  helmRelease,
  INSTALLED,
  installing,
  open,
  reasons,
  script,
  shop,
  umbrella,
} from './support.ts';

const everyDeployer = (url) => ({
  'flux.yaml':
    fluxSource('HelmRepository', 'acme', `url: '${url}'`) +
    fluxSource('HelmChart', 'shop', 'chart: shop, version: 1.0.0, sourceRef: {kind: HelmRepository, name: acme}') +
    helmRelease('flux', fromRepository()) +
    helmRelease('ref', 'chartRef: {kind: HelmChart, name: shop}'),
  'argo.yaml': application('argo', `repoURL: '${url}/', chart: shop, targetRevision: 1.0.0`),
  ...script(
    `helm repo add acme ${url}`,
    'helm upgrade --install alias acme/shop --version 1.0.0',
    `helm upgrade --install repo shop --repo ${url} --version 1.0.0`,
  ),
  'helmfile.yaml': `repositories: [{name: acme, url: '${url}'}]\nreleases: [{name: helmfile, chart: acme/shop, version: 1.0.0}]\n`,
  'overlay.yaml': application('overlay', `repoURL: '${ORIGIN}', path: app`),
  'app/kustomization.yaml': `helmCharts: [{name: shop, repo: '${url}', version: 1.0.0, releaseName: kustomize}]\n`,
});
const ALL = ['alias', 'argo', 'flux', 'helmfile', 'kustomize', 'ref', 'repo'].map((name) => `${name}-shop-1.0.0-small`);

const JOB = `apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    helm.sh/hook: pre-install
    helm.sh/hook-weight: 5
spec:
  backoffLimit: 1
  ttlSecondsAfterFinished: {{ .Values.ttl }}
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: shop}]
`;

asNewUser([], () => {
  it('opens no connection without --fetch', async () => {
    const server = await startRepository([shop('1.0.0')]);
    const dependent = umbrella([`name: shop, version: 1.0.0, repository: '${server.url}'`]);
    const { gaps } = await open({ ...dependent, ...everyDeployer(server.url) }).lint();
    expect(gaps.filter(({ remedy }) => remedy.includes('--fetch')).length).toBeGreaterThanOrEqual(ALL.length);
    expect(server.connections).toBe(0);
  });

  it('downloads a chart once for all deployers, and then needs no server', async () => {
    const server = await startRepository([shop('1.0.0'), shop('1.1.0')]);
    const { rendered, lint } = open(everyDeployer(server.url));
    expect(await rendered('--fetch')).toEqual(ALL);
    expect(server.downloads()).toEqual(['/shop-1.0.0.tgz']);
    await server.stop();
    expect(await rendered()).toEqual(ALL);
    expect(reasons(await lint('--fetch'))).toEqual([]);
  });

  it('finds the values that a downloaded chart never reads, and those that a new version drops', async () => {
    const renamed = { 'values.yaml': 'tier: small\n', 'templates/config.yaml': '# {{ .Values.tier }}\n' };
    const { url } = await startRepository([shop('1.0.0'), shop('2.0.0', renamed)]);
    const release = (version) =>
      fluxSource('HelmRepository', 'acme', `url: '${url}'`) +
      helmRelease('shop', `${fromRepository().replace('1.0.0', version)}\n  values: {size: large, Size: huge}`);
    const { directory, lint } = open({ 'shop.yaml': release('1.0.0').replace('size: large, ', '') });
    const messages = async (...args) =>
      (await lint('--fetch', ...args)).findings.filter(({ level }) => level !== 'note').map(({ message }) => message);
    expect(await messages()).toEqual(['chart shop never reads the value Size, but it does read size']);
    writeFileSync(join(directory, 'shop.yaml'), release('2.0.0'));
    expect(await messages('--base', 'HEAD')).toEqual(['after this change, chart shop no longer reads the value size']);
  });

  it('downloads the URL of a packaged chart', async () => {
    const server = await startRepository([shop('1.0.0')]);
    const { rendered } = open(script(`helm upgrade --install a ${server.url}/shop-1.0.0.tgz`));
    expect(await rendered('--fetch')).toEqual(['a-shop-1.0.0-small']);
  });

  it('resolves a range again only under --fetch', async () => {
    const charts = [shop('1.0.0')];
    const { rendered } = installing((await startRepository(charts)).url, '>=1.0.0 <2.0.0');
    expect(await rendered('--fetch')).toEqual(['a-shop-1.0.0-small']);
    charts.push(shop('1.1.0'), shop('2.0.0'));
    expect(await rendered('--no-cache')).toEqual(['a-shop-1.0.0-small']);
    expect(await rendered('--fetch')).toEqual(['a-shop-1.1.0-small']);
    expect(await rendered()).toEqual(['a-shop-1.1.0-small']);
  });

  it('takes a damaged download for none', async () => {
    const server = await startRepository([shop('1.0.0')]);
    const { rendered, lint } = installing(server.url);
    await rendered('--fetch');
    const store = join(process.env.SYNCLINT_CACHE_DIR, 'charts');
    for (const entry of readdirSync(store)) truncateSync(join(store, entry), 100);
    expect(await lint()).toMatchObject({ findings: [], gaps: [{ remedy: expect.stringContaining('--fetch') }] });
    expect(await rendered('--fetch')).toEqual(['a-shop-1.0.0-small']);
    expect(server.downloads()).toHaveLength(2);
  });

  it('gives the cause of a failed download as a gap, without the login', async () => {
    const server = await startRepository([{ ...shop('1.0.0'), bytes: '<html>Please log in</html>' }]);
    const causeFor = async (version) => {
      const report = await installing(server.url.replace('//', '//me:hunter2@'), version).lint('--fetch');
      expect(report.findings).toEqual([]);
      expect(reasons(report).join()).not.toContain('hunter2');
      return reasons(report).join();
    };
    expect(await causeFor('1.0.0')).toContain('is not a gzipped tar archive');
    await server.stop();
    expect(await causeFor('1.0.0')).toContain('connection refused');
  });

  it('asks for the index once, however many charts come from it', async () => {
    const charts = ['1.0.0', '1.1.0', '2.0.0'].map((version) => shop(version));
    const server = await startRepository(charts);
    const installs = charts.map(({ version }) => `helm install a shop --repo ${server.url} --version ${version}`);
    expect(await open(script(...installs)).rendered('--fetch')).toHaveLength(3);
    expect(server.paths()).toEqual(['/index.yaml', ...charts.map(({ file }) => `/${file}`)]);
  });

  it("follows a relative address, which keeps the repository's query", async () => {
    const server = await startRepository([{ ...shop('1.0.0'), url: '../files/shop-1.0.0.tgz' }]);
    expect(await installing(`'${server.url}/a/b?token=t'`).rendered('--fetch')).toEqual(INSTALLED);
    expect(server.paths()).toEqual(['/a/b/index.yaml?token=t', '/a/files/shop-1.0.0.tgz?token=t']);
  });

  it.each([
    ['1.0.0', 'v1.0.0'],
    ['1.1', '1.1.5'],
    ['*', '1.1.5'],
    ['>=1.0.0-0', '2.0.0-rc.1'],
    ['1.1.0+a', '1.1.0+a'],
  ])('takes %s to mean %s', async (range, version) => {
    const { url } = await startRepository(
      ['v1.0.0', '1.1.0+b', '1.1.0+a', '2.0.0-rc.1', '1.1.5'].map((each) => shop(each)),
    );
    expect(await installing(url, range).rendered('--fetch')).toEqual([`a-shop-${version}-small`]);
  });

  it('is a gap when a range cannot be refreshed', async () => {
    const server = await startRepository([shop('1.0.0')]);
    const { rendered, lint } = installing(server.url, '1.x');
    expect(await rendered('--fetch')).toEqual(INSTALLED);
    await server.stop();
    expect(reasons(await lint('--fetch'))).toEqual([expect.stringContaining('connection refused')]);
  });

  it('serves the run when the cache cannot be written', async () => {
    vi.stubEnv('SYNCLINT_CACHE_DIR', join(makeDirectory({ file: '' }), 'file'));
    expect(await installing((await startRepository([shop('1.0.0')])).url).rendered('--fetch')).toEqual(INSTALLED);
  });

  it('serves what a release that ran `helm pull` has cached', async () => {
    const cache = diskCache(join(process.env.SYNCLINT_CACHE_DIR, 'charts'));
    const keep = (version, key) => cache.set(key, shop(version).bytes);
    keep('1.0.0', '["--repo=https://example.test","--version=1.x","--","shop"]');
    keep('2.0.0+b1', '["--version=2.0.0+b1","--","oci://example.test/shop"]');
    keep('3.0.0', '["--plain-http","--version=3.0.0","--","oci://example.test/shop"]');
    keep('4.0.0', '["--","https://example.test/shop-4.0.0.tgz"]');
    keep('5.0.0', `["--","oci://localhost:5000/shop@sha256:${'a'.repeat(64)}"]`);
    const { rendered } = open({
      'flux.yaml':
        fluxSource('OCIRepository', 'shop', `url: 'oci://example.test/shop', ref: {tag: 2.0.0_b1}`) +
        helmRelease('a', 'chartRef: {kind: OCIRepository, name: shop}'),
      ...script(
        'helm install a shop --repo https://example.test/ --version 1.x',
        'helm install a oci://example.test/shop --version 3.0.0 --plain-http',
        'helm install a https://example.test/shop-4.0.0.tgz',
        `helm install a oci://localhost:5000/shop@sha256:${'a'.repeat(64)} --plain-http`,
      ),
    });
    expect(await rendered()).toEqual(
      ['1.0.0', '2.0.0+b1', '3.0.0', '4.0.0', '5.0.0'].map((each) => `a-shop-${each}-small`),
    );
  });

  it('follows a lock at a prerelease that the range allows', async () => {
    const { url } = await startRepository([shop('1.2.0-rc.1'), shop('1.4.0-dev.1')]);
    const lock = { 'all/Chart.lock': `dependencies: [{name: shop, version: 1.2.0-rc.1, repository: '${url}'}]\n` };
    const { rendered } = open(umbrella([`name: shop, version: '>=1.0.0-0', repository: '${url}'`], lock));
    expect(await rendered('--fetch')).toEqual(['all-shop-1.2.0-rc.1-small']);
  });

  it('reads the value files that lie inside a chart', async () => {
    const { url } = await startRepository([shop('1.0.0', { 'sizes/large.yaml': 'size: large\n' })]);
    const argo = (name, file) =>
      application(name, `repoURL: '${url}', chart: shop, targetRevision: 1.0.0, helm: {valueFiles: [${file}]}`);
    const { rendered, lint } = open({
      'flux.yaml':
        fluxSource('HelmRepository', 'acme', `url: '${url}'`) +
        helmRelease('flux', fromRepository('valuesFiles: [values.yaml, sizes/large.yaml]')) +
        helmRelease('lost', fromRepository('valuesFiles: [huge.yaml]')),
      'argo.yaml': argo('argo', './sizes/large.yaml') + argo('gone', 'tiny.yaml'),
    });
    expect(await rendered('--fetch')).toEqual(
      expect.arrayContaining(['argo-shop-1.0.0-large', 'flux-shop-1.0.0-large']),
    );
    expect(reasons(await lint()).sort()).toEqual([
      'the remote chart has no readable values file huge.yaml',
      'the remote chart has no value file tiny.yaml',
    ]);
  });

  it('points at the line that brings a chart in, or at the value, and fixes neither', async () => {
    const { url } = await startRepository([shop('1.0.0', { 'templates/job.yaml': JOB })]);
    const { lint, run, directory } = open({
      'source.yaml': fluxSource('HelmRepository', 'acme', `url: '${url}'`),
      'release.yaml': helmRelease('shop', `${fromRepository()}\n  values:\n    ttl: 0`),
    });
    expect(briefly(await lint('--fetch'))).toEqual([
      'error helm/hook-invalid release.yaml:6',
      'warning helm/hook-ttl release.yaml:8',
    ]);
    await run('--fix-unsafe');
    expect(git(directory, 'diff')).not.toMatch(/^[-+] {2}chart:/m);
  });

  it('follows Chart.lock, unless it is out of date', async () => {
    const { url } = await startRepository([shop('1.0.0'), shop('1.1.0'), shop('2.0.0')]);
    const lock = { 'all/Chart.lock': `dependencies: [{name: shop, version: 1.0.0, repository: '${url}'}]\n` };
    const renderedFor = (entry) => open(umbrella([`name: shop, ${entry}`], lock)).rendered('--fetch');
    expect(await renderedFor(`version: 1.x, repository: '${url}'`)).toEqual(['all-shop-1.0.0-small']);
    expect(await renderedFor(`version: 1.x, repository: '@acme'`)).toEqual(['all-shop-1.0.0-small']);
    expect(await renderedFor(`version: 2.x, repository: '${url}'`)).toEqual(['all-shop-2.0.0-small']);
  });

  it('gives each alias its version and its condition', async () => {
    const server = await startRepository([shop('1.0.0'), shop('2.0.0')]);
    const entries = [
      'alias: old, version: 1.0.0',
      'alias: new, version: 2.0.0',
      'alias: spare, version: 2.0.0, condition: spare.enabled',
    ];
    const { rendered } = open(
      umbrella(
        entries.map((entry) => `name: shop, repository: '${server.url}', ${entry}`),
        { 'all/values.yaml': 'new: {size: large}\nspare: {enabled: false}\n' },
      ),
    );
    expect(await rendered('--fetch')).toEqual(['all-new-2.0.0-large', 'all-old-1.0.0-small']);
    expect(server.downloads()).toEqual(['/shop-1.0.0.tgz', '/shop-2.0.0.tgz']);
  });
});

import { expect, it } from 'vitest';
import { ORIGIN } from '../support/repository.ts';
import { startRepository, startServer } from './servers.ts';
import {
  application,
  asNewUser,
  errors,
  fluxSource,
  fromRepository,
  helmRelease,
  installing,
  open,
  reasons,
  script,
  shop,
  umbrella,
} from './support.ts';

/** Each has the name and then the version on a line of its own. */
const everyDeployer = (url, name, version) => ({
  'source.yaml': fluxSource('HelmRepository', 'acme', `url: '${url}'`),
  'flux.yaml': helmRelease(
    'flux',
    `chart: {spec: {sourceRef: {kind: HelmRepository, name: acme}, chart: ${name},\n    version: ${version}}}`,
  ),
  'argo.yaml': application('argo', `repoURL: '${url}', chart: ${name},\n    targetRevision: ${version}`),
  'command.sh': `helm upgrade --install a ${name} --repo ${url} \\\n  --version ${version}\n`,
  'helmfile.yaml': `repositories: [{name: acme, url: '${url}'}]\nreleases:\n- name: a\n  chart: acme/${name}\n  version: ${version}\n`,
  'main.tf': `resource "helm_release" "a" {\n  name = "a"\n  repository = "${url}"\n  chart = "${name}"\n  version = "${version}"\n}\n`,
  'overlay.yaml': application('overlay', `repoURL: '${ORIGIN}', path: app`),
  'app/kustomization.yaml': `helmCharts:\n- repo: ${url}\n  name: ${name}\n  version: ${version}\n`,
  ...umbrella([`repository: '${url}', name: ${name},\n    version: ${version}`]),
});
const NAME_LINES = {
  'all/Chart.yaml': 5,
  'app/kustomization.yaml': 3,
  'argo.yaml': 7,
  'command.sh': 1,
  'flux.yaml': 6,
  'helmfile.yaml': 4,
  'main.tf': 4,
};

async function expectGap(repository, cause) {
  const report = await repository.lint('--fetch');
  expect(errors(report)).toEqual([]);
  expect(reasons(report)).toEqual([expect.stringContaining(cause)]);
}

asNewUser([], () => {
  it.each([
    ['shop', '1.1.0', 1, 'no version matches 1.1.0; the nearest are 1.0.0 and 1.2.0'],
    ['shpo', '1.0.0', 0, 'the index has no such chart; the nearest is shop'],
  ])('reports that there is no %s %s, for every deployer', async (name, version, below, cause) => {
    const { url } = await startRepository([shop('1.0.0'), shop('1.1.1-rc.1'), shop('1.2.0')]);
    const { lint } = open(everyDeployer(url, name, version));
    expect(errors(await lint('--fetch')).sort()).toEqual(
      Object.entries(NAME_LINES).map(
        ([file, line]) => `${file}:${line + below} the build fails: chart ${name} is not found in ${url}: ${cause}`,
      ),
    );
    expect(errors(await lint())).toEqual([]);
  });

  it('reports a locked version at the lock', async () => {
    const { url } = await startRepository([shop('1.2.0')]);
    const lock = { 'all/Chart.lock': `dependencies:\n- name: shop\n  repository: ${url}\n  version: 1.0.0\n` };
    const report = await open(umbrella([`name: shop, version: 1.x, repository: '${url}'`], lock)).lint('--fetch');
    expect(errors(report)).toEqual([expect.stringMatching(/^all\/Chart.lock:4 .*no version matches 1.0.0/)]);
  });

  it.each([
    [404, '', 'answered 404 Not Found, for index.yaml'],
    [403, '', 'answered 403 Forbidden'],
    [200, '<html>Please log in</html>', 'is not the index of a chart repository'],
    [200, 'apiVersion: v1\nentries: {}\n', 'its index lists no charts'],
  ])('concludes nothing from an index of %i %j', async (status, body, cause) => {
    const { url } = await startServer((_, response) => response.writeHead(status).end(body));
    await expectGap(installing(url), cause);
  });

  it.each([
    [{ url: 'gone.tgz' }, 'answered 404 Not Found, for version 1.0.0 of the index'],
    [{ digest: 'f'.repeat(64) }, 'does not have the digest in the index'],
    [{ url: 'file:///shop.tgz' }, 'is not an http or https URL'],
  ])('is a gap when the index has %j', async (entry, cause) => {
    await expectGap(installing((await startRepository([{ ...shop('1.0.0'), ...entry }])).url), cause);
  });

  it.each([
    [401, 'UNAUTHORIZED'],
    [403, 'DENIED'],
    [404, 'NAME_UNKNOWN'],
  ])('concludes nothing from a registry with logins that answers %i', async (status, code) => {
    const { host } = await startServer(({ url }, response) =>
      response.writeHead(url === '/v2/' ? 401 : status).end(JSON.stringify({ errors: [{ code }] })),
    );
    await expectGap(installing(`oci://${host}/charts`), `answered ${status}`);
  });

  it('is a gap where the deployer may see or need something else', async () => {
    const { url } = await startRepository([shop('2.0.0-rc.1')]);
    const release = helmRelease('a', fromRepository());
    const source = (more) => fluxSource('HelmRepository', 'acme', `url: '${url}', ${more}`);
    await expectGap(open({ 'flux.yaml': source('secretRef: {name: login}') + release }), 'own login may see more');
    await expectGap(open(script(`helm install a shop --repo ${url} --version 1.0.0 --username me`)), 'own login');
    await expectGap(open(script(`helm install a shop --repo ${url} --devel`)), 'only prereleases');
    await expectGap(installing(url, 'CHANGEME'), 'neither a version nor a range');
    const pointer = { 'all/charts/shop-1.0.0.tgz': 'version https://git-lfs.github.com/spec/v1\n' };
    await expectGap(open(umbrella([`name: shop, version: 1.0.0, repository: '${url}'`], pointer)), 'Git LFS');
    const namesakes = {
      'a/source.yaml': source(''),
      'b/source.yaml': source('timeout: 1m'),
      'c/release.yaml': release,
    };
    await expectGap(open(namesakes), 'written in several ways');
  });
});

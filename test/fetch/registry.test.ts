import { expect, it, vi } from 'vitest';
import { ORIGIN } from '../support/repository.ts';
import { startRegistry } from './servers.ts';
import {
  application,
  fluxSource,
  fromRepository,
  helmRelease,
  open,
  script,
  shop,
  umbrella,
  withEachHelm,
} from './support.ts';

const LOGIN = {
  user: 'tester',
  password: 'for-tests-only',
  bcrypt: '$2a$10$hTKjCk5VXsRcNbfUNzyKFO0wHP5a841ru8wY5B38OhqnVCmEeDRdG',
};

withEachHelm(['docker-registry'], () => {
  it('downloads for every deployer, and then needs no registry', async () => {
    const { url, host, push, stop } = await startRegistry();
    await push(shop('1.0.0'));
    const { rendered } = open({
      ...umbrella([`name: shop, version: 1.0.0, repository: '${url}'`]),
      'flux.yaml':
        fluxSource('HelmRepository', 'acme', `type: oci, url: '${url}'`) +
        fluxSource('OCIRepository', 'shop', `url: '${url}/shop', ref: {tag: 1.0.0}`) +
        helmRelease('flux', fromRepository()) +
        helmRelease('ref', 'chartRef: {kind: OCIRepository, name: shop}'),
      'argo.yaml': application('argo', `repoURL: '${host}/charts', chart: shop, targetRevision: 1.0.0`),
      'oci.sh': `helm upgrade --install command ${url}/shop --version 1.0.0\n`,
      'helmfile.yaml': `repositories: [{name: acme, url: '${host}/charts', oci: true}]\nreleases: [{name: helmfile, chart: acme/shop, version: 1.0.0}]\n`,
      'overlay.yaml': application('overlay', `repoURL: '${ORIGIN}', path: app`),
      'app/kustomization.yaml': `helmCharts: [{name: shop, repo: '${url}', version: 1.0.0, releaseName: kustomize}]\n`,
    });
    const all = ['all', 'argo', 'command', 'flux', 'helmfile', 'kustomize', 'ref'].map(
      (name) => `${name}-shop-1.0.0-small`,
    );
    expect(await rendered()).toEqual([]);
    expect(await rendered('--fetch')).toEqual(all);
    await stop();
    expect(await rendered()).toEqual(all);
  });

  it('resolves a range, and lets a digest beat a tag', async () => {
    const { url, push } = await startRegistry();
    const [digest] = await Promise.all(['1.0.0', '1.1.0', '2.0.0+b1'].map((version) => push(shop(version))));
    const release = (name, ref) =>
      fluxSource('OCIRepository', name, `url: '${url}/shop', ref: {${ref}}`) +
      helmRelease(name, `chartRef: {kind: OCIRepository, name: ${name}}`);
    const { rendered } = open({
      'flux.yaml':
        release('range', 'semver: 1.x') +
        release('tag', 'tag: 2.0.0_b1') +
        release('digest', `tag: 2.0.0, digest: '${digest}'`),
      ...script(`helm upgrade --install command ${url}/shop@${digest}`),
    });
    expect(await rendered('--fetch')).toEqual([
      'command-shop-1.0.0-small',
      'digest-shop-1.0.0-small',
      'range-shop-1.1.0-small',
      'tag-shop-2.0.0+b1-small',
    ]);
  });

  it("is a gap without the user's login, and uses it when there is one", async () => {
    const { url, push, registryConfig } = await startRegistry(LOGIN);
    await push(shop('1.0.0'));
    const { rendered, lint } = open(script(`helm upgrade --install a ${url}/shop --version 1.0.0`));
    expect((await lint('--fetch')).gaps).toMatchObject([
      { reason: expect.stringMatching(/could not be downloaded.*credential/) },
    ]);
    vi.stubEnv('HELM_REGISTRY_CONFIG', registryConfig);
    expect(await rendered('--fetch')).toEqual(['a-shop-1.0.0-small']);
  });
});

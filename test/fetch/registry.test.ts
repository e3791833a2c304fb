import { expect, it } from 'vitest';
import { CHART_LAYER } from '../../src/host/network/registry.ts';
import { ORIGIN } from '../support/repository.ts';
import { forward, startRegistry, startRepository, startServer } from './servers.ts';
import {
  application,
  asNewUser,
  errors,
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

const fromArtifact = (name, spec) =>
  fluxSource('OCIRepository', name, spec) + helmRelease(name, `chartRef: {kind: OCIRepository, name: ${name}}`);

asNewUser(['helm', 'docker-registry'], () => {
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
    const release = (name, ref) => fromArtifact(name, `url: '${url}/shop', ref: {${ref}}`);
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

  it('chooses as an OCIRepository does', async () => {
    const { url, push, tag } = await startRegistry();
    await Promise.all(['1.0.0', '1.1.0+b1', '1.3.0-rc.1', '1.4.0-dev.1'].map((version) => push(shop(version))));
    await tag('shop', '1.0.0', 'latest');
    await tag('shop', '1.3.0-rc.1', 'next_one');
    const release = (name, spec) => fromArtifact(name, `url: '${url}/shop', ${spec}`);
    const { rendered, lint } = open({
      'flux.yaml':
        release('none', '') +
        release('word', 'ref: {tag: next_one}') +
        release('all', `ref: {semver: '>=1.0.0-0'}`) +
        release('filter', `ref: {semver: '>=1.0.0-0', semverFilter: '(?i)-RC'}`) +
        release('plain', 'ref: {semver: 1.x}') +
        release('typed', `ref: {semver: 1.x}, layerSelector: {mediaType: ${CHART_LAYER}}`) +
        release('other', 'ref: {tag: 1.3.0-rc.1}, layerSelector: {mediaType: text/plain}'),
      ...script(`helm install command ${url}/shop --version 1.x`),
    });
    expect(await rendered('--fetch')).toEqual([
      'all-shop-1.4.0-dev.1-small',
      'command-shop-1.1.0+b1-small',
      'filter-shop-1.3.0-rc.1-small',
      'none-shop-1.0.0-small',
      'plain-shop-1.0.0-small',
      'typed-shop-1.1.0+b1-small',
      'word-shop-1.3.0-rc.1-small',
    ]);
    expect(reasons(await lint('--fetch'))).toEqual([expect.stringContaining('no layer of type text/plain')]);
  });

  it('reads every page of tags', async () => {
    const registry = await startRegistry();
    await registry.push(shop('1.0.0'));
    const { host } = await startServer((request, response) => {
      if (!request.url.includes('/tags/') || request.url.includes('last='))
        return forward(request, response, registry.port);
      response.setHeader('link', '</v2/charts/shop/tags/list?last=0.9.0>; rel="next"').end('{"tags":["0.9.0"]}');
    });
    expect(await installing(`oci://${host}/charts`, '*').rendered('--fetch')).toEqual(INSTALLED);
  });

  it('follows an index that points into a registry', async () => {
    const registry = await startRegistry();
    await registry.push(shop('1.0.0'));
    const { url } = await startRepository([{ ...shop('1.0.0'), url: `${registry.url}/shop:1.0.0` }]);
    expect(await installing(url).rendered('--fetch')).toEqual(INSTALLED);
  });

  it.each([
    ['/blobs/', 'its layer does not have the digest in its manifest'],
    ['/manifests/', 'its manifest does not have the digest'],
  ])('refuses other bytes under %s', async (part, cause) => {
    const registry = await startRegistry();
    const digest = await registry.push(shop('1.0.0'));
    const { host } = await startServer((request, response) =>
      request.url.includes(part) ? response.end(shop('6.6.6').bytes) : forward(request, response, registry.port),
    );
    const report = await open(script(`helm install a oci://${host}/charts/shop@${digest}`)).lint('--fetch');
    expect(reasons(report)).toEqual([expect.stringContaining(cause)]);
  });

  it('reports a tag, range, digest or name that does not exist at its line', async () => {
    const { url, push } = await startRegistry();
    await Promise.all(['1.0.0', '1.2.0'].map((version) => push(shop(version))));
    const digest = `sha256:${'0'.repeat(64)}`;
    const release = (name, ref, chart = 'shop') => ({
      [`${name}.yaml`]: fromArtifact(name, `\n  url: '${url}/${chart}',\n  ref: {${ref}}`),
    });
    const report = await open({
      ...release('tag', 'tag: 1.1.0'),
      ...release('range', 'semver: 2.x'),
      ...release('digest', `digest: '${digest}'`),
      ...release('name', 'tag: 1.0.0', 'shopp'),
    }).lint('--fetch');
    const lacks = `the build fails: chart shop is not found in ${url}:`;
    expect(errors(report).sort()).toEqual([
      `digest.yaml:6 ${lacks} there is no digest ${digest}`,
      `name.yaml:5 the build fails: chart shopp is not found in ${url}: the registry has no such repository`,
      `range.yaml:6 ${lacks} no tag matches 2.x; the nearest is 1.2.0`,
      `tag.yaml:6 ${lacks} there is no tag 1.1.0; the nearest are 1.0.0 and 1.2.0`,
    ]);
  });
});

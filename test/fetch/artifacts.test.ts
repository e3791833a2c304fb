import { hash } from 'node:crypto';
import { create } from 'tar';
import { expect, it } from 'vitest';
import { makeDirectory } from '../support/repository.ts';
import { describeWith } from '../support/tools.ts';
import { startRegistry } from './servers.ts';
import { kustomization, marker } from './sources-support.ts';
import { application, errors, fluxSource, open, shop, withoutSettings } from './support.ts';

withoutSettings();

const digestOf = (bytes) => `sha256:${hash('sha256', bytes)}`;

/** As `flux push artifact` does. Gives the digest. */
async function pushArtifact(url, tag, files = { 'deploy/config.yaml': marker(tag) }) {
  const api = url.replace(/^oci:\/\/([^/]+)/, 'http://$1/v2');
  const upload = async (mediaType, body) => {
    const { headers } = await fetch(`${api}/blobs/uploads/`, { method: 'POST' });
    await fetch(`${headers.get('location')}&digest=${digestOf(body)}`, { method: 'PUT', body });
    return { mediaType, digest: digestOf(body), size: body.length };
  };
  const cwd = makeDirectory(files);
  const body = JSON.stringify({
    schemaVersion: 2,
    config: await upload('application/vnd.cncf.flux.config.v1+json', Buffer.from(JSON.stringify({ tag }))),
    layers: [
      await upload('application/vnd.cncf.flux.content.v1.tar+gzip', await create({ cwd, gzip: true }, ['.']).concat()),
    ],
  });
  const headers = { 'content-type': 'application/vnd.oci.image.manifest.v1+json' };
  await fetch(`${api}/manifests/${tag}`, { method: 'PUT', headers, body });
  return digestOf(body);
}

const flux = (url, ref, path = undefined) => ({
  'flux.yaml':
    fluxSource('OCIRepository', 'apps', `url: '${url}', ref: {${ref}}`) +
    kustomization('web', 'apps', path, 'OCIRepository'),
});

describeWith(['docker-registry', 'helm'], 'an OCI artifact', () => {
  it('is read at the tag, range or digest of an OCIRepository, and then needs no registry', async () => {
    const registry = await startRegistry();
    const url = `oci://${registry.host}/manifests`;
    const [digest] = await Promise.all(['1.0.0', '1.1.0', '2.0.0', 'latest'].map((tag) => pushArtifact(url, tag)));
    const refs = {
      'tag: 2.0.0': '2.0.0',
      "semver: '1.x'": '1.1.0',
      [`digest: '${digest}', tag: latest`]: '1.0.0',
      '': 'latest',
    };
    const opened = Object.entries(refs).map(([ref, wanted]) => ({ ref, wanted, ...open(flux(url, ref)) }));
    for (const { ref, wanted, rendered } of opened) expect(await rendered('--fetch'), ref).toEqual([wanted]);
    expect(errors(await open(flux(url, 'tag: 1.2.0')).lint('--fetch'))).toEqual([
      expect.stringMatching(/^flux.yaml:4 .*no tag 1.2.0/),
    ]);
    expect(errors(await open(flux(url, 'tag: 2.0.0', './gone')).lint())).toEqual([
      expect.stringMatching(/^flux.yaml:13 .*gone/),
    ]);
    await registry.stop();
    for (const { ref, wanted, rendered } of opened) expect(await rendered(), ref).toEqual([wanted]);
  });

  it('is read from the work tree if it is packed from a directory of this repository', async () => {
    const url = `oci://${(await startRegistry()).host}/manifests`;
    await pushArtifact(url, 'latest');
    await pushArtifact(url, 'flat', { 'config.yaml': marker('theirs') });
    const own = { 'kubernetes/deploy/config.yaml': marker('edited'), 'kubernetes/new/config.yaml': marker('new') };
    const renderedFrom = (tag, path) => open({ ...flux(url, `tag: ${tag}`, path), ...own }).rendered('--fetch');
    expect(await renderedFrom('latest', './deploy')).toEqual(['edited']);
    expect(await renderedFrom('latest', './new')).toEqual(['new']);
    expect(await renderedFrom('flat', './')).toEqual(['theirs']);
  });

  it('is what an oci:// URL of an Application names, whatever its chart says', async () => {
    const registry = await startRegistry();
    const digest = await registry.push(shop('1.0.0'));
    await pushArtifact(`oci://${registry.host}/manifests`, '1.0.0');
    const chart = `repoURL: '${registry.url}/shop'`;
    const { rendered } = open({
      'argo.yaml':
        application('a', `${chart}, chart: shop, targetRevision: 1.0.0`) +
        application('b', `${chart}, path: ., targetRevision: '1.*'`) +
        application('c', `${chart}, path: ., helm: {releaseName: c}, targetRevision: '${digest}'`) +
        application('d', `repoURL: 'oci://${registry.host}/manifests', path: deploy, targetRevision: 1.0.0`),
    });
    expect(await rendered('--fetch')).toEqual(['1.0.0', ...['a', 'b', 'c'].map((name) => `${name}-shop-1.0.0-small`)]);
    const parent = open({
      'argo.yaml': application('a', `repoURL: '${registry.url}', chart: shop, targetRevision: 1.0.0`),
    });
    expect(errors(await parent.lint('--fetch'))).toEqual([expect.stringMatching(/^argo.yaml:7 /)]);
  });
});

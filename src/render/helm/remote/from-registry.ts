import { isConstraint } from '../../../base/semver.ts';
import { isFullVersion } from '../../../base/version-choice.ts';
import type { NetworkAccess } from '../../../host/network/access.ts';
import { failed, Miss } from '../../../host/network/miss.ts';
import { CHART_LAYER, manifestFor, openRegistry, type Registry } from '../../../host/network/registry.ts';
import type { Pull } from './pull.ts';

/** Helm wrote this before its layers had a type of their own. */
const LEGACY_LAYER = 'application/tar+gzip';

export async function fromRegistry(
  network: NetworkAccess,
  pull: Omit<Pull, 'isPinned'>,
  signal: AbortSignal,
): Promise<Buffer | Miss> {
  const { version, digest, plainHttp, selection } = pull;
  const url = `${pull.repository}/${pull.name}`;
  const registry = openRegistry(network, { url, plainHttp }, signal);
  if (registry instanceof Miss) return registry;
  const tag = version.replaceAll('+', '_');
  const manifest = await (selection || digest
    ? manifestFor(registry, {
        url,
        digest,
        ...selection,
        ...(selection?.isRange ? { semver: version } : { tag }),
      })
    : manifestOfVersion(registry, version, tag));
  if (manifest instanceof Miss) return manifest;
  const types = selection?.mediaType ? [selection.mediaType] : [CHART_LAYER, LEGACY_LAYER];
  const typed = manifest.layers.find(({ mediaType = '' }) => types.includes(mediaType));
  const layer = typed ?? (selection?.mediaType ? undefined : manifest.layers[0]);
  return layer ? registry.blob(layer.digest) : failed(`it has no layer of type ${types[0]}`);
}

/** Follows Helm's `ValidateReference` and Flux's `OCIChartRepository.getChartVersion`. */
async function manifestOfVersion(registry: Registry, version: string, tag: string) {
  if (isFullVersion(version) || !isConstraint(version || '*')) return registry.manifest(tag);
  const tags = await registry.tags();
  if (tags instanceof Miss) return tags;
  // `1.2` is a tag to Helm and Argo CD, and a range to Flux.
  if (tags.includes(tag)) return registry.manifest(tag);
  const versions = tags.map((each) => each.replaceAll('_', '+')).filter(isFullVersion);
  const manifest = await registry.highestOf(versions, version || '*');
  // With no version, `--devel` would take a prerelease.
  return manifest instanceof Miss && !version ? failed(manifest.cause) : manifest;
}

import { childPath } from '../../base/path.ts';
import { shippedWith, type Version } from '../../model/version.ts';
import { kustomizationFilesIn, type OlderKustomize, olderKustomize } from '../../render/kustomize/index.ts';
import type { DeployContext } from '../deployer.ts';
import { bootstrapVersionIn } from './version-header.ts';

/** Each kustomize with the first Flux that has it, by kustomize-controller's `go.mod`. */
const EMBEDDED = Object.entries({ '4.5': '0', '5.0': '2.0', '5.3': '2.2', '5.7': '2.7' });

/**
 * The kustomize that builds a directory. An entry point is built before its cluster shows any version, so the header of
 * the manifests that it holds counts too.
 */
export function kustomizeOf(context: DeployContext, directory: string, shown?: Version): OlderKustomize {
  const isKnown = shown && !shown.assumed;
  const flux = isKnown ? shown.number : (context.versions.flux ?? appliedVersionIn(context, directory));
  return flux && olderKustomize(shippedWith(flux, EMBEDDED));
}

/** Flux may have been upgraded by other means if a kustomization leaves its manifests out. */
function appliedVersionIn(context: DeployContext, directory: string): string | undefined {
  const number = bootstrapVersionIn(context, directory)?.number;
  const lists = (holder: string, entry: string) =>
    kustomizationFilesIn(context.repository, holder).every((file) => context.repository.mentions(file, entry));
  return number && lists(directory, 'flux-system') && lists(childPath(directory, 'flux-system'), 'gotk-components')
    ? number
    : undefined;
}

import { ARGO_GLOB, globMatcher } from '../../base/glob.ts';
import { relativePath } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';

const MANIFEST = /\.(?:ya?ml|json|jsonnet)$/;

/**
 * Whether a source's `include` and `exclude` let a file through, as in Argo CD's `getPotentiallyValidManifestFile`.
 * `recurse` is not considered.
 */
export function directoryFilter(directory: string, options: Field): (file: string) => boolean {
  const [include, exclude] = ['include', 'exclude'].map((key) => {
    const pattern = options.at(key).string();
    return pattern ? globMatcher(pattern, ARGO_GLOB) : undefined;
  });
  const anyExtension = options.at('disableExtensionFilter').value === true;
  return (file) => {
    if (!anyExtension && !MANIFEST.test(file)) return false;
    const path = include || exclude ? relativePath(directory, file) : file;
    return !exclude?.(path) && (include?.(path) ?? true);
  };
}

/** Argo CD's test for a file that must parse. */
export const looksLikeManifest = (text: string): boolean =>
  ['apiVersion:', 'kind:', 'metadata:'].every((word) => text.includes(word));

/** A kustomization that was read as if it were a manifest. */
export const isKustomization = (object: KubeObject): boolean =>
  ['Kustomization', 'Component'].includes(object.kind) && ['kustomize.config.k8s.io', ''].includes(object.group);

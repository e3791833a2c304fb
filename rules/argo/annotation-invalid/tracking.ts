import {
  atLeast,
  isCrd,
  type KubeObject,
  type Level,
  memoize,
  type Version,
  type World,
} from '../../../src/analysis/index.ts';

const BY_LABEL = /resourceTrackingMethod["']? *[:=] *["']?label/;
const BY_ANNOTATION = /resourceTrackingMethod["']? *[:=] *["']?annotation/;

/** Any file may set the method: `argocd-cm`, a patch, values for the chart, or an `ArgoCD` resource. */
const methodsIn = memoize(({ repository }: World) => {
  const files = repository.files.filter((file) => /\.(?:ya?ml|json|tf)$/.test(file));
  const isSet = (method: RegExp) => files.some((file) => repository.mentions(file, method));
  return { byLabel: isSet(BY_LABEL), byAnnotation: isSet(BY_ANNOTATION) };
});

/**
 * The API server takes a null annotation. Argo CD refuses one when it adds its own tracking annotation, which is the
 * default from 3.0, and which a CRD never gets.
 */
export function refusalOfNull(object: KubeObject, version: Version, world: World): Level | undefined {
  const { byLabel, byAnnotation } = methodsIn(world);
  if (isCrd(object) || byLabel || !(byAnnotation || atLeast(version, '3.0'))) return undefined;
  return byAnnotation || !version.assumed ? 'error' : 'warning';
}

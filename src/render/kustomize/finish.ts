import type { KubeObject } from '../../model/object.ts';
import { asWritten, type BuildContext } from './build.ts';
import { withHashedName } from './hash.ts';
import { checkKeys } from './keys.ts';
import { withStringValues } from './metadata.ts';
import { followRenames, renameTest } from './name-references.ts';

/**
 * The steps that run once, after the outermost kustomization, as in kustomize's `makeCustomizedResMap`. The objects are
 * copied, since builds share their resources.
 */
export function finish({ build, loader }: BuildContext): KubeObject[] {
  const resources = build.resources.all;
  checkKeys(resources, loader);
  const record = { patchings: [...build.patchings], followsRename: renameTest(build.config.nameReferences) };
  const provenance = { kustomized: true, build: record };
  return followRenames(resources.map(withHashedName), build.config.nameReferences)
    .map((resource) => {
      const content = withStringValues(resource.object, 'annotations', asWritten(loader, resource));
      return resource.object.replaced(content, provenance);
    })
    .filter((object) => (object.annotation('config.kubernetes.io/local-config').value ?? 'false') === 'false');
}

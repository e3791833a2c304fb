/** What kustomize-controller does to the objects of a build before it applies them. */

import { memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Cluster, FluxUnit } from '../../model/world.ts';
import { fieldKey, identityKey } from '../../snapshot/keys.ts';
import type { DeployContext } from '../deployer.ts';
import { ownerKey } from '../final-objects.ts';
import { findIn } from './config-data.ts';
import { withCommonMetadata } from './declaration.ts';
import { decrypt, encryptedIn } from './sops.ts';
import { mayBe } from './source.ts';
import { injectorIn, namesGivenTo } from './substitution/injector.ts';
import { keyOfScope, substitute, substitutionOf } from './substitution/substitute.ts';
import { givenVariables, scopeOf } from './substitution/variables.ts';

/**
 * Decrypts, substitutes and adds `commonMetadata`. The same build under the same settings gives the very same objects
 * in each snapshot, so that what was worked out from them still serves.
 */
export function postBuild(
  context: DeployContext,
  cluster: Cluster,
  declaration: KubeObject,
  spec: Field,
  built: readonly KubeObject[],
): Pick<FluxUnit, 'objects' | 'substitution' | 'encrypted'> {
  const decrypts = spec.at('decryption').present;
  const plain = decrypts ? decryptAll(built) : built;
  const injector = injectorIn(context.repository);
  const scope = scopeOf(declaration, spec, {
    // Variables that a unit applies itself are there once someone has seeded them.
    find: (reference) => findIn(cluster, reference) ?? plain.find((object) => mayBe(object, reference)),
    given: givenVariables(context, cluster.name),
    injector,
    injected: injector && namesGivenTo(context.repository, injector),
  });
  const settings = [decrypts, fieldKey(spec.at('commonMetadata')), keyOfScope(scope)];
  const key = `flux post-build ${[identityKey(plain), ownerKey(cluster, declaration), ...settings].join('\0')}`;
  const { objects, substitution, encrypted } = context.memory.get(key, () => {
    const { objects, substitution } = substitute(plain, scope, (object) => withCommonMetadata(object, spec));
    return { objects, substitution, encrypted: decrypts ? [] : objects.flatMap(encryptedIn) };
  });
  return { objects, encrypted, substitution: substitutionOf(substitution, scope) };
}

const decryptAll = memoize((objects: readonly KubeObject[]) => objects.map(decrypt));

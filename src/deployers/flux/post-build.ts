/** What kustomize-controller does to the objects of a build before it applies them. */

import { groupBy, memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { Failure } from '../../model/rendered.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { Cluster, FluxUnit } from '../../model/world.ts';
import { resourceId } from '../../render/kustomize/index.ts';
import { fieldKey, identityKey } from '../../snapshot/keys.ts';
import type { Repository } from '../../snapshot/repository.ts';
import type { DeployContext } from '../deployer.ts';
import { ownerKey } from '../final-objects.ts';
import { findIn } from './config-data.ts';
import { withCommonMetadata } from './declaration.ts';
import { decrypt, encryptedIn } from './sops.ts';
import { mayBe } from './source.ts';
import { injectorIn, namesGivenTo } from './substitution/injector.ts';
import { Readings } from './substitution/readings.ts';
import { keyOfScope, substitute, substitutionOf, type VariableScope } from './substitution/substitute.ts';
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
): Pick<FluxUnit, 'objects' | 'failures' | 'substitution' | 'encrypted'> {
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
  const { substitution, ...result } = context.memory.get(key, () => {
    const finish = (object: KubeObject) => withCommonMetadata(object, spec);
    const { objects, substitution } = substitute(plain, scope, finish, readingsIn(context.repository));
    const failure = objects === plain ? undefined : twinFailure(objects, scope);
    if (failure) return { ...substitute([], scope), failures: [failure], encrypted: [] };
    const applied = objects.every(isApplied) ? objects : objects.filter(isApplied);
    return { objects: applied, failures: [], substitution, encrypted: decrypts ? [] : applied.flatMap(encryptedIn) };
  });
  return { ...result, substitution: substitutionOf(substitution, scope) };
}

/** Flux puts each substituted object back by its new name, and fails if two have that. */
function twinFailure(objects: readonly KubeObject[], { runs, unseen, injector }: VariableScope): Failure | undefined {
  // A source that is out of view may override the values that are in view.
  if (!runs || unseen.length || injector) return undefined;
  const named = objects.filter(({ name, namespace }) => name && !isUnknown(name) && !isUnknown(namespace));
  const [first, second] = [...groupBy(named, resourceId).values()].find((twins) => twins.length > 1) ?? [];
  if (!first || !second) return undefined;
  const related = [{ at: first.at('metadata', 'name').origin, label: 'the other one' }];
  return new Failure('build', `substitution makes two objects ${second.title}`, second.at('metadata', 'name'), related);
}

/** `ReadObjects` of fluxcd/pkg passes over a kustomization, and an object whose name has become empty. */
const isApplied = (object: KubeObject): boolean =>
  object.name !== '' && !object.is('kustomize.config.k8s.io', 'Kustomization');

const decryptAll = memoize((objects: readonly KubeObject[]) => objects.map(decrypt));

const readingsIn = memoize((_: Repository) => new Readings());

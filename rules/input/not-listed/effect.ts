/** Whether an object would do anything if it were applied. Many do nothing until another names them. */

import {
  GUESSES,
  isInFullView,
  type KubeObject,
  linksIn,
  SOURCE_GROUP,
  secretWrittenBy,
  type Unit,
  type World,
} from '../../../src/analysis/index.ts';

/** `units` are those that would apply it. */
export function hasEffect(world: World, object: KubeObject, units: readonly Unit[]): boolean {
  const { group, kind, name } = object;
  if (group === SOURCE_GROUP) {
    // A source that moved to its app's namespace leaves its old file behind.
    const hasMoved = units.some(({ cluster }) => cluster.all(group, kind).some((other) => other.name === name));
    return !hasMoved && linksIn(world).some((link) => link.kind === kind && link.name === name);
  }
  if (object.is('', 'Namespace'))
    // A remote base usually brings its own.
    return units.some((unit) => isInFullView(unit) && unit.cluster.objects.some(({ namespace }) => namespace === name));

  const isWritten = (...spellings: string[]) =>
    units.some((unit) =>
      unit.objects.some(({ value }) => {
        const json = JSON.stringify(value).toLowerCase();
        return spellings.some((spelling) => json.includes(spelling));
      }),
    );
  // A volume often keeps the name of the claim that it once mounted.
  if (object.is('', 'PersistentVolumeClaim')) return isWritten(`claimname":"${name}"`, `claim":"${name}"`);
  // A Certificate's Secret is often used from another namespace.
  const secret = kind === 'Certificate' ? undefined : secretWrittenBy(object)?.text();
  const isInert =
    secret || GUESSES.referencedKind.test(kind) || object.is('', 'Secret', 'PersistentVolume', 'ConfigMap');
  // An Ingress names a Middleware as `namespace-name@kubernetescrd`.
  return !isInert || mayBeFoundByLabel(object) || isWritten(`"${secret ?? name}"`, `${name}@`);
}

/** A sidecar or a controller may look for it, as Grafana does for dashboards and Argo CD for its repositories. */
const mayBeFoundByLabel = (object: KubeObject): boolean =>
  !object.is('', 'Secret', 'PersistentVolume') &&
  [object, object.at('spec', 'template'), object.at('spec', 'target', 'template')]
    .flatMap((holder) => holder.at('metadata', 'labels').entries())
    .some(([key]) => !GUESSES.descriptiveKey.test(key));

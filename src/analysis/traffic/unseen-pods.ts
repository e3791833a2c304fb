/** Pods, and labels on pods, that no manifest shows. */

import { containsWords } from '../../base/words.ts';
import { isBuiltInGroup, isFluxGroup } from '../../kube/kinds.ts';
import { hasDoubt } from '../../model/doubt.ts';
import { type KubeObject, mayShareNamespace } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import { type Gap, isInFullView } from '../../model/rendered.ts';
import type { Unit } from '../../model/world.ts';
import { GUESSES } from '../../tools/guesses.ts';
import { covers, isRole } from '../rbac/rules.ts';
import type { Service } from './services.ts';
import { objectsAround, workloadsIn } from './workloads.ts';

const mayMakePods = (object: KubeObject): boolean =>
  !isBuiltInGroup(object.group) && !isFluxGroup(object.group) && !GUESSES.podlessKind.test(object.kind);

const POD_OWNERS = ['Deployment', 'StatefulSet', 'DaemonSet'].map((kind) => ({ group: 'apps', kind }));

/** Whether some of a unit's own pods, or parts of them, may be out of view. Those of a chart's dependencies are not its own. */
function mayHideOwnPods({ charts, failures, gaps }: Unit): boolean {
  const entries = charts.flatMap(({ missingDependencies }) => missingDependencies.map(({ entry }) => entry));
  const isDependency = ({ at }: Gap) => entries.some(({ origin }) => fileOf(origin) === fileOf(at));
  return failures.length > 0 || gaps.some((gap) => POD_OWNERS.some((kind) => gap.hides?.(kind)) && !isDependency(gap));
}

/** A chart's helper that could not be rendered may write part of a pod: its ports, or its variables. */
export const mayLackPartsOfPods = (unit: Unit): boolean => unit.charts.length > 0 && mayHideOwnPods(unit);

/** Whether a Service may be for pods of its own unit that are out of view. Not if a workload in view has its name. */
export function mayServeHiddenPods(unit: Unit, service: Service): boolean {
  const hasNamesake = () => workloadsIn(unit.objects).some(({ object }) => object.name === service.object.name);
  return mayLackPartsOfPods(unit) || (mayHideOwnPods(unit) && !hasNamesake());
}

/** What a chart or a base that is out of view probably calls its pods. */
function namesOfUnseen(unit: Unit): string[] {
  const dependencies = unit.charts.flatMap(({ missingDependencies }) => missingDependencies);
  if (!mayHideOwnPods(unit)) return dependencies.flatMap(({ name, alias }) => [name, alias ?? name]);
  return [unit.name, ...dependencies.map(({ name, alias }) => alias ?? name), ...unit.rendering().releaseNames];
}

/**
 * Whether an operator, or something that was not rendered, plausibly makes the pods that a Service selects: it is in the
 * Service's namespace, and the selector holds its name.
 */
export function maySelectUnseenPods(unit: Unit, { object: service, selector }: Service): boolean {
  const words = selector.flatMap(([key, wanted]) => [key, wanted.text() ?? '']);
  const values = selector.map(([, wanted]) => wanted.text() ?? '');
  const isNamed = (name: string) =>
    words.some((word) => containsWords(word, name)) || values.some((value) => containsWords(name, value));
  const isNear = (namespace: string | undefined) => mayShareNamespace(namespace, service.namespace);

  const shown = new Set(workloadsIn(objectsAround(unit)).map(({ object }) => object));
  const operands = objectsAround(unit).filter(
    (each) => isNear(each.namespace) && mayMakePods(each) && !shown.has(each),
  );
  const unseen = (hasDoubt(unit, 'open-input') ? [unit] : unit.cluster.units).filter(
    (other) => !isInFullView(other) && isNear(other.target().namespace),
  );
  return (
    unseen.flatMap(namesOfUnseen).some(isNamed) ||
    operands.some(
      (operand) =>
        [operand.name, operand.kind, operand.group.split('.')[0] ?? ''].some(isNamed) ||
        [...operand.at('spec').leaves()].some(
          ([path, leaf]) => /label/i.test(path.join()) && values.includes(leaf.text() ?? ''),
        ),
    )
  );
}

/** Whether a label that the pod template lacks may be put on its pods while they run. */
export function mayBeLabelledLater(unit: Unit, key: string): boolean {
  if (key === 'app' || key.startsWith('app.kubernetes.io/')) return false;
  return (
    GUESSES.leaderLabel.test(key) ||
    key.includes('/') ||
    unit.objects
      .filter(isRole)
      .flatMap((role) => role.at('rules').items())
      .some((rule) => covers(rule, 'resources', 'pods') && covers(rule, 'verbs', 'patch', 'update'))
  );
}

import {
  type ArgoUnit,
  addItem,
  ancestorsOf,
  applicationsOf,
  CRD,
  defineRule,
  getOrMake,
  hasDoubt,
  isApplication,
  isApplicationSet,
  isBuiltInGroup,
  type KubeObject,
  mayShareTarget,
  memoize,
  optionInForce,
  SYNC_OPTIONS,
  targetId,
  type Unit,
  type World,
} from '../../src/analysis/index.ts';
import { definitionIn } from './crd-order/crds.ts';

const OPTION = 'SkipDryRunOnMissingResource=true';

export default defineRule({
  id: 'argo/crd-order',
  level: 'warning',
  doubts: { 'sources-assumed': 'off' },
  messages: {
    fromChild: {
      problem: 'the CRD for {{object}} comes only from {{child}}, which this same sync creates',
      effect: 'on a fresh cluster the unknown kind fails the sync before its first wave, so the CRD never comes',
      fix: `give it the sync option ${OPTION} and a later wave, or an Application of its own`,
    },
  },
  units: (world) => [...descendantsIn(world).keys()],
  *checkUnit(unit, world) {
    if (unit.gaps.some((gap) => gap.hides?.(CRD))) return;
    const descendants = descendantsIn(world).get(unit) ?? [];
    const near = descendants.filter((child) => targetId(unit) !== undefined && targetId(child) === targetId(unit));
    for (const object of unit.objects.filter(isCustom)) {
      if (optionInForce(unit, object, OPTION) || unit.treatment(object).role === 'skipped') continue;
      const child = near.find(
        (candidate) => !hasDoubt(candidate, 'sources-assumed') && definitionIn(candidate, object),
      );
      if (!child || isDefinedAhead(world, unit, object)) continue;
      yield {
        message: 'fromChild',
        data: { object: object.shortTitle, child: child.label },
        at: object.at('kind'),
        // One more Application, for all that needs this child's CRDs, mends them together.
        cause: { key: `${unit.label} ${child.label}` },
        absent: `group: ${object.group}`,
        unit,
        object,
        related: [{ at: definitionIn(child, object), label: 'the CRD comes from here' }],
        fix: { safe: true, edits: [addItem(object.annotation(SYNC_OPTIONS), OPTION)] },
      };
    }
  },
});

const isCustom = (object: KubeObject): boolean =>
  !isBuiltInGroup(object.group) &&
  !(isApplication(object) || isApplicationSet(object) || object.is('argoproj.io', 'AppProject'));

const descendantsIn = memoize((world: World): Map<ArgoUnit, ArgoUnit[]> => {
  const descendants = new Map<ArgoUnit, ArgoUnit[]>();
  for (const unit of applicationsOf(world)) {
    for (const ancestor of ancestorsOf(unit))
      if (ancestor.deployer === 'argo') getOrMake(descendants, ancestor, () => []).push(unit);
  }
  return descendants;
});

/**
 * Whether some unit applies the CRD without first waiting for a parent that needs it. Such a parent is `unit`, or one
 * in another installation that has an object of the same kind.
 */
function isDefinedAhead(world: World, unit: ArgoUnit, object: KubeObject): boolean {
  const waits = (ancestor: Unit) =>
    ancestor === unit ||
    (ancestor.cluster !== unit.cluster && ancestor.objects.some((other) => other.is(object.group, object.kind)));
  return world
    .units()
    .some(
      (other) =>
        !hasDoubt(other, 'open-input') &&
        definitionIn(other, object) &&
        mayShareTarget(unit, other) &&
        !ancestorsOf(other).some(waits),
    );
}

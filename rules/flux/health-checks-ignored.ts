import {
  appliedBy,
  childrenOf,
  defineRule,
  dependenciesOf,
  dependentsOf,
  type FluxUnit,
  type HealthCheck,
  healthChecksOf,
  healthExpressionsOf,
  isInFullView,
  mayEqual,
  mayShareNamespace,
  qualifiedName,
  unitsOf,
} from '../../src/analysis/index.ts';

const MADE_BY_CHARTS = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'CustomResourceDefinition'];

export default defineRule({
  id: 'flux/health-checks-ignored',
  level: 'warning',
  messages: {
    ignored: {
      problem: 'wait: true overrides healthChecks, so nothing waits for {{list objects}}',
      effect: 'Flux awaits only what this Kustomization applies itself, and reports Ready without the rest',
      fix: 'remove wait, and list in healthChecks all that must be healthy',
    },
    viaRelease: {
      problem: 'wait: true overrides healthChecks, so Flux does not check {{list objects}}',
      effect: 'that is awaited only if it comes from the chart of a HelmRelease that this Kustomization applies',
      fix: 'remove healthChecks; or remove wait, and list all that must be healthy',
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    if (!unit.wait.value || !isInFullView(unit)) return;
    const foreign = healthChecksOf(unit).filter((check) => !appliesItself(unit, check));
    if (!foreign.length) return;
    const hasExpression = healthExpressionsOf(unit).some(({ kind }) => foreign.some((check) => check.kind === kind));
    if (!hasExpression && foreign.every((check) => isAwaitedEarlier(unit, check))) return;
    const covered = foreign.every(({ kind }) => MADE_BY_CHARTS.includes(kind)) && appliesWaitingRelease(unit);
    const isReliedOn = dependentsOf(unit).length > 0 && !foreign.every((check) => appliesSameKind(unit, check));
    yield {
      message: covered ? 'viaRelease' : 'ignored',
      level: hasExpression || (isReliedOn && !covered) ? 'warning' : 'note',
      data: { objects: foreign.map((check) => `${check.kind} ${qualifiedName(check)}`) },
      at: unit.spec.at('healthChecks').keyOrigin,
      unit,
      object: unit.declaration,
      related: [{ at: unit.wait.at, label: 'this turns the list off' }],
    };
  },
});

/**
 * Whether the unit applies the object of a check. The match is loose, since a slip in an entry that Flux never reads
 * does no harm.
 */
const appliesItself = (unit: FluxUnit, check: HealthCheck): boolean =>
  appliedBy(unit).some(
    (object) =>
      mayEqual(object.name, check.name) &&
      object.kind.toLowerCase() === check.kind.toLowerCase() &&
      (mayShareNamespace(object.namespace, check.namespace) ||
        unit.cluster.scopeOf(object.group, object.kind) !== 'namespaced'),
  );

/** Then the entry probably means that object under an old name, and `wait` awaits it. */
const appliesSameKind = (unit: FluxUnit, { kind }: HealthCheck): boolean =>
  appliedBy(unit).some((object) => object.kind === kind);

const isAwaitedEarlier = (unit: FluxUnit, check: HealthCheck): boolean =>
  dependenciesOf(unit).some(
    ({ unit: earlier }) => earlier?.deployer === 'flux' && earlier.wait.value && appliesItself(earlier, check),
  );

const appliesWaitingRelease = (unit: FluxUnit): boolean =>
  childrenOf(unit).some(
    (child) => child.deployer === 'helm-controller' && child.release.actions.every(({ waits }) => waits.value),
  );

import {
  type Disuse,
  defineRule,
  descend,
  type HealthExpression,
  healthChecksOf,
  healthExpressionsOf,
  installationOf,
  isSamePlace,
  linesOf,
  type Message,
  memoize,
  type Reconciled,
  type Report,
  unitsOf,
  type World,
  waitWouldDeadlock,
} from '../../src/analysis/index.ts';

const effect = 'Flux reports Ready without this test, and whatever depends on it starts early';

const messages: Record<Disuse['because'], Message> = {
  noHealthCheck: {
    problem: 'healthCheckExprs are never evaluated, since the Kustomization has neither wait: true nor healthChecks',
    effect,
    fix: 'set wait: true, or list the objects in healthChecks',
  },
  legacyWaiter: {
    problem: "healthCheckExprs are never evaluated, since Helm's legacy waiter does not read them",
    effect,
    fix: 'set waitStrategy.name: poller',
  },
  disableWait: {
    problem: 'healthCheckExprs apply only to hooks, since disableWait is set for both install and upgrade',
    effect,
    fix: 'remove disableWait',
  },
  emptyKind: {
    problem:
      'an expression without a kind matches nothing on Flux {{version}}; it covers its whole group only from 2.9',
    effect,
    fix: 'write one entry for each kind',
  },
  jobReader: {
    problem: 'this expression is never evaluated, since Flux asks its own reader for Jobs first',
    effect: 'a Job is healthy when it is complete or suspended, whatever the expression says',
    fix: 'remove the entry, or set serviceAccountName, which puts expressions first',
  },
  notAwaited: {
    problem: 'this expression is never evaluated, since the Kustomization awaits no {{kind}}',
    effect,
    fix: 'list the object in healthChecks, without wait; what a chart or an operator creates is not awaited otherwise',
  },
  otherGroup: {
    problem: 'this expression is never evaluated, since the {{kind}} that is awaited is in {{awaited}}, not {{group}}',
    effect,
    fix: 'write the apiVersion that the {{kind}} has',
  },
};

type Fault = Report<Disuse['because']>;

export default defineRule({
  id: 'flux/health-expr-unused',
  level: 'warning',
  messages,
  units: unitsOf('flux', 'helm-controller'),
  *checkUnit(unit, world) {
    for (const expression of healthExpressionsOf(unit)) {
      const { unused, entry } = expression;
      if (!unused) continue;
      const common = { unit, object: unit.declaration };
      if ('at' in unused) {
        // The block is pasted from app to app, with the same omission.
        const cause = { key: `${unused.because} ${expression.kind}` };
        yield { ...ofWholeList(unit, unused), ...common, cause };
        break;
      }
      if (unused.because === 'notAwaited' && isOverriddenByWait(unit, expression)) continue;
      const isShared =
        (unused.because === 'notAwaited' || unused.because === 'otherGroup') && evaluatedLines(world).has(entry);
      const level = isSpare(unit, expression) ? 'note' : undefined;
      if (!isShared) yield { ...ofEntry(unit, expression, unused), ...common, subject: entry, level };
    }
  },
});

/** `flux/health-checks-ignored` reports the cause. */
const isOverriddenByWait = (unit: Reconciled, { kind }: HealthExpression): boolean =>
  unit.deployer === 'flux' && unit.wait.value && healthChecksOf(unit).some((check) => check.kind === kind);

/** It is one of an operator's kinds that is covered in advance: the others are evaluated, and no object has this one. */
const isSpare = (unit: Reconciled, { group, kind, unused }: HealthExpression): boolean =>
  unused?.because === 'notAwaited' &&
  !unit.cluster.all(group, kind).length &&
  healthExpressionsOf(unit).some((other) => other.group === group && !other.unused);

/** An entry that several units share is sound if one of them evaluates it. */
const evaluatedLines = memoize((world: World) =>
  linesOf(
    world
      .units('flux', 'helm-controller')
      .flatMap(healthExpressionsOf)
      .flatMap(({ entry, unused }) => (unused ? [] : entry)),
  ),
);

function ofWholeList(unit: Reconciled, { because, at }: Extract<Disuse, { at: unknown }>): Fault {
  // If a patch removed the setting, the absent field has that patch as its origin, which is worth showing.
  const isWritten = at.present || !isSamePlace(at.origin, descend(unit.spec.origin, 'wait'));
  const canWait = unit.deployer === 'flux' && !waitWouldDeadlock(unit);
  return {
    message: because,
    at: unit.spec.at('healthCheckExprs').keyOrigin,
    related: [{ at: isWritten ? at : undefined, label: 'this turns them off' }],
    fix: canWait ? { safe: false, edits: [{ set: at, to: true }] } : undefined,
  };
}

function ofEntry(unit: Reconciled, { entry, group, kind }: HealthExpression, unused: Disuse): Fault {
  const { version } = installationOf(unit.home);
  const named = (name: string) => name || 'the core group';
  const awaited = unused.because === 'otherGroup' ? named(unused.group) : undefined;
  return {
    message: unused.because,
    data: { kind: kind || `object of ${named(group)}`, group: named(group), awaited, version: version.number },
    at: (!awaited && entry.at('kind').ifPresent()) || entry.at('apiVersion'),
    related: [{ at: unused.because === 'emptyKind' ? version.shownAt : undefined, label: 'the version of Flux' }],
  };
}

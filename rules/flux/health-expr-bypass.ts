import {
  blockedBy,
  celReaderFor,
  defineRule,
  healthExpressionsOf,
  isFluxGroup,
  type Reconciled,
  unitsOf,
} from '../../src/analysis/index.ts';

const fix = 'move those objects to a Kustomization that does not wait, or list only the others in healthChecks';

export default defineRule({
  id: 'flux/health-expr-bypass',
  level: 'warning',
  messages: {
    stillBlocks: {
      problem: 'an expression that is always true does not stop Flux from waiting for {{objects}}',
      effect:
        'Flux compares observedGeneration before it reads the expression, so a new or edited one that fails still blocks',
      fix,
    },
    mayBlock: {
      problem: 'an expression that is always true may not stop Flux from waiting for {{objects}}',
      effect:
        'Flux compares observedGeneration first, so it still blocks if their controller sets that only on success',
      fix,
    },
  },
  load: (world) =>
    celReaderFor(
      world
        .units('flux', 'helm-controller')
        .flatMap(soleTests)
        .map(({ current }) => current),
    ),
  units: unitsOf('flux', 'helm-controller'),
  *checkUnit(unit, _world, read) {
    for (const { entry, group, kind, current } of soleTests(unit)) {
      const reading = read(current);
      if (reading?.is !== 'parsed' || reading.constant !== true) continue;
      const lags = isFluxGroup(group) || group === 'apps';
      yield {
        message: lags ? 'stillBlocks' : 'mayBlock',
        level: lags ? 'warning' : 'note',
        data: { objects: kind ? `${kind} objects` : `the objects of ${group}` },
        at: current,
        unit,
        object: unit.declaration,
        subject: entry,
        blocks: lags ? blockedBy(unit) : undefined,
      };
    }
  },
});

/** The entries that are evaluated and have only `current`. Beside a real test, `true` is a sound fallback. */
const soleTests = (unit: Reconciled) =>
  healthExpressionsOf(unit)
    .filter(({ entry, unused }) => !unused && !entry.at('failed').text() && !entry.at('inProgress').text())
    .map((expression) => ({ ...expression, current: expression.entry.at('current') }));

import {
  atLeast,
  blockedBy,
  type CelReader,
  celReaderFor,
  defineRule,
  dependenciesOf,
  type Field,
  groupBy,
  healthExpressionsOf,
  installationOf,
  type Reconciled,
  type Report,
  unitsOf,
} from '../../src/analysis/index.ts';

const STALLS = 'Flux stalls the object before it applies anything';
const effect = `{{#if stalls}}${STALLS}{{else}}the health check never passes, and fails at every timeout{{/if}}`;

const messages = {
  syntax: { problem: '{{key}} is not valid CEL: {{reason}}', effect, fix: 'correct the expression' },
  empty: {
    problem: 'this entry has no current expression, which Flux requires',
    effect,
    fix: 'say in current when the object is healthy',
  },
  duplicate: { problem: 'an earlier entry already covers {{kind}}', effect, fix: 'join the two entries into one' },
  wrapper: {
    problem: "a health expression has no variable {{variable}}: its variables are the object's top-level fields",
    effect,
    fix: 'drop "{{variable}}.", and start from status, spec or metadata',
  },
  undeclared: {
    problem: 'readyExpr has no variable {{variable}}, only self and dep',
    effect,
    fix: 'start from dep for the dependency, or from self for this object',
  },
  notBoolean: {
    problem: '{{key}} gives {{result}}, not true or false',
    effect,
    fix: 'end it in a comparison, all() or exists()',
  },
  untyped: {
    problem: 'readyExpr must have the type bool when it is compiled, and a bare field has no type then',
    effect,
    fix: 'compare it: add == true',
  },
  neverTrue: {
    problem: 'current is always false, so no object is ever healthy',
    effect,
    fix: 'say in current when the object is healthy',
  },
};

type Fault = Report<keyof typeof messages> & { readonly stalls: boolean };

interface Expression {
  readonly entry: Field;
  readonly key: 'current' | 'failed' | 'inProgress' | 'readyExpr';
}

export default defineRule({
  id: 'flux/health-expr-invalid',
  level: 'error',
  messages,
  load: (world) =>
    celReaderFor(
      world
        .units('flux', 'helm-controller')
        .flatMap(expressionsOf)
        .map(({ entry, key }) => entry.at(key)),
    ),
  units: unitsOf('flux', 'helm-controller'),
  *checkUnit(unit, _world, read) {
    const faults = [
      ...duplicatesIn(unit),
      ...expressionsOf(unit).flatMap((expression) => faultOf(expression, read) ?? []),
    ];
    for (const { stalls, data, ...report } of faults) {
      const blocks = blockedBy(unit, stalls ? 'applied' : 'ready');
      yield { ...report, data: { ...data, stalls }, unit, object: unit.declaration, blocks };
    }
  },
});

const expressionsOf = (unit: Reconciled): Expression[] => [
  ...healthExpressionsOf(unit).flatMap(({ entry }) =>
    (['current', 'failed', 'inProgress'] as const).map((key) => ({ entry, key })),
  ),
  ...dependenciesOf(unit).map(({ entry }) => ({ entry, key: 'readyExpr' as const })),
];

function faultOf({ entry, key }: Expression, read: CelReader): Fault | undefined {
  const field = entry.at(key);
  if (key === 'current' && (!field.present || field.value === ''))
    return { message: 'empty', stalls: true, at: field.value === undefined ? entry : field.keyOrigin, subject: field };
  const reading = read(field);
  if (!reading || reading.is === 'unsupported') return undefined;
  // Only a readyExpr is compiled, so only there is a wrong name or type found before it runs.
  const compiled = key === 'readyExpr';
  const common = { at: field.keyOrigin, subject: field, stalls: compiled };
  if (reading.is === 'invalid')
    return { ...common, message: 'syntax', data: { key, reason: reading.reason }, stalls: true };
  const variable = reading.variables.find((name) =>
    compiled ? !['self', 'dep'].includes(name) : ['self', 'object', 'obj'].includes(name),
  );
  if (variable) return { ...common, message: compiled ? 'undeclared' : 'wrapper', data: { variable } };
  if (reading.nonBoolean) return { ...common, message: 'notBoolean', data: { key, result: reading.nonBoolean } };
  if (compiled && reading.bareField) return { ...common, message: 'untyped' };
  return key === 'current' && reading.constant === false ? { ...common, message: 'neverTrue' } : undefined;
}

function duplicatesIn(unit: Reconciled): Fault[] {
  const expressions = healthExpressionsOf(unit);
  if (expressions.length < 2 || !atLeast(installationOf(unit.home).version, '2.8')) return [];
  return [...groupBy(expressions, ({ group, kind }) => `${group}/${kind}`).values()].flatMap(([first, ...repeats]) =>
    repeats.map(({ entry, group, kind }) => ({
      message: 'duplicate',
      stalls: true,
      data: { kind: kind || `all of ${group}` },
      at: entry.at('kind'),
      subject: entry,
      related: [{ at: first.entry.at('kind'), label: 'the first entry' }],
    })),
  );
}

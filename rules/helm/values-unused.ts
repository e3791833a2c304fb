import {
  defineRule,
  dotted,
  type Field,
  type Fix,
  groupBy,
  isHarmlessValue,
  isOpenChart,
  isPassedOn,
  isReadElsewhere,
  isSamePlace,
  levelInChart,
  onlySlipOf,
  type Path,
  type Report,
  respelling,
  rootOf,
  setsNothing,
  type Unit,
  type UnusedValue,
  undefinedValues,
} from '../../src/analysis/index.ts';

const effect = 'Helm ignores the value and reports success, and the default is deployed';

export default defineRule({
  id: 'helm/values-unused',
  level: 'warning',
  doubts: { 'trial-install': 'note' },
  messages: {
    misplaced: {
      problem: 'chart {{chart}} never reads the value {{path}}, but it does read {{list meant}}',
      effect,
      fix: 'set {{choices}} instead, which will then take effect; or remove the key',
    },
    dotted: {
      problem: 'chart {{chart}} never reads {{choices}} here, since {{key}} is one key with a dot in it and not a path',
      effect,
      fix: 'write each part as a key of its own, nested in the one before',
    },
    wrapped: {
      problem: 'chart {{chart}} never reads what is under {{path}}: only a parent chart would put its values there',
      effect: 'Helm ignores the values and reports success, and the defaults are deployed',
      fix: 'move what is under {{path}} to the top level, where it will take effect',
    },
    ignored: {
      problem:
        'chart {{chart}} never reads the value {{path}}{{#if isDeclared}}, though it has a default for it{{/if}}',
      effect: 'Helm ignores the value and reports success',
      fix: 'remove the key, or make a template read it',
    },
    offered: {
      problem:
        'chart {{chart}} declares {{path}}{{#if more}} and {{more}} more beside it{{/if}}, which no template reads',
      effect: 'whoever sets such a value sees Helm report success, and nothing changes',
      fix: 'read it in a template, or remove it from values.yaml',
    },
  },
  *checkUnit(unit, world) {
    for (const chart of unit.charts) {
      const { given = [], offered = [] } = Object.fromEntries(
        groupBy(chart.values?.unused ?? [], (value) => (value.isDefault && !value.meant?.length ? 'offered' : 'given')),
      );
      const isUnread = (value: UnusedValue) => !isReadElsewhere(world, value) && !isCited(value);
      // `helm/value-undefined` reports the template that has the other name.
      const isCited = ({ isDefault, field }: UnusedValue) =>
        isDefault &&
        undefinedValues(world, chart).some(({ alike }) => alike && isSamePlace(alike.field.origin, field.origin));
      const report = (value: UnusedValue, { data, ...verdict }: Verdict): Report<MessageId> => ({
        ...verdict,
        level: verdict.level ?? (value.isDefault ? levelInChart(world, unit, chart.directory) : undefined),
        data: { chart: chart.name, path: value.path, ...data },
        at: value.field.keyOrigin,
        unit,
        subject: value.field,
        cause: { key: `${chart.directory ?? chart.name} ${verdict.message} ${slipOf(value)}`, label: value.path },
      });
      for (const value of given) {
        if (isIdleNamesake(value)) continue;
        const verdict = value.meant ? judgeSlip(unit, value, value.meant) : judgeStray(value);
        if (verdict && isUnread(value)) yield report(value, verdict);
      }
      const misleading = offered.filter((value) => mayMislead(value) && isUnread(value));
      // Where the chart's users are all in view, an empty default that none of them sets has misled nobody yet.
      const matters = ({ field, path }: UnusedValue) =>
        isOpenChart(unit) || !setsNothing(field) || given.some((other) => other.path === path);
      for (const group of groupBy(misleading, (value) => `${isPassedOn(value)} ${value.keys.slice(0, -1)}`).values())
        yield report(group[0], judgeOffered(group, group.some(matters)));
    }
  },
});

type MessageId = 'misplaced' | 'dotted' | 'wrapped' | 'ignored' | 'offered';
type Verdict = Pick<Report<MessageId>, 'message' | 'data' | 'level' | 'related' | 'fix'>;

/** It is equal for a key that each environment's file sets, and for keys that must all move to the same mapping. */
function slipOf({ path, keys, meant }: UnusedValue): string {
  const key = String(keys.at(-1));
  const homes = (meant ?? []).map((other) => other.path);
  const isMoved = homes.length > 0 && homes.every((home) => `.${home}`.endsWith(`.${key}`));
  return isMoved ? `${keys.slice(0, -1)} to ${homes.map((home) => home.slice(0, -key.length))}` : path;
}

/** An empty default that only shares its key with a value elsewhere. It would change nothing there either. */
const isIdleNamesake = ({ isDefault, field, keys, meant = [] }: UnusedValue): boolean =>
  isDefault && field.value === null && meant.every(({ path }) => `.${path}`.endsWith(`.${keys.at(-1)}`));

/** A slip is harmless if the value would change nothing where it was meant. */
function judgeSlip(
  unit: Unit,
  { keys, field }: UnusedValue,
  all: NonNullable<UnusedValue['meant']>,
): Verdict | undefined {
  // An app of apps hands the same globals to all its charts, so a namesake elsewhere in one of them is chance.
  const isHandedDown = keys[0] === 'global' && rootOf(field.origin).kind === 'template';
  if (!all.length || (isHandedDown && !all.some(({ path }) => path.startsWith('global.')))) return undefined;
  const meant = all.filter(({ path }) => path);
  const paths = meant.map(({ path }) => path);
  return {
    message: !meant.length ? 'wrapped' : paths[0] === dotted(keys) ? 'dotted' : 'misplaced',
    data: { meant: paths, choices: paths.join(' or '), key: keys.at(-1) },
    related: meant.map(({ at, path }) => ({ at, label: `the chart's ${path}` })),
    fix: keyFix(unit, keys, field, paths),
  };
}

/** Renames a key that is a slip for the only one that was meant, in the same mapping. */
function keyFix(unit: Unit, keys: Path, field: Field, paths: readonly string[]): Fix | undefined {
  const key = String(keys.at(-1));
  const [path = '', ...others] = paths;
  const meant = onlySlipOf(key, [path.slice(path.lastIndexOf('.') + 1)]);
  if (!meant || others.length || dotted([...keys.slice(0, -1), meant]) !== path) return undefined;
  return respelling(field.keyOrigin, key, meant, isHarmlessValue(unit, meant, field.value));
}

/**
 * A key that is like no other may be meant for someone else: a parent chart hands its values to all its Applications,
 * `global` is offered to whichever chart wants it, and scripts keep their own settings at the top of a values file.
 */
function judgeStray({ keys, field, declared }: UnusedValue): Verdict | undefined {
  if (rootOf(field.origin).kind === 'template' || keys.includes('global') || setsNothing(field)) return undefined;
  if (!declared)
    return keys.length > 1 || typeof field.value === 'object' ? { message: 'ignored', level: 'note' } : undefined;
  if (JSON.stringify(declared.value) === JSON.stringify(field.value)) return undefined;
  const related = [{ at: declared.keyOrigin, label: 'its default' }];
  return { message: 'ignored', data: { isDeclared: true }, level: 'note', related };
}

/** Defaults at the top and under `global` are often kept for other tools, or for the charts around this one. */
const mayMislead = (value: UnusedValue): boolean =>
  value.keys[0] !== 'global' && (value.keys.length > 1 || isPassedOn(value));

/** One finding stands for the keys of one mapping. At the top, they are mostly what `helm create` left there. */
function judgeOffered([first, ...others]: readonly [UnusedValue, ...UnusedValue[]], matters: boolean): Verdict {
  return {
    message: 'offered',
    data: { more: others.length },
    level: matters && isPassedOn(first) && first.keys.length > 1 ? undefined : 'note',
    related: [
      ...others.map(({ field, path }) => ({ at: field.keyOrigin, label: `nor is ${path} read` })),
      { at: first.readBeside, label: 'the template that reads the keys beside it' },
    ],
  };
}

import {
  atLeast,
  atMost,
  blockedBy,
  defineRule,
  definitionAbove,
  type FluxUnit,
  groupBy,
  installationOf,
  isCrd,
  isJob,
  mayGetMoreVariables,
  nearest,
  onlySlipOf,
  originId,
  placeOf,
  type Report,
  respelling,
  uniqueBy,
  unitsOf,
  type VariableUse,
} from '../../src/analysis/index.ts';

const problem = 'no variable defines {{name}}{{#if similar}}, though one defines {{similar}}{{/if}}';
const fix =
  '{{#if similar}}correct the name, {{/if}}define {{name}} in postBuild, or write {{escaped}} to keep the text as it is';

export default defineRule({
  id: 'flux/substitute-undefined',
  level: 'error',
  messages: {
    strict: { problem, effect: 'substitution is strict, so the build fails and nothing is applied', fix },
    emptied: { problem, effect: 'Flux puts in an empty string, and reports nothing', fix },
    either: { problem, effect: 'from Flux 2.9 the build fails, and before that it silently becomes empty', fix },
    several: {
      problem: 'no variable defines {{list names}}',
      effect: '{{#if strict}}the build fails{{else}}each becomes empty, or in strict mode the build fails{{/if}}',
      fix: 'define them in postBuild, or write $${NAME} for each that is not meant for Flux',
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    const { runs, unseen, uses, variables } = unit.substitution;
    if (!runs || unseen.length || mayGetMoreVariables(unit)) return;
    const missing = uses.filter(({ name, hasDefault }) => !hasDefault && !variables.has(name));
    const reports: Fault[] = [];
    for (const use of firstInEachValue(missing)) {
      const mode = modeOf(unit, use);
      if (mode === 'strict' || !isHarmlessWhenEmpty(use, unit)) reports.push(reportOn(use, unit, mode));
    }
    for (const [key, group] of groupBy(reports, (report) => causeOf(report, unit))) yield* withSharedCause(group, key);
  },
});

/** Keeps one use of each name in a value, since a Grafana dashboard may use one name a hundred times. */
const firstInEachValue = (uses: readonly VariableUse[]): VariableUse[] =>
  [...groupBy(uses, (use) => use.field).values()].flatMap((group) => uniqueBy(group, (use) => use.name));

type Mode = 'strict' | 'emptied' | 'either';
type Fault = Report<Mode | 'several'>;

const MAX_NAMED = 4;

/** A script or a dashboard is not escaped. Elsewhere, a source of variables is lacking. */
const causeOf = ({ subject }: Fault, unit: FluxUnit): string =>
  originId((subject?.string()?.includes('\n') ? subject : unit.spec.at('postBuild')).origin);

/** Makes one finding of several names, apart from those that are slips. */
function withSharedCause(reports: readonly Fault[], key: string): readonly Fault[] {
  const all = [...new Set(reports.flatMap(({ data }) => (data?.similar ? [] : String(data?.name))))];
  if (all.length < 2) return reports;
  const names = atMost(all, MAX_NAMED);
  return reports.map((report) => {
    if (report.data?.similar) return report;
    const data = { ...report.data, names, strict: report.message === 'strict' };
    return { ...report, data, cause: { key, message: 'several', label: String(report.data?.name) } };
  });
}

function modeOf(unit: FluxUnit, { name, text }: VariableUse): Mode {
  const { version, gate } = installationOf(unit.home);
  const written = gate('kustomize-controller', 'StrictPostBuildSubstitutions');
  if (written?.value === false) return 'emptied';
  // Before 2.9 the gate catches only a bare variable, and lets `${NAME^^}` and the like pass.
  if (written && text === `\${${name}}`) return 'strict';
  if (version.assumed) return 'either';
  return atLeast(version, '2.9') ? 'strict' : 'emptied';
}

function reportOn(use: VariableUse, unit: FluxUnit, mode: Mode): Fault {
  const { name, text, object, field } = use;
  const { variables } = unit.substitution;
  const similar = nearest(name, variables.keys(), name.length < 6 ? 0 : 2);
  const only = similar && onlySlipOf(name, variables.keys());
  return {
    message: mode,
    data: { name, similar, escaped: `$${object.is('', 'Secret') ? `\${${name}}` : text}` },
    level: mode === 'strict' ? undefined : 'warning',
    at: placeOf(use),
    unit,
    object,
    subject: field,
    related: [
      { at: similar ? variables.get(similar)?.at.keyOrigin : undefined, label: 'a similar name' },
      { at: definitionAbove(unit, name)?.variable.at.keyOrigin, label: "a parent's variable, which is not inherited" },
      { at: unit.spec.at('postBuild').keyOrigin, label: 'the variables come from here' },
    ],
    blocks: mode === 'strict' ? blockedBy(unit, 'applied') : undefined,
    fix: only
      ? respelling(placeOf(use), text, text.replace(name, only), mode === 'strict' || !mayRedo(use))
      : undefined,
    cause: { key: `${name} ${originId(unit.spec.at('postBuild').origin)}` },
  };
}

/** If the empty string was applied, the real value may rename the object or run a Job again. */
const mayRedo = ({ object, path }: VariableUse): boolean => path[0] === 'metadata' || isJob(object);

const isHarmlessWhenEmpty = ({ object, path }: VariableUse, unit: FluxUnit): boolean =>
  (isCrd(object) && path.at(-1) === 'description') || unit.treatment(object).role === 'skipped';

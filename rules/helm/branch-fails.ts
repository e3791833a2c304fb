import {
  type BranchFault,
  basename,
  defineRule,
  fileOf,
  levelInChart,
  type Origin,
  repeatsInRender,
  type Unit,
  type World,
} from '../../src/analysis/index.ts';

const BRANCH = '{{#if value}}the branch for {{value}}{{else}}this branch{{/if}}';
const FAILS = 'the defaults skip this branch, but this fails: helm template {{chart}} {{flags}}';
const SHOWS = 'the defaults skip this branch, but this shows it: helm template {{chart}} {{flags}}';

/** The directory of the innermost subchart that holds a file, or else of its chart. */
const OWN_CHART = /^.*(?=\/templates\/)/;

export default defineRule({
  id: 'helm/branch-fails',
  level: 'warning',
  messages: {
    dot: { problem: '{{cause}}', effect: FAILS, fix: 'write $ for the root, as in $.Values' },
    fails: { problem: `${BRANCH} fails: {{cause}}`, effect: FAILS },
    yaml: {
      problem: `${BRANCH} does not write a valid manifest: {{cause}}`,
      effect: FAILS,
      fix: 'check its indentation, and the line breaks that its dashes trim',
    },
    repeated: {
      problem: '{{cause}}',
      effect: `only the last one counts, and a strict reader refuses it; ${SHOWS}`,
      fix: 'remove one',
    },
    misplaced: {
      problem: '{{cause}}',
      effect: `the API server drops or refuses it; ${SHOWS}`,
      fix: 'correct its indentation or its name',
    },
    type: { problem: '{{cause}}', effect: `the API server refuses the object; ${SHOWS}` },
  },
  load: faultsByUnit,
  *checkUnit(unit, world, byUnit) {
    for (const { chart, fault } of byUnit.get(unit) ?? []) {
      const { is, cause, value, flags, at } = fault;
      if (world.units().some((each) => shows(each, fault, world))) continue;
      yield {
        message: is,
        data: { cause, value, chart, flags },
        level: levelInChart(world, unit, OWN_CHART.exec(fileOf(at))?.[0] ?? chart),
        at,
        unit,
        cause: { key: slipOf(fault, world), label: `here too: helm template ${chart} ${flags}` },
      };
    }
  },
});

/**
 * It is equal for the copies of one slip, since templates are pasted from chart to chart, and for the keys that one
 * branch repeats.
 */
function slipOf({ is, at, value }: BranchFault, { repository }: World): string {
  const file = fileOf(at);
  if (is === 'repeated') return JSON.stringify([is, basename(file), value.split('.').at(-1)]);
  const text = repository.textOf(file) ?? '';
  const line = at.kind === 'text' ? text.slice(text.lastIndexOf('\n', at.start) + 1).split('\n', 1)[0] : file;
  return JSON.stringify([is, line?.trim(), value.split('.').at(-1)]);
}

interface Found {
  /** Its directory. */
  readonly chart: string;
  readonly fault: BranchFault;
}

/** A chart's faults go to one of its units: the first that is not in doubt, if there is one. */
async function faultsByUnit(world: World): Promise<Map<Unit, Found[]>> {
  const searched = new Set<string>();
  const byUnit = new Map<Unit, Found[]>();
  const doubtsOf = ({ doubts, cluster }: Unit) =>
    cluster.doubts.length + Number(doubts.includes('defaults-superseded'));
  for (const unit of world.units().toSorted((a, b) => doubtsOf(a) - doubtsOf(b))) {
    for (const { directory, branches } of unit.charts) {
      if (!branches || !directory || searched.has(directory)) continue;
      searched.add(directory);
      const found = (await branches.faults()).map((fault) => ({ chart: directory, fault }));
      byUnit.set(unit, [...(byUnit.get(unit) ?? []), ...found]);
    }
  }
  return byUnit;
}

/** Whether the unit takes the branch, so that another rule reports the fault. */
function shows(unit: Unit, { is, at, field }: BranchFault, { repository }: World): boolean {
  const file = fileOf(at);
  if (!unit.charts.length || !unit.inputs.includes(file)) return false;
  if (!field) {
    const textBetween = (other: Origin) =>
      at.kind === 'text' && other.kind === 'text' && other.file === file
        ? repository.textOf(file)?.slice(Math.min(at.start, other.start), Math.max(at.start, other.start))
        : undefined;
    // A parser notices a fault up to a few lines after it.
    return unit.failures.some(
      (failure) => (textBetween(failure.at)?.split('\n').length ?? Number.POSITIVE_INFINITY) <= (is === 'yaml' ? 4 : 1),
    );
  }
  const { kind, path } = field;
  return unit.objects.some((object) => {
    if (object.kind !== kind || fileOf(object.origin) !== file) return false;
    // A repeat that loses nothing is only a note there, which few will see.
    if (is === 'repeated')
      return repeatsInRender(object).some((repeat) => repeat.loses && repeat.path.join() === path.join());
    const { value } = object.at(...path);
    return value !== undefined && (is === 'misplaced' || typeof value === field.type);
  });
}

import {
  defineRule,
  dotted,
  type Field,
  fileOf,
  GUESSES,
  isSamePlace,
  isUnder,
  isYamlFile,
  type PlacedRepeat,
  type RepositoryView,
  repeatsInRender,
  type Unit,
  type World,
} from '../../src/analysis/index.ts';

/** Templates are judged by what they render, nobody edits a subchart or a generated CRD by hand, and tests and skeletons may be wrong on purpose. */
const CHART_CONTENT = /\/(?:templates|charts|crds|tests|skeleton)\//;

export default defineRule({
  id: 'input/repeated-key',
  level: 'warning',
  messages: {
    lost: {
      problem: 'the key {{key}} is written twice{{#if parent}} in {{parent}}{{/if}}',
      effect: 'only the last one counts, and what the earlier one says is lost',
      fix: 'merge the two, or check the indentation and the dash that starts an item',
    },
    same: {
      problem:
        'the key {{key}} is written twice{{#if parent}} in {{parent}}{{/if}}, and the last says all that the first does',
      effect: 'an edit to the first would do nothing, and a stricter reader refuses the document',
      fix: 'remove the first',
    },
  },
  load: repeatsByUnit,
  *checkUnit(unit, { repository }, byUnit) {
    for (const repeat of byUnit.get(unit) ?? []) {
      const { path, loses, at, earlier } = repeat;
      if (GUESSES.repeatableKeyPath.test(dotted(path))) continue;
      if (unit.failures.some((failure) => isSamePlace(failure.at, at))) continue;
      yield {
        message: loses ? 'lost' : 'same',
        data: { key: String(path.at(-1)), parent: dotted(path.slice(0, -1)) },
        at,
        level: loses && !isOverride(repeat, repository) ? 'warning' : 'note',
        unit,
        related: [{ at: earlier, label: 'written here first' }],
      };
    }
  },
});

async function repeatsByUnit(world: World): Promise<Map<Unit, PlacedRepeat[]>> {
  const { repository } = world;
  const ofFile = new Map<string, readonly PlacedRepeat[]>();
  const byUnit = new Map<Unit, PlacedRepeat[]>();
  for (const unit of world.units()) {
    const repeats: PlacedRepeat[] = [];
    for (const file of unit.inputs) {
      if (!isYamlFile(file) || isChartContent(file, unit) || !repository.mayHaveRepeats(file)) continue;
      if (!ofFile.has(file)) ofFile.set(file, await repository.repeatsIn(file));
      repeats.push(...(ofFile.get(file) ?? []));
    }
    for (const values of inlineValuesOf(unit)) {
      const within = await repository.repeatsWithin(values);
      // A template that prints one set of values after another means the later to win.
      repeats.push(...within.filter(({ path }) => path.length > 1 || values.origin.kind !== 'template'));
    }
    byUnit.set(unit, [...repeats, ...(unit.charts.length ? unit.objects.flatMap(repeatsInRender) : [])]);
  }
  return byUnit;
}

/** Whether no mapping of the template has the key twice. Then values or a helper add the other, usually to override it. */
function isOverride({ path, at }: PlacedRepeat, repository: RepositoryView): boolean {
  if (at.kind !== 'key' || at.host.kind !== 'template') return false;
  // The columns at which a mapping that is still open has the key.
  let columns: number[] = [];
  for (const line of repository.textOf(fileOf(at))?.split('\n') ?? []) {
    const [, indent = '', dashes = '', key] = /^( *)((?:- +)*)["']?([\w./-]+)["']?:/.exec(line) ?? [];
    if (key === undefined) continue;
    columns = columns.filter((column) => column <= indent.length);
    if (key !== path.at(-1)) continue;
    if (columns.includes(indent.length + dashes.length)) return false;
    columns.push(indent.length + dashes.length);
  }
  return true;
}

const isChartContent = (file: string, { charts }: Unit): boolean =>
  charts.some(
    ({ directory }) =>
      directory &&
      isUnder(file, directory) &&
      CHART_CONTENT.test(directory === '.' ? `/${file}` : file.slice(directory.length)),
  );

/** Values that are written as a string. Those that a generator reads from a file are among the inputs. */
function inlineValuesOf(unit: Unit): Field[] {
  if (unit.deployer === 'argo')
    return unit.sources.flatMap(({ field }) => field.at('helm', 'values').ifPresent() ?? []);
  if (unit.deployer !== 'helm-controller') return [];
  return unit.spec
    .at('valuesFrom')
    .items()
    .flatMap((entry) => {
      const [kind = '', name = '', key = 'values.yaml'] = ['kind', 'name', 'valuesKey'].map((part) =>
        entry.at(part).string(),
      );
      const source = unit.home.find({ group: '', kind, name, namespace: unit.declaration?.namespace });
      if (source.is !== 'found' || source.object.provenance.generated || entry.at('targetPath').present) return [];
      return source.object.at(kind === 'Secret' ? 'stringData' : 'data', key).ifPresent() ?? [];
    });
}

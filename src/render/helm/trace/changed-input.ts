/** Finds which of the inputs that differ between two renders of a chart changes a field. */
import { isDeepStrictEqual } from 'node:util';
import { uniqueBy } from '../../../base/collections.ts';
import type { ChangedInput } from '../../../model/chart.ts';
import type { Path } from '../../../model/origin.ts';
import { attempt, Failure } from '../../../model/rendered.ts';
import type { Chart } from '../chart/load.ts';
import { counterparts, differences, valueAt } from '../probes/compare.ts';
import { runHelm } from '../run/helm.ts';
import type { Rendering } from '../run/rendering.ts';
import { Plan } from '../run/setup.ts';
import { overriding } from '../values/merge.ts';

/** The way from the old render to the new one, one input at a time. */
interface Step extends ChangedInput {
  readonly value?: readonly [Path, unknown];
  readonly change?: (chart: Chart) => Chart;
}

/** Takes ever more steps from `before` towards `after`, and finds by halving the one at which the field of `before` changes. */
export async function changedInput(
  before: Rendering,
  after: Rendering,
  document: number,
  path: Path,
): Promise<ChangedInput | undefined> {
  const steps = [
    ...valueSteps(before.task.plan, after.task.plan),
    ...fileSteps(before.task.plan.chart, after.task.plan.chart),
  ];
  const changesField = (count: number) => isChangedBy(steps.slice(0, count), before, document, path);
  if (!steps.length || !(await changesField(steps.length))) return undefined;
  let [harmless, enough] = [0, steps.length];
  while (enough - harmless > 1) {
    const middle = (harmless + enough) >> 1;
    if (await changesField(middle)) enough = middle;
    else harmless = middle;
  }
  return steps[harmless];
}

function valueSteps(before: Plan, after: Plan): Step[] {
  // A list is one value, since its items cannot be set apart.
  const upToList = (path: Path) =>
    path.slice(
      0,
      [...path, 0].findIndex((key) => typeof key === 'number'),
    );
  return uniqueBy(differences(before.effective.value, after.effective.value).map(upToList), (path) =>
    path.join('\0'),
  ).map((path) => {
    const field = after.effective.at(...path);
    return { before: before.effective.at(...path).origin, after: field.origin, value: [path, field.value ?? null] };
  });
}

function fileSteps(before: Chart, after: Chart): Step[] {
  const olds = new Map(before.files.map((file) => [file.name, file]));
  const edited = after.files.filter(
    ({ name, bytes }) => name !== 'values.yaml' && !olds.get(name)?.bytes.equals(bytes),
  );
  return edited.map((file): Step => {
    const rest = file.name === 'Chart.yaml' ? { metadata: after.metadata } : {};
    const change = (chart: Chart) => ({
      ...chart,
      ...rest,
      files: [...chart.files.filter(({ name }) => name !== file.name), file],
    });
    return { before: (olds.get(file.name) ?? file).at(), after: file.at(), change };
  });
}

/** A mixture that does not render changes nothing. */
async function isChangedBy(
  steps: readonly Step[],
  { task, variant, output }: Rendering,
  document: number,
  path: Path,
): Promise<boolean> {
  const { context, request, chart, values, effective } = task.plan;
  const plan = attempt(
    () =>
      new Plan(
        context,
        request,
        steps.reduce((mixed, { change }) => change?.(mixed) ?? mixed, chart),
      ),
  );
  if (plan instanceof Failure) return false;
  const changes = steps.flatMap(({ value }) => (value ? [value] : []));
  const { documents, error } = await runHelm(
    { ...task, plan },
    { ...variant, values: overriding(values, effective, changes), withoutSchemas: true },
  );
  const [old, mixed] = [output.documents[document], counterparts(output.documents, documents)[document]];
  return error === undefined && !isDeepStrictEqual(valueAt(old?.value, path), valueAt(mixed?.value, path));
}

/** Finds which of the inputs that differ between two renders of a chart changes a field. */
import { isDeepStrictEqual } from 'node:util';
import { uniqueBy } from '../../../base/collections.ts';
import type { ChangedInput } from '../../../model/chart.ts';
import type { Path } from '../../../model/origin.ts';
import { attempt, Failure } from '../../../model/rendered.ts';
import type { Chart } from '../chart/load.ts';
import { counterparts, differingPaths, valueAt } from '../release/documents.ts';
import { Release } from '../release/release.ts';
import type { Rendering } from '../release/rendering.ts';
import { overriding } from '../values/merge.ts';

/** One input that differs between the old render and the new one, and how to apply it to the old one. */
interface InputEdit extends ChangedInput {
  readonly value?: readonly [Path, unknown];
  readonly change?: (chart: Chart) => Chart;
}

/** Applies more and more of the edits to `before`, and bisects for the first one that changes the field. */
export async function changedInput(
  before: Rendering,
  after: Rendering,
  document: number,
  path: Path,
): Promise<ChangedInput | undefined> {
  const edits = [...valueEdits(before.release, after.release), ...fileEdits(before.release.chart, after.release.chart)];
  const changesField = (count: number) => isChangedBy(edits.slice(0, count), before, document, path);
  if (!edits.length || !(await changesField(edits.length))) return undefined;
  let [harmless, enough] = [0, edits.length];
  while (enough - harmless > 1) {
    const middle = (harmless + enough) >> 1;
    if (await changesField(middle)) enough = middle;
    else harmless = middle;
  }
  return edits[harmless];
}

function valueEdits(before: Release, after: Release): InputEdit[] {
  // A list is one value, since its items cannot be set apart.
  const upToList = (path: Path) =>
    path.slice(
      0,
      [...path, 0].findIndex((key) => typeof key === 'number'),
    );
  return uniqueBy(differingPaths(before.effective.value, after.effective.value).map(upToList), (path) =>
    path.join('\0'),
  ).map((path) => {
    const field = after.effective.at(...path);
    return { before: before.effective.at(...path).origin, after: field.origin, value: [path, field.value ?? null] };
  });
}

function fileEdits(before: Chart, after: Chart): InputEdit[] {
  const olds = new Map(before.files.map((file) => [file.name, file]));
  const edited = after.files.filter(
    ({ name, bytes }) => name !== 'values.yaml' && !olds.get(name)?.bytes.equals(bytes),
  );
  return edited.map((file): InputEdit => {
    const rest = file.name === 'Chart.yaml' ? { metadata: after.metadata } : {};
    const change = (chart: Chart) => ({
      ...chart,
      ...rest,
      files: [...chart.files.filter(({ name }) => name !== file.name), file],
    });
    return { before: (olds.get(file.name) ?? file).at(), after: file.at(), change };
  });
}

/** If the chart does not render with only these edits, they count as changing nothing. */
async function isChangedBy(
  edits: readonly InputEdit[],
  { release: old, renderer, variant, documents }: Rendering,
  document: number,
  path: Path,
): Promise<boolean> {
  const { context, request, chart, values, effective } = old;
  const release = attempt(
    () =>
      new Release(
        context,
        request,
        edits.reduce((mixed, { change }) => change?.(mixed) ?? mixed, chart),
      ),
  );
  if (release instanceof Failure) return false;
  const changes = edits.flatMap(({ value }) => (value ? [value] : []));
  const mixed = await renderer.render(release, { ...variant, values: overriding(values, effective, changes) });
  if (!('documents' in mixed)) return false;
  const [before, after] = [documents[document], counterparts(documents, mixed.documents)[document]];
  return !isDeepStrictEqual(valueAt(before?.value, path), valueAt(after?.value, path));
}

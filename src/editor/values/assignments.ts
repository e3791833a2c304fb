/** Values that are named as `a.b`: in Argo CD's `parameters`, helmfile's `set`, Flux's `targetPath` and `--set`. */
import { groupBy, memoize } from '../../base/collections.ts';
import type { Span } from '../../base/span.ts';
import { startsWith } from '../../model/field-path.ts';
import { fileOf, isSamePlace, type Origin, type Path } from '../../model/origin.ts';
import { unlessFailing } from '../../model/rendered.ts';
import { causedBy } from '../../model/write.ts';
import { parseAssignments } from '../../render/helm/values/set-flag.ts';
import { yamlCursorAt } from '../../yaml/cursor.ts';
import { lineAround } from '../../yaml/lines.ts';
import type { Cursor, View } from '../assistant.ts';
import { type ChartValue, releasesIn } from './releases.ts';
import { addressOf, stepsTo } from './sites.ts';

const KEY_BEFORE = /(?:\\.|[\w/-])*$/;
const KEY_AFTER = /^(?:\\.|[\w/-])*/;
const PARENTS = /(?<![^\s"',=])(?:(?:\\.|[\w/-])+(?:\[\d+\])*\.)*$/;

/** One key of such a name. */
export interface AssignedKey {
  readonly span: Span;
  readonly word: string;
  /** The mapping that holds it. */
  readonly parents: readonly ChartValue[];
}

const assignmentsByFile = memoize(({ world }: View) => {
  const all = releasesIn(world).flatMap((deployed) =>
    deployed.release.request.values.flatMap((layer) =>
      layer.kind === 'values' ? [] : [{ deployed, layer, origin: layer.assignment.origin }],
    ),
  );
  return groupBy(all, ({ origin }) => fileOf(origin));
});

export const valuesAssignedBy = (view: View, at: Origin): ChartValue[] =>
  (assignmentsByFile(view).get(fileOf(at)) ?? [])
    .filter(({ origin }) => isSamePlace(origin, at))
    .flatMap(({ deployed, layer }) =>
      parseAssignments(layer.kind, layer.assignment).map(({ path }) => ({ ...deployed, keys: path })),
    );

export function assignedKeyAt(view: View, cursor: Cursor): AssignedKey | undefined {
  const { file, text, offset } = cursor;
  const assignments = (assignmentsByFile(view).get(file) ?? []).filter(({ origin }) => isNamedAt(origin, cursor));
  const [first] = assignments;
  if (!first) return undefined;
  const line = lineAround(text, offset);
  const before = text.slice(line.start, offset);
  const start = offset - (KEY_BEFORE.exec(before)?.[0].length ?? 0);
  const end = offset + (KEY_AFTER.exec(text.slice(offset, line.end))?.[0].length ?? 0);
  const parents = PARENTS.exec(text.slice(line.start, start))?.[0];
  // In a command, what follows the `=` looks just the same.
  const isName = first.origin.kind !== 'text' || /^[\w./\\[\]-]*=/.test(text.slice(end, line.end));
  if (parents === undefined || !isName || text.startsWith('--', start)) return undefined;
  const keys = keysIn(parents, first.origin);
  const word = text.slice(start, end).replace(/\\+(.)/g, '$1');
  return keys && { span: { start, end }, word, parents: assignments.map(({ deployed }) => ({ ...deployed, keys })) };
}

const keysIn = (parents: string, at: Origin): Path | undefined =>
  unlessFailing(() => parseAssignments('set', causedBy(at, `${parents}key=`)))?.[0]?.path.slice(0, -1);

function isNamedAt(origin: Origin, { text, offset }: Cursor): boolean {
  if (origin.kind === 'text') return !origin.computed && origin.start <= offset && offset <= origin.end;
  const steps = addressOf(origin)?.steps;
  const at = steps && yamlCursorAt(text, offset);
  if (!at || (at.inner ?? at).on !== 'value') return false;
  // Argo CD's parameter has the origin of its value.
  return startsWith(stepsTo(at), steps.at(-1) === 'value' ? steps.with(-1, 'name') : steps);
}

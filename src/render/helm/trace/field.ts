import type { Span } from '../../../base/span.ts';
import { isMapping } from '../../../model/field.ts';
import type { Labelled, Origin, Path } from '../../../model/origin.ts';
import { isPacked } from '../chart/file.ts';
import { valueAt } from '../run/documents.ts';
import type { Rendering } from '../run/rendering.ts';
import { mentions, prints } from '../templates/actions.ts';
import type { Mark } from '../templates/marks.ts';
import { actionsUnder, isInDefine } from '../templates/outline.ts';
import { spellPath } from '../values/merge.ts';
import { type FieldSource, sourceOf } from './marked-output.ts';
import { type ChartValue, copiedFrom, valuesBehind } from './values.ts';

interface Traced {
  readonly at: Origin;
  readonly related: readonly Labelled[];
}

/** The template line that writes a field, or the key that encloses it, and the values that go into it. */
export async function traceField(rendering: Rendering, document: number, path: Path): Promise<Traced> {
  const { release } = rendering.setup;
  const source = await sourceOf(rendering, document, path);
  if (!source) return { at: release.request.at, related: [] };
  const last = source.marks.at(-1);
  const value = valueAt(rendering.output.documents[document]?.value, path);
  const isOwnLine = last?.depth === path.length;
  const isScalar = value !== undefined && !isMapping(value) && !Array.isArray(value);
  const actions = last ? actionsUnder(last.mark) : source.file.actions;
  const isComputed = value !== undefined && (!isOwnLine || (isScalar && actions.some(prints)));
  const inputs = isComputed
    ? await valuesBehind(rendering, { document, path, actions, isOwnLine, member: source.member })
    : [];
  const file = last?.mark.file ?? source.file;
  if (file.isPacked) return inPackedChart(source, inputs, value);
  const span = last ? spanOf(last.mark, isOwnLine && isScalar) : source.file.actions.find(prints);
  const [input] = inputs;
  if (input && inputs.length === 1 && input.field.value === value && declaresHook(path, isOwnLine))
    return { at: input.field.origin, related: [{ at: file.at(span), label: 'the template writes it here' }] };
  return { at: file.at(span), related: (await Promise.all(inputs.map(withUpstream))).flat() };
}

/**
 * Labels a value. If a parent chart wrote it into an Application, the values of that chart come first, since it is
 * edited there.
 */
async function withUpstream(input: ChartValue): Promise<Labelled[]> {
  const { origin } = input.field;
  const upstream =
    origin.kind === 'template'
      ? (await origin.render.trace(origin.document, origin.path)).related
      : (await copiedFrom(input.field)).map(labelled);
  return [...upstream, labelled(input)];
}

/** A hook is declared where its words are written, which may be in the values. */
function declaresHook(path: Path, isOwnLine: boolean): boolean {
  const key = String(path.at(-1));
  return isOwnLine ? key === 'helm.sh/hook' : key.startsWith('helm.sh/hook');
}

/** As `traceField`, but for a field from a helper: the first call of one under the nearest key of the object's own file. */
export async function traceCaller(rendering: Rendering, document: number, path: Path): Promise<Traced> {
  const [traced, source] = await Promise.all([
    traceField(rendering, document, path),
    sourceOf(rendering, document, path),
  ]);
  if (!source || source.file.isPacked) return traced;
  const own = source.marks.findLast(({ mark }) => mark.file === source.file && !isInDefine(mark));
  if (own?.depth === path.length) return traced;
  const actions = own ? actionsUnder(own.mark) : source.file.actions;
  const call = actions.find((action) => mentions(action, 'include', 'template'));
  if (!call) return traced;
  const inHelper = source.marks.at(-1) === own ? [] : [{ at: traced.at, label: 'the helper writes it here' }];
  return { at: source.file.at(call), related: [...inHelper, ...traced.related] };
}

const labelled = ({ path, field }: ChartValue): Labelled => ({
  at: field.origin,
  label: `the value ${spellPath(path)}`,
});

/** A packed file cannot be edited, so the trace leads to a value that was set outside it, or else to the dependency. */
function inPackedChart({ file, member }: FieldSource, inputs: readonly ChartValue[], value: unknown): Traced {
  const entry = member.entry?.at('name');
  const at = entry && !isPacked(entry) ? entry.origin : file.at();
  const whole = inputs.find(({ field }) => field.text() === undefined || field.text() === String(value));
  const reads = whole ? `, which reads the value ${spellPath(whole.path)}` : '';
  const inPackage = { at, label: `${file.name} of the packaged chart ${member.chart.name}${reads}` };
  if (whole && !isPacked(whole.field)) return { at: whole.field.origin, related: [inPackage] };
  return { at, related: [inPackage, ...inputs.filter(({ field }) => !isPacked(field)).map(labelled)] };
}

function spanOf({ start, valueStart, end }: Mark, ofValue: boolean): Span {
  return ofValue && valueStart < end ? { start: valueStart, end } : { start, end };
}

/** Finds the template line that writes a rendered field, and the values that go into it. */
import { type Field, isMapping } from '../../../model/field.ts';
import type { Labelled, Origin, Path } from '../../../model/origin.ts';
import { isPacked } from '../chart/file.ts';
import type { Written } from '../engine/execute.ts';
import { valueAt } from '../release/documents.ts';
import { type Rendering, renderingOf } from '../release/rendering.ts';
import { spellPath } from '../values/merge.ts';
import { TracedDocument } from './document.ts';
import type { ChartValue } from './values.ts';

interface Trace {
  readonly at: Origin;
  readonly related: readonly Labelled[];
}

/** The template line that writes a field, or the key that encloses it, and the values that go into it. */
export function traceField(rendering: Rendering, index: number, path: Path): Trace {
  const document = new TracedDocument(rendering, index);
  const line = document.lineOf(path);
  const value = valueAt(document.value, path);
  const isOwnLine = line?.depth === path.length;
  const isScalar = value !== undefined && !isMapping(value) && !Array.isArray(value);
  const inputs = value !== undefined && path.length && (!isOwnLine || isScalar) ? document.valuesOf(path) : [];
  const file = line?.file ?? document.written.file;
  if (file.isPacked) return inPackedChart(document.written, inputs, value);
  const ofValue = line && isOwnLine && isScalar && line.valueStart < line.end;
  const at = file.at(
    ofValue ? { start: line.valueStart, end: line.end } : (line ?? document.writersOf(path)[0]?.piece.place),
  );
  const [input] = inputs;
  if (input && inputs.length === 1 && input.field.value === value && declaresHook(path, isOwnLine))
    return { at: input.field.origin, related: [{ at, label: 'the template writes it here' }] };
  return { at, related: inputs.flatMap((each) => [...upstreamOf(each.field), labelled(each)]) };
}

/** If a parent chart wrote a value into an Application, the values of that chart, since it is edited there. */
function upstreamOf({ origin }: Field): readonly Labelled[] {
  const host = origin.kind === 'embedded' ? origin.host : origin;
  const parent = host.kind === 'template' ? renderingOf(host.render) : undefined;
  if (host.kind !== 'template' || !parent?.renderer.isEngine) return [];
  if (origin.kind !== 'embedded') return traceField(parent, host.document, host.path).related;
  return new TracedDocument(parent, host.document).valuesOf(host.path, origin.path).map(labelled);
}

/** A hook is declared where its words are written, which may be in the values. */
function declaresHook(path: Path, isOwnLine: boolean): boolean {
  const key = String(path.at(-1));
  return isOwnLine ? key === 'helm.sh/hook' : key.startsWith('helm.sh/hook');
}

/** As `traceField`, but a field that a helper writes is traced to the call of that helper in the object's own file. */
export function traceCaller(rendering: Rendering, index: number, path: Path): Trace {
  const traced = traceField(rendering, index, path);
  const document = new TracedDocument(rendering, index);
  const { file } = document.written;
  const { place, printed } = document.writersOf(path)[0]?.piece ?? {};
  if (
    file.isPacked ||
    !printed ||
    !place ||
    !/\b(?:include|template)\b/.test(place.source.text.slice(place.start, place.end))
  )
    return traced;
  const isInHelper = document.writersOf(path.slice(0, document.lineOf(path)?.depth)).length > 1;
  const inHelper = isInHelper ? [{ at: traced.at, label: 'the helper writes it here' }] : [];
  return { at: file.at(place), related: [...inHelper, ...traced.related] };
}

const labelled = ({ path, field }: ChartValue): Labelled => ({
  at: field.origin,
  label: `the value ${spellPath(path)}`,
});

/** A packed file cannot be edited, so the trace leads to a value that was set outside it, or else to the dependency. */
function inPackedChart({ file, member }: Written, inputs: readonly ChartValue[], value: unknown): Trace {
  const entry = member.entry?.at('name');
  const at = entry && !isPacked(entry) ? entry.origin : file.at();
  const whole = inputs.find(({ field }) => field.text() === undefined || field.text() === String(value));
  const reads = whole ? `, which reads the value ${spellPath(whole.path)}` : '';
  const inPackage = { at, label: `${file.name} of the packaged chart ${member.chart.name}${reads}` };
  if (whole && !isPacked(whole.field)) return { at: whole.field.origin, related: [inPackage] };
  return { at, related: [inPackage, ...inputs.filter(({ field }) => !isPacked(field)).map(labelled)] };
}

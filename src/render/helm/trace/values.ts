import { memoize, uniqueBy } from '../../../base/collections.ts';
import type { Span } from '../../../base/span.ts';
import type { Field } from '../../../model/field.ts';
import type { Origin, Path } from '../../../model/origin.ts';
import { lineAt } from '../../../yaml/lines.ts';
import { inputsOf } from '../../gotemplate/provenance/inputs.ts';
import type { Writer } from '../../gotemplate/provenance/writers.ts';
import type { Traced } from '../../gotemplate/run/traced.ts';
import type { Place } from '../../gotemplate/syntax/tree.ts';
import type { ChartFile } from '../chart/file.ts';
import { fileOfSource } from '../engine/parse.ts';
import type { Release } from '../release/release.ts';

export interface ChartValue {
  readonly path: Path;
  /** It is absent if nothing sets the value. */
  readonly field: Field;
}

/** The values that feed something that a template worked out, or a span of its text. */
export function valuesBehind({ effective }: Release, traced: Traced, span?: Span): ChartValue[] {
  const paths = inputsOf(traced, span).flatMap((input) =>
    input.is === 'value' && input.path.length ? [input.path] : [],
  );
  return uniqueBy(paths, (path) => path.join('\0')).map((path) => ({ path, field: effective.at(...path) }));
}

/** The action that wrote a character, or else its line of plain text. */
export function originOfWriter(release: Release, writer: Writer | undefined): Origin | undefined {
  if (!writer) return undefined;
  const { place, printed } = writer.piece;
  return fileOfSource(release.chart, place.source)?.at(
    printed ? place : lineAt(place.source.text, place.start + writer.offset),
  );
}

/** Where a part of a template is written. A text that `tpl` runs is looked for among the values and the chart's files. */
export function originOfPlace(release: Release, { source, start, end }: Place): Origin {
  const { text, caller } = source;
  const holdsText = (file: ChartFile) => file.bytes.length === Buffer.byteLength(text) && file.text === text;
  const file =
    fileOfSource(release.chart, source) ?? release.enabled.flatMap(({ chart }) => chart.files).find(holdsText);
  if (file) return file.at({ start, end });
  const written = text.slice(start, end);
  const strings = templatesInValues(release);
  const whole = strings.find(({ value }) => value === text);
  if (whole) return whole.withinAt(written, start);
  // The text may be what `toYaml` made of several values, or a literal in the call.
  const action = text.slice(text.lastIndexOf('{{', start), text.indexOf('}}', end - 2) + 2);
  const part = strings.find((field) => field.string()?.includes(action));
  if (part || !caller) return part?.within(written) ?? release.request.at;
  const offset = caller.source.text.slice(caller.start, caller.end).indexOf(written);
  const inLiteral = {
    source: caller.source,
    start: caller.start + offset,
    end: caller.start + offset + written.length,
  };
  return originOfPlace(release, offset < 0 ? caller : inLiteral);
}

const templatesInValues = memoize(({ effective }: Release): readonly Field[] =>
  [...effective.leaves()].map(([, field]) => field).filter((field) => field.string()?.includes('{{')),
);

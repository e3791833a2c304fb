import { uniqueBy } from '../../../base/collections.ts';
import type { Span } from '../../../base/span.ts';
import type { Field } from '../../../model/field.ts';
import type { Origin, Path } from '../../../model/origin.ts';
import { inputsOf } from '../../gotemplate/provenance/inputs.ts';
import type { Traced } from '../../gotemplate/run/traced.ts';
import type { Place } from '../../gotemplate/syntax/tree.ts';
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

/** Where a part of a template is written. A text that `tpl` runs is looked for among the values and the chart's files. */
export function originOfPlace(release: Release, place: Place): Origin | undefined {
  const { source, start, end } = place;
  const files = release.enabled.flatMap(({ chart }) => chart.files);
  const file =
    fileOfSource(source) ??
    files.find(
      ({ bytes, isTemplate }) =>
        !isTemplate &&
        bytes.length >= source.text.length &&
        bytes.includes(source.text) &&
        bytes.toString() === source.text,
    );
  if (file) return file.at({ start, end });
  const written = source.text.slice(start, end);
  const strings = [...release.effective.leaves()]
    .map(([, field]) => field)
    .filter((field) => field.string()?.includes('{{'));
  const whole = strings.find(({ value }) => value === source.text);
  if (whole) return whole.withinAt(written, start);
  // The text may be what `toYaml` made of several values.
  const action = source.text.slice(source.text.lastIndexOf('{{', start), source.text.indexOf('}}', end - 2) + 2);
  return strings.find((field) => field.string()?.includes(action))?.within(written);
}

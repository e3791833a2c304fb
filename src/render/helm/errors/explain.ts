/** Says where a render failed, and which value caused it. */
import { lineAt } from '../../../yaml/lines.ts';
import type { ErrorKind, TemplateError } from '../../gotemplate/errors.ts';
import { piecesIn } from '../../gotemplate/provenance/align.ts';
import { writersOf } from '../../gotemplate/provenance/writers.ts';
import type { Traced } from '../../gotemplate/run/traced.ts';
import type { Written } from '../engine/execute.ts';
import type { ManifestFault } from '../engine/manifests.ts';
import { fileOfSource } from '../engine/parse.ts';
import type { NamedFile } from '../engine/templates.ts';
import type { Release } from '../release/release.ts';
import { originOfPlace, originOfWriter, valuesBehind } from '../trace/values.ts';
import { spellPath } from '../values/merge.ts';
import { asClause, type ChartError } from './error.ts';

/** What Helm gives each template. Only a slip looks for one of these anywhere else, or spells one in another way. */
const BUILT_IN = /^(?:values?|release|chart|capabilities|template|files)$/i;

const OPENINGS: Partial<Record<ErrorKind, string>> = {
  declined: 'synclint does not implement ',
  limit: 'the template is stopped, as ',
};

const isNothing = ({ value }: Traced): boolean => value === undefined || value === null || value === '';

export function explainTemplate(release: Release, { file, error }: NamedFile & { error: TemplateError }): ChartError {
  const { kind, message, subject, frames } = error;
  const places = [error.place, ...frames.map(({ place }) => place)];
  // The text that `tpl` runs is in no template, so the call stands for it.
  const depth = places.findIndex(({ source }) => fileOfSource(release.chart, source));
  const at = originOfPlace(release, places[depth] ?? error.place);
  const called = frames.slice(depth).flatMap(({ name }) => name ?? []);
  // A checksum includes a whole template, which is then the one at fault.
  const included = called.find((name) => release.find(name));
  // A helper that demands a value may write what others depend on, so it is not one to do without.
  const helper = kind === 'demand' || called[0] === included ? undefined : called[0];
  const expanded = frames.slice(0, depth).findLast(({ template }) => template)?.template;
  const { because, ...blame } = blameFor(release, error, expanded);
  const isOfText = depth > 0 && (kind === 'syntax' || kind === 'undefined-function');
  const opening = isOfText ? 'tpl cannot parse its text: ' : (OPENINGS[kind] ?? '');
  return {
    kind: isOfText ? 'execution' : kind,
    cause: asClause(opening + message + because),
    at,
    file: (included && release.find(included)?.file) || file,
    included,
    helper,
    subject,
    ...blame,
  };
}

/** The value behind an error, or else behind the text that `tpl` was running. `because` ends the message. */
function blameFor(
  release: Release,
  { kind, message, subject, causes: [cause] }: TemplateError,
  expanded: Traced | undefined,
): Pick<ChartError, 'value' | 'lacks'> & { because: string } {
  const slip = cause && slipIn(cause);
  if (slip !== undefined) return { because: slip };
  const lacks = cause && isNothing(cause) ? (subject ? 'parent' : 'value') : undefined;
  const [value] = [cause, expanded].flatMap((traced) => (traced ? valuesBehind(release, traced) : []));
  if (!value) return { because: '', lacks };
  const name = spellPath(value.path);
  const isNamed = kind === 'demand' || message.includes(`.Values.${name}`);
  const because = value.field.present ? `, from the value ${name}` : `, as the value ${name} is not set`;
  return { because: isNamed ? '' : because, value: value.path, lacks };
}

/** If a built-in object is missing, says why. */
function slipIn(cause: Traced): string | undefined {
  if (cause.is !== 'entry') return undefined;
  const { of, key, place } = cause;
  const isOfDot = 'name' in place && place.name === '.' && !(of.is === 'entry' && of.place === place);
  if (isOfDot && BUILT_IN.test(String(key)) && isNothing(cause))
    return of.is === 'given' ? '; Helm has no such object' : `; the dot is not the chart's root here, which is $`;
  const isOfBuiltIn = of.is === 'entry' && of.of.is === 'given' && of.key !== 'Values' && BUILT_IN.test(String(of.key));
  return isOfBuiltIn ? '' : undefined;
}

export function explainManifest(release: Release, { file, output }: Written, fault: ManifestFault): ChartError {
  const line = lineAt(output.value, Math.min(fault.offset, Math.max(output.value.trimEnd().length - 1, 0)));
  const writer = writersOf(output, line.start).findLast(({ piece }) => fileOfSource(release.chart, piece.place.source));
  const at = originOfWriter(release, writer) ?? file.at();
  if (fault.isLimit) return { kind: 'limit', cause: `what it writes cannot be read: ${fault.cause}`, at, file };
  if (fault.isUncertain)
    return { kind: 'declined', cause: `only Helm can tell whether it writes YAML, as ${fault.cause}`, at, file };
  // `image: {{ .Values.name }}:{{ .Values.tag }}` is not YAML until the tag is given.
  const lineEnd = output.value.indexOf('\n', line.end);
  const empty = [...piecesIn(output, { start: line.start, end: lineEnd < 0 ? output.value.length + 1 : lineEnd + 1 })]
    .flatMap(([{ printed }]) => (printed ? valuesBehind(release, printed).filter(() => isNothing(printed)) : []))
    .find(({ field }) => (field.value ?? '') === '');
  const because = empty ? `, as the value ${spellPath(empty.path)} is empty` : '';
  const cause = asClause(`the template does not write a valid manifest: ${fault.cause}${because}`);
  return { kind: 'yaml', cause, at, file, value: empty?.path, lacks: empty && 'value' };
}

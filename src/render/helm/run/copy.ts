/** Helm never sees the repository, only a copy of the chart that is made here from the checked file tree. */

import { isUtf8 } from 'node:buffer';
import { cachePer, memoize } from '../../../base/collections.ts';
import { splice } from '../../../base/span.ts';
import { toBase64, unicodeEscape } from '../../../base/text.ts';
import { digest } from '../../../host/cache.ts';
import type { Field } from '../../../model/field.ts';
import { causedBy, listOf, withEntries } from '../../../model/write.ts';
import type { ChartFile } from '../chart/file.ts';
import type { Chart } from '../chart/load.ts';
import { isSchema, isSelfContained } from '../chart/schema.ts';
import { actionsIn, definedBy, enclosing } from '../templates/actions.ts';
import { define, standIns } from '../templates/calls.ts';
import { unservedEdits } from './capabilities.ts';
import { anchorEdits } from './mark-anchors.ts';
import type { Release } from './release.ts';
import type { Variant } from './variant.ts';

const HOOK_KEY = /helm\.sh\/hook(?![-\w])/g;
export const HIDDEN_HOOK_KEY = 'helm.sh/h00k';
export const LOOKUP_REACHED = 'synclint reached lookup ';

export interface Copy {
  /** Equal for equal copies. */
  readonly id: string;
  files(): Map<string, string | Buffer>;
}

interface Entry {
  readonly path: string;
  readonly file: ChartFile;
  readonly chart: Chart;
}

/**
 * Each file by its path in the copy. `.helmignore` is left out, since it was applied when the chart was loaded, and so
 * are the lock files, which may not match the subcharts in the copy.
 */
const layoutOf = memoize((root: Chart) => {
  const place = (chart: Chart, directory: string): Entry[] => [
    ...chart.files
      .filter(({ name }) => !['.helmignore', 'Chart.lock', 'requirements.lock'].includes(name))
      .map((file) => ({ path: directory + file.name, file, chart })),
    ...chart.subcharts.flatMap((subchart, index) => place(subchart, `${directory}charts/${index}/`)),
  ];
  const entries = place(root, '');
  return { entries, id: digest(entries.flatMap(({ path, file }) => [path, file.bytes])) };
});

/** Most renders of a chart edit a file in the same way, and a template of CRDs can have megabytes. */
const editedTexts = cachePer<Entry, string, string>();
const digests = cachePer<Chart, string, string>();
const digestOf = (chart: Chart, text: string): string => digests(chart, text, () => digest([text]));

export function copyOf(release: Release, variant: Variant): Copy {
  const { entries, id } = layoutOf(release.chart);
  const changes = new Map<string, string | null>();
  for (const entry of entries) {
    const content = changed(entry, release, variant);
    if (content !== undefined) changes.set(entry.path, content);
  }
  if (release.request.defaults) changes.set('values.yaml', hideHooks(toYaml(release.request.defaults), variant));
  // Of two definitions, Helm takes the one in the file that sorts first (see its `sortTemplates`).
  changes.set('templates/_-synclint.tpl', helpers(release, variant));
  if (variant.upgrade) {
    // `helm template` has no flag for the revision, so a template sets it. All charts share one `.Release` map, and
    // Helm renders the deepest file first.
    const depth = entries.reduce((deepest, { path }) => Math.max(deepest, path.split('/').length), 0);
    const text = `{{- $_ := set .Release "Revision" ${variant.upgrade.revision} -}}`;
    changes.set(`templates/${'z/'.repeat(depth)}synclint.yaml`, text);
  }
  return {
    id: digest([
      id,
      ...[...changes].flatMap(([path, content]) => [path, content ? digestOf(release.chart, content) : `${content}`]),
    ]),
    files() {
      const files = new Map<string, string | Buffer>(entries.map(({ path, file }) => [path, file.bytes]));
      for (const [path, content] of changes) {
        if (content === null) files.delete(path);
        else files.set(path, content);
      }
      return files;
    },
  };
}

/** A file's new text, `null` to leave it out, or `undefined` to copy it. */
function changed(entry: Entry, release: Release, variant: Variant): string | null | undefined {
  const { file, chart } = entry;
  if (isSchema(file)) return variant.withoutSchemas || !isSelfContained(file) ? null : undefined;
  if (file.name === 'Chart.yaml' || file.name === 'requirements.yaml') return metadata(file, chart, release, variant);
  const marks = variant.marked ? (anchorEdits(release.chart).get(file) ?? []) : [];
  const edits = [...(release.pins.get(file) ?? []), ...unservedEdits(file, release)];
  const isDropped = variant.dropped?.includes(file);
  const hidesHooks = variant.unhooked && (file.isTemplate || file.name === 'values.yaml');
  if (!marks.length && !edits.length && !isDropped && !hidesHooks && !needsRecoding(file)) return undefined;
  return editedTexts(entry, JSON.stringify([variant.marked, variant.unhooked, isDropped, edits]), () => {
    const text = hideHooks(splice(file.text, [...marks, ...edits]), variant);
    return isDropped ? onlyDefines(text) : text;
  });
}

/**
 * Helm 3 reads values in UTF-16 and Helm 4 does not, so both get UTF-8, or the result would depend on which is
 * installed. Bytes that are not UTF-8 decode without a replacement character only after a byte-order mark.
 */
const needsRecoding = (file: ChartFile): boolean =>
  file.name === 'values.yaml' && !isUtf8(file.bytes) && !file.text.includes('\uFFFD');

export const hideHooks = (text: string, { unhooked }: Variant): string =>
  unhooked ? text.replace(HOOK_KEY, HIDDEN_HOOK_KEY) : text;

/** JSON, without the raw characters that YAML refuses or reads as line ends. */
export const toYaml = (field: Field): string =>
  JSON.stringify(field.value ?? {}).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, unicodeEscape);

function metadata(file: ChartFile, chart: Chart, release: Release, { nextVersion }: Variant): string | undefined {
  const suffix = chart === release.chart ? release.request.versionSuffix?.replace(/^\+/, '') : undefined;
  if (!chart.missing.size && !nextVersion && !suffix) return undefined;
  const set = (field: Field, key: string, value: unknown) => withEntries(field, [[key, causedBy(field, value)]]);
  // A subchart whose version leaves the range would lose its alias.
  const kept = chart.dependencies
    .filter((entry) => !chart.missing.has(entry))
    .map((entry) => (nextVersion ? set(entry, 'version', '>=0.0.0-0') : entry));
  let content = set(chart.metadata, 'dependencies', listOf(kept, chart.metadata).value);
  if (file.name === 'requirements.yaml')
    return toYaml(causedBy(content, { dependencies: content.at('dependencies').value }));
  for (const key of nextVersion ? ['version', 'appVersion'] : []) {
    const version = content.at(key).text();
    if (version) content = set(content, key, successor(version));
  }
  const version = content.at('version').text()?.split('+')[0];
  return toYaml(suffix && version ? set(content, 'version', `${version}+${suffix}`) : content);
}

/** The version with 1 added to its last number. Build metadata and digests do not count. */
export function successor(version: string): string {
  const end = version.search(/[+@]|$/);
  const last = [...version.slice(0, end).matchAll(/\d+/g)].at(-1);
  if (!last) return `${version.slice(0, end)}1${version.slice(end)}`;
  return splice(version, [{ start: last.index, end: last.index + last[0].length, text: String(BigInt(last[0]) + 1n) }]);
}

/**
 * The template with everything but its `define` blocks blanked. Line breaks stay, so that errors in those helpers name
 * the right lines.
 */
function onlyDefines(text: string): string {
  let [result, offset] = ['', 0];
  for (const action of actionsIn(text)) {
    const isInside = enclosing(action).some(definedBy);
    const before = text.slice(offset, action.start);
    const own = text.slice(action.start, action.end);
    const blank = (part: string) => part.replace(/[^\n]+/g, '');
    result += (isInside ? before : blank(before)) + (isInside || definedBy(action) ? own : blank(own));
    offset = action.end;
  }
  return result;
}

function helpers({ calls }: Release, { flipped = [], upgrade, lookupFails, stubs }: Variant): string {
  const installed = toBase64(JSON.stringify(upgrade?.installed ?? {}));
  const answer = lookupFails
    ? `{{ fail (print "${LOOKUP_REACHED}" (first .)) }}`
    : `{{ get (b64dec "${installed}" | fromJson) (printf "%v/%v" (index . 2) (index . 4)) | default dict | toJson }}`;
  return [
    standIns(new Set(calls.map(({ standIn }) => standIn)), flipped),
    define('synclint.answer', answer),
    ...[...(stubs ?? [])].map(([name, body]) => define(name, body)),
  ].join('');
}

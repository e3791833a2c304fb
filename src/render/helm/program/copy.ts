/** Helm never sees the repository, only a copy of the chart that is made here from the checked file tree. */

import { splice, type TextEdit } from '../../../base/span.ts';
import { toBase64, unicodeEscape } from '../../../base/text.ts';
import type { Field } from '../../../model/field.ts';
import { causedBy, listOf, withEntries } from '../../../model/write.ts';
import { TIMES } from '../../gotemplate/run/call.ts';
import { functionOf, literalOf } from '../../gotemplate/syntax/operands.ts';
import type { ChartFile } from '../chart/file.ts';
import type { Chart } from '../chart/load.ts';
import { apiTestsIn, commandsOfFile } from '../engine/search.ts';
import { apisOf, isBuiltInApi } from '../release/capabilities.ts';
import type { Release } from '../release/release.ts';
import type { Variant } from '../release/variant.ts';
import { versionsIn } from '../release/versions.ts';

/**
 * `.helmignore` was applied when the chart was loaded, and the lock files may not match the subcharts of the copy. The
 * schema has been checked, and Helm would follow its references to any address.
 */
const LEFT_OUT = ['.helmignore', 'Chart.lock', 'requirements.lock', 'values.schema.json'];

/** Each file by its path in the copy. No edit adds or removes a line, so Helm's errors name the right ones. */
export function copyOf(release: Release, variant: Variant): Map<string, string | Buffer> {
  const place = (chart: Chart, directory: string): [string, string | Buffer][] => [
    ...chart.files
      .filter(({ name }) => !LEFT_OUT.includes(name))
      .flatMap((file) =>
        contentOf(file, chart, release, variant).map(([name, content]): [string, string | Buffer] => [
          directory + name,
          content,
        ]),
      ),
    ...chart.subcharts.flatMap((subchart, index) => place(subchart, `${directory}charts/${index}/`)),
  ];
  const files = new Map(place(release.chart, ''));
  if (release.request.defaults) files.set('values.yaml', toYaml(release.request.defaults));
  // Of two definitions, Helm takes the one in the file that sorts first (see its `sortTemplates`).
  files.set('templates/_-synclint.tpl', helpers(variant));
  if (variant.upgrade) {
    // `helm template` has no flag for the revision, so a template sets it. All charts share one `.Release` map, and
    // Helm renders the deepest file first.
    const depth = Math.max(...[...files.keys()].map((path) => path.split('/').length));
    files.set(
      `templates/${'z/'.repeat(depth)}synclint.yaml`,
      `{{- $_ := set .Release "Revision" ${variant.upgrade.revision} -}}`,
    );
  }
  return files;
}

function contentOf(file: ChartFile, chart: Chart, release: Release, variant: Variant): [string, string | Buffer][] {
  const { name } = file;
  if (name === 'Chart.yaml' || name === 'requirements.yaml')
    return [[name, toYaml(metadata(file, chart, release, variant))]];
  // Helm 3 reads values in UTF-16 and Helm 4 does not, so both get UTF-8.
  if (name === 'values.yaml') return [[name, file.text]];
  const edits = file.isTemplate ? editsOf(file, release, variant) : [];
  const content = edits.length ? splice(file.text, edits) : file.bytes;
  // A file whose name starts with an underscore writes nothing, and its helpers stay.
  return [[variant.dropped?.includes(file) ? name.replace(/[^/]+$/, '_$&') : name, content]];
}

/** Sets the clock, answers `lookup`, and hides the APIs that Helm always has and the target lacks. */
function editsOf(file: ChartFile, release: Release, { isFlipped, upgrade }: Variant): TextEdit[] {
  const time = new Date(TIMES[isFlipped ? 1 : 0] * 1000).toISOString().slice(0, 19);
  const calls = commandsOfFile(file).flatMap((command): TextEdit[] => {
    const { head, args } = command;
    const [name, start, last] = [functionOf(command), head.start, args[3]];
    if (name === 'now') return [{ start, end: start + name.length, text: `(toDate "2006-01-02T15:04:05" "${time}")` }];
    if (name !== 'lookup' || !upgrade || !last) return [];
    return [
      { start, end: head.end, text: 'list' },
      { start: last.end, end: last.end, text: ' | include "synclint.lookup" | fromJson' },
    ];
  });
  const unserved = apiTestsIn(file).flatMap((command) => {
    const [api, [argument]] = [literalOf(command), command.args];
    return argument && api !== undefined && isBuiltInApi(api) && !apisOf(release).has(api)
      ? [{ start: argument.start, end: argument.end, text: '"unserved"' }]
      : [];
  });
  return [...calls, ...unserved];
}

/** JSON, without the raw characters that YAML refuses or reads as line ends. */
export const toYaml = (field: Field): string =>
  JSON.stringify(field.value ?? {}).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, unicodeEscape);

function metadata(file: ChartFile, chart: Chart, release: Release, variant: Variant): Field {
  const set = (field: Field, key: string, value: unknown) => withEntries(field, [[key, causedBy(field, value)]]);
  // A subchart whose version leaves the range would lose its alias.
  const kept = chart.dependencies
    .filter((entry) => !chart.missing.has(entry))
    .map((entry) => (variant.nextVersion ? set(entry, 'version', '>=0.0.0-0') : entry));
  const dependencies = kept.length ? listOf(kept, chart.metadata).value : undefined;
  if (file.name === 'requirements.yaml') return causedBy(chart.metadata, { dependencies });
  const member = { parent: chart === release.chart ? undefined : release.members[0] };
  return (['version', 'appVersion'] as const).reduce(
    (content, key) => {
      const written = content.at(key).text();
      return written ? set(content, key, versionsIn(release, variant)(member, key, written)) : content;
    },
    set(chart.metadata, 'dependencies', dependencies),
  );
}

function helpers({ upgrade, stubs = new Map() }: Variant): string {
  const installed = toBase64(JSON.stringify(upgrade?.installed ?? {}));
  const lookup = `get (b64dec "${installed}" | fromJson) (printf "%v/%v" (index . 1) (index . 3)) | default dict | toJson`;
  // Each body is an action, since a blank one does not replace a definition.
  return [['synclint.lookup', lookup], ...[...stubs].map(([name, text]) => [name, JSON.stringify(text)])]
    .map(([name, action]) => `{{ define ${JSON.stringify(name)} }}{{ ${action} }}{{ end }}\n`)
    .join('');
}

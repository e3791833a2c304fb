/** The versions of Argo CD that the repository installs with the project's Helm chart. */

import type { Field } from '../../model/field.ts';
import { atLeast, type ShownVersion, shippedWith } from '../../model/version.ts';
import type { Repository } from '../../snapshot/repository.ts';

/** Other publishers have a chart of the same name, with other versions. */
const PUBLISHER = /argoproj(?:\.github\.io)?\/argo-helm/;
const EXACT = /^v?(\d+\.\d+\.\d+)$/;

/** Each release with the first chart that installs it, by the history of the chart's `appVersion`. */
const FIRST_CHARTS = Object.entries({
  '2.0': '3.0.0',
  '2.1': '3.13.0',
  '2.2': '3.29.0',
  '2.3': '4.0.0',
  '2.4': '4.9.0',
  '2.5': '5.8.0',
  '2.6': '5.20.0',
  '2.7': '5.30.0',
  '2.8': '5.43.0',
  '2.9': '5.51.0',
  '2.10': '5.55.0',
  '2.11': '6.8.0',
  '2.12': '7.4.0',
  '2.13': '7.7.0',
  '2.14': '7.8.0',
  '3.0': '8.0.0',
  '3.1': '8.3.0',
  '3.2': '9.1.0',
  '3.3': '9.4.0',
  '3.4': '9.5.12',
});
const FIRST_UNKNOWN_CHART = '10.1.2';

/** `undefined` if one of the charts in `files` has a range or a version that the table lacks, or may be a leftover. */
export function versionsOfCharts(repository: Repository, files: readonly string[]): ShownVersion[] | undefined {
  const charts = files
    .filter((file) => repository.mentions(file, PUBLISHER) && repository.mentions(file, 'argo-cd'))
    .flatMap((file) => repository.documentsOf(file) ?? [])
    .flatMap(chartVersionsIn);
  const shown = charts.flatMap((field) => releaseOf(field) ?? []);
  if (shown.length < charts.length) return undefined;
  if (!shown.length) return [];
  return installsOtherwise(repository) ? undefined : [...shown, ...imageTags(repository)];
}

/** Terraform, a script, a helmfile or Flux may install the chart too, at a version that is not read here. */
const installsOtherwise = (repository: Repository): boolean =>
  repository.files.some(
    (file) =>
      /\.(?:tf|tofu|sh)$|Makefile|Taskfile|helmfile/.test(file) &&
      repository.mentions(file, PUBLISHER) &&
      repository.mentions(file, /["/]argo-cd\b/),
  ) || repository.mentioning(PUBLISHER).some((file) => repository.mentions(file, /^kind: (?:Helm|OCI)Repository/m));

/** As a chart's dependency, an entry of `helmCharts`, or the source of an Application. */
function chartVersionsIn(document: Field): Field[] {
  const specs = [document.at('spec'), document.at('spec', 'template', 'spec')];
  const entries = [
    ...document.at('dependencies').items(),
    ...document.at('helmCharts').items(),
    ...specs.flatMap((spec) => [spec.at('source'), ...spec.at('sources').items()]),
  ];
  const first = (entry: Field, ...keys: string[]) => entry.at(keys.find((key) => entry.at(key).present) ?? '');
  return entries
    .filter((entry) => first(entry, 'chart', 'name').value === 'argo-cd')
    .filter((entry) => PUBLISHER.test(first(entry, 'repository', 'repo', 'repoURL').string() ?? ''))
    .map((entry) => first(entry, 'version', 'targetRevision'));
}

function releaseOf(field: Field): ShownVersion | undefined {
  const chart = EXACT.exec(field.text() ?? '')?.[1];
  if (!chart || atLeast(chart, FIRST_UNKNOWN_CHART)) return undefined;
  const number = shippedWith(chart, FIRST_CHARTS);
  return number === undefined ? undefined : { number, at: field.origin };
}

/** The values of the chart may ask for another image. They are told from other values by the keys that only they have. */
function imageTags(repository: Repository): ShownVersion[] {
  return repository
    .mentioning(/^ *(?:repoServer|configs|argo-cd):/m)
    .flatMap((file) => repository.documentsOf(file) ?? [])
    .flatMap((values) => [values, values.at('argo-cd')])
    .flatMap((values) => ['global', 'repoServer'].map((part) => values.at(part, 'image', 'tag')))
    .flatMap((tag) => {
      const number = /^v([23]\.\d+\.\d+)/.exec(tag.string() ?? '')?.[1];
      return number ? [{ number, at: tag.origin }] : [];
    });
}

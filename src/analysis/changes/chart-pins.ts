/** The places that say which version of a chart a unit gets. They are read as written, so none needs a download. */

import { cachePer } from '../../base/collections.ts';
import { basename, childPath, dirname, isDownloadedPath } from '../../base/path.ts';
import { satisfies } from '../../base/semver.ts';
import { isKustomizationFile } from '../../kube/kustomization-files.ts';
import type { Field } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import type { ArgoSource } from '../../model/units/argo.ts';
import type { HelmReleaseUnit, RepositoryView, Unit } from '../../model/world.ts';

export interface ChartPin {
  readonly name: string;
  /** Tells apart two uses of one chart in a unit. */
  readonly alias?: string | undefined;
  /** A version, a range, a tag or a Git ref. */
  readonly written: string;
  /** The version of the chart that this gave, if it is in view. */
  readonly resolved?: string | undefined;
  /** What decides it, the field that a person would edit first. */
  readonly fields: readonly Field[];
  /** The entry that brings the chart in, if the unit may hold others. */
  readonly entry?: Origin | undefined;
  /** It is the `version` of a chart whose files are in the repository, so it chooses nothing. */
  readonly isOwn?: boolean;
}

const ANY_VERSION = 'latest';

/** Many units share one chart. */
const pinsByChart = cachePer<RepositoryView, string, ChartPin[]>();

export function pinsOf(unit: Unit): ChartPin[] {
  const { repository } = unit.cluster.world;
  return [
    ...declaredPins(unit),
    ...unit.inputs.flatMap((file) => {
      if (/(^|\/)Chart\.yaml$/.test(file)) return pinsByChart(repository, file, () => pinsInChart(repository, file));
      return unit.deployer !== 'flux' && isKustomizationFile(file) ? pinsInKustomization(unit, file) : [];
    }),
  ];
}

function declaredPins(unit: Unit): ChartPin[] {
  switch (unit.deployer) {
    case 'helm-controller':
      return pinOfRelease(unit);
    case 'argo':
      return unit.sources.flatMap(pinOfSource);
    case 'helm': {
      const { name, version, at } = unit.invocation?.packaged ?? {};
      return name && at ? [{ name, written: shown(version), resolved: unit.charts[0]?.version, fields: [at] }] : [];
    }
    case 'flux':
    case 'none':
      return [];
  }
}

/** Digests and commits are cut short, as Git does. */
const shown = (version: string | undefined): string =>
  version?.replace(/\b([0-9a-f]{12})[0-9a-f]{28,}/, '$1') || ANY_VERSION;

/** The keys of a source's `ref`. Each beats those after it. */
const REF_KEYS = ['digest', 'commit', 'name', 'semver', 'tag', 'branch'];

function pinOfRelease({ source, chartSpec, chartName, charts, inputs, release }: HelmReleaseUnit): ChartPin[] {
  const [chart] = charts;
  const name = chartName ?? chart?.name;
  if (!name || !source) return [];
  // Under this strategy a made-up commit is added to the version.
  const resolved =
    chartSpec.at('reconcileStrategy').value === 'Revision' ? chart?.version.split('+')[0] : chart?.version;
  const version = chartSpec.at('version');
  if (source.reference.kind === 'HelmRepository')
    return [{ name, written: shown(version.text()), resolved, fields: [version] }];
  if (release.chart.is === 'local' && !inputs.some(isDownloadedPath) && !isDownloadedPath(release.chart.path))
    return [];
  const ref = source.object?.at('spec', 'ref');
  const fields = REF_KEYS.flatMap((key) => ref?.at(key).ifPresent() ?? []).reverse();
  const written = fields.map((field) => shown(field.text())).join('@') || ANY_VERSION;
  return ref ? [{ name, written, resolved, fields: fields.length ? fields : [ref] }] : [];
}

function pinOfSource({ field, tool, directory, charts }: ArgoSource): ChartPin[] {
  if (tool !== 'helm' || (directory !== undefined && !isDownloadedPath(directory))) return [];
  const path = field
    .at('path')
    .text()
    ?.replace(/^\.?\/?$/, '');
  const name =
    field.at('chart').text() ?? basename(path || (field.at('repoURL').text() ?? '').replace(/(\.git)?([?#].*)?$/, ''));
  const revision = field.at('targetRevision');
  const alias = field.at('helm', 'releaseName').text();
  return [
    {
      name,
      alias,
      written: shown(revision.text()),
      resolved: charts[0]?.version,
      fields: [revision],
      entry: field.origin,
    },
  ];
}

function pinsInKustomization({ cluster, charts }: Unit, file: string): ChartPin[] {
  const { repository } = cluster.world;
  const [kustomization] = (repository.textOf(file)?.includes('helmCharts') && repository.documentsOf(file)) || [];
  return (kustomization?.at('helmCharts').items() ?? []).flatMap((entry) => {
    const [name, alias] = [entry.at('name').text(), entry.at('releaseName').text()];
    if (!name || !entry.at('repo').present) return [];
    const version = entry.at('version');
    const resolved = charts.find((chart) => chart.name === name && (!alias || chart.release === alias))?.version;
    return { name, alias, written: shown(version.text()), resolved, fields: [version], entry: entry.origin };
  });
}

/** A dependency that lies in the repository has a `Chart.yaml` of its own, which speaks for it. */
function pinsInChart(repository: RepositoryView, file: string): ChartPin[] {
  const read = (name: string) => repository.documentsOf(childPath(dirname(file), name))?.[0];
  const dependenciesIn = (...names: string[]) => names.flatMap((name) => read(name)?.at('dependencies').items() ?? []);
  const locked = dependenciesIn('Chart.lock', 'requirements.lock');
  const dependencies = dependenciesIn('Chart.yaml', 'requirements.yaml').flatMap((entry): ChartPin[] => {
    const [name, version] = [entry.at('name').text(), entry.at('version')];
    if (!name || /^(file:|$)/.test(entry.at('repository').text() ?? '')) return [];
    const lock = locked
      .filter((each) => each.at('name').value === name)
      .map((each) => each.at('version'))
      .find((each) => satisfies(each.text() ?? '', version.text() ?? '*'));
    const fields = lock ? [version, lock] : [version];
    return [
      { name, alias: entry.at('alias').text(), written: shown((lock ?? version).text()), fields, entry: entry.origin },
    ];
  });
  const metadata = isDownloadedPath(file) ? undefined : read('Chart.yaml');
  const [name, version] = [metadata?.at('name').text(), metadata?.at('version')];
  const own = name && version ? [{ name, written: shown(version.text()), fields: [version], isOwn: true }] : [];
  return [...own, ...dependencies];
}

import { basename, childPath } from '../../base/path.ts';
import { Field } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import { anything, type Gap } from '../../model/rendered.ts';
import type { ChartPlace, Invocation } from '../../model/units/helm.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { ChartSource, RemoteChart } from '../../render/helm/request.ts';
import { pathsFor } from '../../scripts/shell/directories.ts';
import type { Repository } from '../../snapshot/repository.ts';

export interface ChartChoice {
  readonly at: Origin;
  readonly place: ChartPlace;
  /** Absent when there is nothing to render, and then there is a gap. */
  readonly source?: ChartSource | undefined;
  readonly gap?: Gap | undefined;
  /** Where the other relative paths start: the directory that holds the chart, if it is local. */
  readonly directories: readonly string[];
}

export interface ChartHints extends Pick<RemoteChart, 'plainHttp' | 'versionAt' | 'hasOwnLogin'> {
  readonly directories: readonly string[];
  readonly version: string | undefined;
  /** `--repo`. */
  readonly repository?: string | undefined;
  /** The URLs of the repositories that have a name. */
  readonly aliases: ReadonlyMap<string, string>;
}

/** Reads a chart's argument as Helm does: a path if there is one, else a URL or `repository/name`. */
export function chooseChart(repository: Repository, chart: Field, hints: ChartHints): ChartChoice {
  const written = chart.text() ?? '';
  const at = chart.origin;
  const { directories } = hints;
  const holdsChart = (path: string) =>
    repository.kind(path.endsWith('.tgz') ? path : childPath(path, 'Chart.yaml')) === 'file';
  for (const directory of hints.repository || !written ? [] : directories.length ? directories : [undefined]) {
    const start = directory === undefined ? [] : [directory];
    const path = pathsFor(written, start).find(holdsChart);
    if (path) return { at, place: { is: 'local', path }, source: { kind: 'local', path }, directories: start };
  }
  const remote = remoteChart(repository, written, hints);
  if (!remote) return { at, place: { is: 'unknown' }, gap: unseenChart(chart), directories };
  const place = { is: 'remote', pinned: Boolean(remote.version) || /\.tgz$|@sha256:/.test(written) } as const;
  if (isUnknown(remote.version) || isUnknown(remote.repository)) {
    const reason = `the version or repository of chart ${written} is not known`;
    return { at, place, gap: { reason, remedy: 'write it out', at, hides: anything }, directories };
  }
  return { at, place, source: remote, directories };
}

export const isLibrary = (repository: Repository, { place }: ChartChoice): boolean =>
  place.is === 'local' &&
  repository.documentsOf(childPath(place.path, 'Chart.yaml'))?.[0]?.at('type').value === 'library';

function remoteChart(repository: Repository, written: string, hints: ChartHints): RemoteChart | undefined {
  const slash = written.lastIndexOf('/');
  const prefix = written.slice(0, Math.max(slash, 0));
  const [tagged = '', digest] = written.slice(slash + 1).split('@');
  const [name = '', tag] = tagged.split(/:(.*)/);
  if (!name || isUnknown(name)) return undefined;
  const { plainHttp, hasOwnLogin } = hints;
  const versionAt = tag || digest ? undefined : hints.versionAt;
  const chart = {
    kind: 'remote',
    name,
    version: tag ?? hints.version,
    versionAt,
    digest,
    plainHttp,
    hasOwnLogin,
  } as const;
  if (hints.repository) return { ...chart, repository: hints.repository };
  if (written.startsWith('oci://')) return { ...chart, repository: prefix };
  if (/^https?:\/\//.test(written)) return { ...chart, repository: prefix, isArchive: true };
  const [alias = '', ...below] = prefix.split('/');
  const url = hints.aliases.get(alias);
  if (url) return { ...chart, repository: [url.replace(/\/$/, ''), ...below].join('/') };
  const looksLocal = pathsFor(prefix, hints.directories).some((path) => repository.kind(path));
  const isAlias = /^\w[\w.-]*$/.test(prefix) && !isUnknown(prefix) && !looksLocal && !name.endsWith('.tgz');
  return isAlias && hints.directories.length ? { ...chart, repository: undefined } : undefined;
}

/** The name of an archive holds its version. */
export function packagedOf({ source, at }: ChartChoice): Invocation['packaged'] {
  if (!source) return undefined;
  const file = source.kind === 'local' ? basename(source.path) : source.name;
  const [, name, version] = /^([^?]+?)(?:-(v?\d+\.\d[^?]*?))?\.tgz/.exec(file) ?? [];
  if (name) return { name, version, at: new Field(file, at) };
  if (source.kind === 'local') return undefined;
  const written = [source.version, source.digest].filter(Boolean).join('@');
  return {
    name: file.replace(/\?.*/, ''),
    version: written,
    at: source.versionAt?.ifPresent() ?? new Field(written, at),
  };
}

function unseenChart(chart: Field): Gap {
  const unresolved = chart.unknown || !chart.text();
  return {
    reason: `chart ${chart.text() || 'of this release'} ${unresolved ? 'is not resolved' : 'has no Chart.yaml in the repository'}`,
    remedy: 'name the chart by a literal path, or list it with its values under `charts` in .synclint.yaml',
    at: chart.origin,
    hides: anything,
  };
}

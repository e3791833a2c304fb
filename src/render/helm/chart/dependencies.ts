/** Loads the dependencies that a chart does not vendor. */

import { getOrMake } from '../../../base/collections.ts';
import { childPath, resolvePath } from '../../../base/path.ts';
import type { Field } from '../../../model/field.ts';
import type { Origin } from '../../../model/origin.ts';
import { buildFailure, type Gap } from '../../../model/rendered.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import type { LocalChart, RemoteChart } from '../request.ts';
import { checkLocalVersion, type Wanted, wantedBy } from './dependency-build.ts';
import type { ChartFile } from './file.ts';

interface Named {
  readonly name: string;
  readonly metadata: Field;
}

/** The chart that asks for them, and the ways to load one. */
export interface Dependent<Chart extends Named> extends Pick<LocalChart, 'filter' | 'builder'> {
  readonly repository: Repository;
  readonly chartFile: ChartFile;
  readonly lock: ChartFile | undefined;
  readonly metadata: Field;
  readonly dependencies: readonly Field[];
  readonly vendored: readonly Chart[];
  /** Why the deployer may have its dependencies without downloading them. */
  readonly doubt: string | undefined;
  loadDirectory(path: string): Promise<Chart>;
  loadRemote(chart: RemoteChart, at: Origin): Promise<Chart | Gap>;
}

/** Throws a `Failure` where the chart's builder would fail. */
export async function resolveDependencies<Chart extends Named>(dependent: Dependent<Chart>) {
  const { repository, lock, doubt, vendored } = dependent;
  // A lock that Git does not have is not the deployer's.
  const isUntracked = typeof lock?.place === 'string' && repository.isTracked(lock.place) === false;
  const builder = doubt || isUntracked ? undefined : dependent.builder;
  const names = vendored.map(({ name }) => name);
  const [resolved, missing] = [new Map<Field, Chart>(), new Map<Field, Gap>()];
  const loads = new Map<string, Promise<Chart | Gap>>();
  for (const wanted of wantedBy(builder, dependent, names, lock)) {
    const { entry, source } = wanted;
    const parts = [entry.at('name'), source?.at('repository'), source?.at('version')].map((field) => field?.text());
    const found = await getOrMake(loads, JSON.stringify(parts), () => load({ ...dependent, builder }, wanted));
    if ('reason' in found) missing.set(entry, { ...found, at: entry.at('name').origin });
    else resolved.set(entry, found);
  }
  return { resolved, missing };
}

async function load<Chart extends Named>(dependent: Dependent<Chart>, wanted: Wanted): Promise<Chart | Gap> {
  const { entry, source } = wanted;
  const [name, at] = [entry.at('name').text() ?? '', entry.at('name').origin];
  if (!source) {
    const reason = `dependency ${name} is not in the chart's lock, so Flux leaves it out`;
    return { reason, remedy: 'run `helm dependency update` in the chart', at };
  }
  const [repository, versionAt] = [source.at('repository').text() ?? '', source.at('version')];
  const { doubt, chartFile } = dependent;
  if (/^(?:https?|oci):\/\//.test(repository))
    return dependent.loadRemote({ kind: 'remote', name, repository, version: versionAt.text(), versionAt, doubt }, at);
  const isLocal = typeof chartFile.place === 'string' && /^file:\/\/(?!\/)/.test(repository);
  const path = isLocal ? resolvePath(chartFile.place, '..', repository.slice('file://'.length)) : undefined;
  const chart = path ? await loadLocal(dependent, { entry, source }, path) : undefined;
  if (chart?.name === name) return chart;
  return { reason: `dependency ${name} is not vendored`, remedy: 'run `helm dependency build` in the chart', at };
}

async function loadLocal<Chart extends Named>(
  dependent: Dependent<Chart>,
  wanted: Wanted & { source: Field },
  path: string,
): Promise<Chart | undefined> {
  const { repository, filter, builder } = dependent;
  const chartFile = childPath(path, 'Chart.yaml');
  const isChart = repository.kind(chartFile) === 'file';
  const isMissing = !repository.kind(path) && !repository.emptySubmoduleOf(path);
  const absence = isChart ? filter?.reasonFor(chartFile, repository) : isMissing && 'there is no such directory';
  if (absence && builder) {
    const cause = `dependency ${wanted.entry.at('name').text()} cannot be had from ${path}: ${absence}`;
    throw buildFailure(cause, wanted.source.at('repository'));
  }
  if (absence || !isChart) return undefined;
  const chart = await dependent.loadDirectory(path);
  if (builder) checkLocalVersion(wanted, path, chart.metadata);
  return chart;
}

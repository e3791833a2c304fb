import { basename, childPath, dirname, resolvePath } from '../../base/path.ts';
import { CLEANS_SOURCES, isEmptyTool, SOURCE_TOOLS } from '../../kube/argo-application.ts';
import { isKustomizationFile } from '../../kube/kustomization-files.ts';
import type { Field } from '../../model/field.ts';
import { anything, attempt, buildFailure, Failure, type Gap, type Rendered, rendered } from '../../model/rendered.ts';
import type { ArgoSource, SourceTool } from '../../model/units/argo.ts';
import { atLeast } from '../../model/version.ts';
import { removeIn } from '../../model/write.ts';
import type { ChartSource } from '../../render/helm/request.ts';
import { kustomizationFileIn } from '../../render/kustomize/index.ts';
import { fieldKey } from '../../snapshot/keys.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { noteDownload } from '../sources.ts';
import { isIgnored, readDirectory } from './directory.ts';
import { renderHelmSource } from './helm.ts';
import { argoVersion } from './installation.ts';
import { buildKustomizeSource } from './kustomize.ts';
import { absence, elsewhere, locate, missingForAnyValue, remoteOf, rootOf } from './locate.ts';
import { overridden } from './overrides.ts';
import { onlyKustomizes } from './plugin.ts';
import type { SourceBuild, SourceDirectory } from './source-build.ts';

const CHART = 'Chart.yaml';

/** Renders one source. What is missing is in `missing`, and not yet a failure or a gap. */
export async function renderSource(written: SourceBuild): Promise<ArgoSource> {
  // An empty block that Argo CD keeps still picks the tool.
  const isListed = written.application.at('spec', 'sources').items().length > 0;
  const keepsEmpty = isListed && !atLeast(argoVersion(written.context), CLEANS_SOURCES);
  const build = keepsEmpty ? written : { ...written, source: withoutEmptyBlocks(written.source) };
  const { context, source } = build;
  const chart = remoteChart(source);
  if (chart) return { field: source, tool: 'helm', ...(await renderHelmSource(build, chart)) };
  const at = source.at('path');
  const path = at.string();
  if (!path) return bare(source);
  const top = at.unknown && rootOf(context, remoteOf(source));
  const missing = top && missingForAnyValue(context, top, path, { is: 'directory', at });
  if (missing) return { ...bare(source), missing: [missing] };
  const located = locate(context, remoteOf(source), path);
  if (located.is === 'elsewhere') return outOfView(build, elsewhere(context, remoteOf(source), path, at, located));
  if (located.is === 'absent') return bare(source, { failures: [absence(remoteOf(source), located)] });
  const { root, path: directory } = located;
  const assumed = located.is === 'assumed';
  if (path.startsWith('/') || directory === undefined || context.repository.kind(directory) !== 'directory') {
    return { ...bare(source), assumed, missing: [{ is: 'directory', at, path: directory, base: root }] };
  }
  return noteDownload(await renderLocal(build, { root, directory, assumed }), directory, at);
}

const bare = (field: Field, parts?: Partial<Rendered>): ArgoSource => ({
  ...rendered(parts),
  field,
  assumed: false,
  missing: [],
});

const withoutEmptyBlocks = (source: Field): Field =>
  SOURCE_TOOLS.reduce((rest, tool) => (isEmptyTool(source, tool) ? removeIn(rest, [tool]) : rest), source);

const blocksOf = (source: Field): SourceTool[] => SOURCE_TOOLS.filter((tool) => source.at(tool).present);

function remoteChart(source: Field): ChartSource | undefined {
  const url = source.at('repoURL').string() ?? '';
  const version = source.at('targetRevision').text();
  const name = source.at('chart').string();
  // An `oci://` URL names the artifact itself, and Argo CD does not look at `chart`.
  if (url.startsWith('oci://')) {
    const isChart = (name || source.at('helm').present) && resolvePath('.', source.at('path').string() ?? '') === '.';
    const revision = version?.startsWith('sha256:') ? { digest: version } : { version };
    return isChart ? { kind: 'remote', repository: dirname(url), name: basename(url), ...revision } : undefined;
  }
  const repository = source.at('repoURL').unknown ? undefined : url.includes('://') ? url : `oci://${url}`;
  return name ? { kind: 'remote', repository, name, version } : undefined;
}

/** The value files of a chart in another repository may still be in this one. */
async function outOfView(build: SourceBuild, gap: Gap): Promise<ArgoSource> {
  const [tool] = blocksOf(build.source);
  if (tool !== 'helm') return { ...bare(build.source, { gaps: [gap] }), tool };
  const outcome = await renderHelmSource(build);
  return { ...outcome, field: build.source, tool, gaps: [gap, ...outcome.gaps] };
}

async function renderLocal(written: SourceBuild, place: SourceDirectory): Promise<ArgoSource> {
  const { repository } = written.context;
  const overrides = ['.argocd-source.yaml', `.argocd-source-${written.application.name}.yaml`]
    .map((name) => childPath(place.directory, name))
    .filter((file) => repository.kind(file) === 'file');
  const source = attempt(() => overrides.reduce((base, file) => overridden(repository, base, file), written.source));
  if (source instanceof Failure)
    return { ...bare(written.source, { inputs: overrides, failures: [source] }), ...place };
  const [block, second] = blocksOf(source);
  if (second) {
    const failure = buildFailure(`a source cannot have both ${block} and ${second}`, source.at(second).keyOrigin);
    return { ...bare(source, { inputs: overrides, failures: [failure] }), ...place };
  }
  const marker = block ? undefined : markerIn(repository, place.directory);
  if (marker?.endsWith(CHART) && repository.kind(childPath(place.directory, CHART)) !== 'file') {
    const cause = `the name of ${childPath(place.directory, marker)} ends in ${CHART}, so Argo CD runs Helm on a directory that is no chart; rename the file`;
    const failures = [buildFailure(cause, source.at('path'))];
    return { ...bare(source, { inputs: overrides, failures }), ...place, tool: 'directory' };
  }
  const isBuild = block === 'plugin' && onlyKustomizes(repository, source.at('plugin'));
  const tool = isBuild ? 'kustomize' : (block ?? toolOf(marker));
  const outcome = { ...bare(source), ...(await renderWith(tool, { ...written, source }, place)) };
  const inputs = overrides.length ? [...outcome.inputs, ...overrides] : outcome.inputs;
  return { ...outcome, ...place, tool, inputs, assumed: place.assumed || outcome.assumed };
}

/** The file that picks the tool. In Argo CD's `Discover` the last by name wins, and only the end of a chart's name counts. */
const markerIn = ({ tree }: Repository, directory: string): string | undefined =>
  tree
    .list(directory)
    .findLast(
      (name) => (name.endsWith(CHART) || isKustomizationFile(name)) && tree.kind(childPath(directory, name)) === 'file',
    );

const toolOf = (marker: string | undefined): SourceTool =>
  marker === undefined ? 'directory' : marker.endsWith(CHART) ? 'helm' : 'kustomize';

async function renderWith(tool: SourceTool, build: SourceBuild, place: SourceDirectory): Promise<Rendered> {
  const { source } = build;
  const { directory } = place;
  switch (tool) {
    case 'helm': {
      // A lock that Git ignores never reaches Argo CD, however stale it is.
      const { repository } = build.context;
      const lock = childPath(directory, 'Chart.lock');
      const builder = repository.kind(lock) && isIgnored(repository, lock) ? undefined : 'helm';
      return renderHelmSource(build, { kind: 'local', path: directory, builder }, place);
    }
    case 'kustomize':
      return once(build, tool, place, (shared) => buildKustomizeSource(shared, directory));
    case 'directory':
      return once(build, tool, place, async ({ context }) => readDirectory(context, place, source.at('directory')));
    case 'plugin': {
      const reason = `a plugin renders ${directory}, and plugins are never run`;
      const remedy = 'pipe what it prints to synclint --deployer argo -';
      return rendered({ gaps: [{ reason, remedy, at: source.at('plugin').keyOrigin, hides: anything }] });
    }
  }
}

/** Sets and overlays give many Applications the same source, which is built once. */
function once(
  build: SourceBuild,
  tool: SourceTool,
  place: SourceDirectory,
  render: (build: SourceBuild) => Promise<Rendered>,
) {
  const { context, application, source } = build;
  const settings = source.at(tool);
  const readsEnvironment = JSON.stringify(settings.value ?? '').includes('ARGOCD_APP_');
  // Where there is no kustomization, the failure points at this source's `path`.
  const isOwn = readsEnvironment || (tool === 'kustomize' && !kustomizationFileIn(context.repository, place.directory));
  const parts = [
    tool,
    place.root,
    place.directory,
    source.at('plugin').present,
    ...[settings, ...(isOwn ? [application, source] : [])].map(fieldKey),
  ];
  return context.repository.query(`argo source ${parts.join('\0')}`, (repository) =>
    render({ ...build, context: { ...context, repository } }),
  );
}

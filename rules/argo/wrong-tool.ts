import {
  type ArgoSource,
  ancestors,
  appliesTo,
  basename,
  type Cluster,
  childPath,
  defineRule,
  directoryFilter,
  dirname,
  type Field,
  fileOf,
  hasDiscoveringPlugin,
  isKustomization,
  isUnder,
  type KubeObject,
  looksLikeManifest,
  type Origin,
  type RepositoryView,
  settingsOf,
  sourcesIn,
  startOf,
  unitsOf,
  type World,
} from '../../src/analysis/index.ts';

export default defineRule({
  id: 'argo/wrong-tool',
  level: 'error',
  doubts: { 'sources-assumed': 'off' },
  supersedes: ['input/build-failed', 'input/unreadable'],
  messages: {
    kustomization: {
      problem: '{{file}} is read as a plain manifest, so kustomize never runs',
      effect: 'Argo CD applies it as an object of a kind that the cluster does not have, and the sync fails',
      fix: 'remove the directory block{{#if below}} and point path at {{directory}}{{/if}}, or exclude the file',
    },
    template: {
      problem: '{{file}} is a template of a chart, but is read as a plain manifest',
      effect: 'it does not parse, so Argo CD shows a ComparisonError and syncs nothing',
      fix: 'remove the directory block{{#if below}} and point path at {{directory}}{{/if}}, or exclude the chart',
    },
    empty: {
      problem: '{{directory}} has manifests only in subdirectories, and recurse is off',
      effect: 'the Application is empty, and Argo CD shows it as Synced',
      fix: 'set directory.recurse: true, or point path at the kustomization, chart or directory that is meant',
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit, world) {
    for (const [index, source] of unit.sources.entries()) {
      const fault = source.tool === 'directory' ? misreading(world, unit.cluster, source) : undefined;
      if (!fault || hasDiscoveringPlugin(world.repository)) continue;
      const { message, directory, place } = fault;
      yield {
        message,
        data: { directory, file: fileOf(place), below: directory !== source.directory },
        at: deciderOf(source.field, sourcesIn(unit.spec)[index]),
        level: message === 'empty' ? 'warning' : 'error',
        unit,
        object: unit.declaration,
        related: [{ at: place, label: message === 'empty' ? 'never read' : 'read as a plain manifest' }],
      };
    }
  },
});

interface Misreading {
  readonly message: 'kustomization' | 'template' | 'empty';
  readonly directory: string;
  readonly place: Origin;
}

function misreading(world: World, installation: Cluster, source: ArgoSource): Misreading | undefined {
  const isExcluded = (object: KubeObject) => appliesTo(settingsOf(world, installation).exclusions, object);
  const kustomization = source.objects.find((object) => isKustomization(object) && !isExcluded(object));
  if (kustomization) {
    const place = kustomization.at('kind').origin;
    return { message: 'kustomization', directory: dirname(fileOf(place)), place };
  }
  for (const { at } of source.failures) {
    const chart = chartOfTemplate(world.repository, fileOf(at));
    if (chart) return { message: 'template', directory: chart, place: at };
  }
  const unread = firstUnread(world.repository, source);
  if (!unread) return undefined;
  // A source that lends its files to another needs no manifests, if other Applications deploy those below it.
  if (source.field.at('ref').present && world.isReached(unread)) return undefined;
  return { message: 'empty', directory: source.directory ?? '.', place: startOf(unread) };
}

function chartOfTemplate(repository: RepositoryView, file: string): string | undefined {
  return [...ancestors(file)]
    .filter((directory) => basename(directory) === 'templates')
    .map(dirname)
    .find((chart) => repository.kind(childPath(chart, 'Chart.yaml')) === 'file');
}

function firstUnread(repository: RepositoryView, { field, directory, objects, gaps, failures }: ArgoSource) {
  const options = field.at('directory');
  if (!directory || objects.length || gaps.length || failures.length || options.at('recurse').value) return undefined;
  const isPicked = directoryFilter(directory, options);
  const isManifest = (text = '') => looksLikeManifest(text.replaceAll('":', ':')) || /^resources:/m.test(text);
  return repository.files.find(
    (file) =>
      isUnder(file, directory) && dirname(file) !== directory && isPicked(file) && isManifest(repository.textOf(file)),
  );
}

/**
 * The setting that made Argo CD read the source as plain files. An empty `directory` block has no effect, but is still
 * the line to edit.
 */
function deciderOf(source: Field, written: Field | undefined): Field | Origin {
  const block = source.at('directory').ifPresent() ?? written?.at('directory').ifPresent();
  return block ? (block.at('recurse').ifPresent() ?? block.keyOrigin) : source.at('path');
}

import {
  defineRule,
  dirname,
  type Field,
  fileOf,
  fileSourceOf,
  groupBy,
  isKustomizationFile,
  isUnder,
  type RepositoryView,
  resolvePath,
  startOf,
  type Unit,
  unitsOf,
} from '../../src/analysis/index.ts';

export default defineRule({
  id: 'input/untracked',
  level: 'warning',
  doubts: { 'open-input': 'off' },
  messages: {
    untracked: {
      problem: 'Git does not track {{file}}{{#if more}} and {{more}} more{{/if}}, which the build reads',
      effect: 'Flux and Argo CD see only what is committed, so the build lacks that or fails',
      fix: 'git add {{path}}, and check that .gitignore does not hide it',
    },
  },
  units: unitsOf('flux', 'helm-controller', 'argo'),
  *checkUnit(unit, { repository }) {
    if (!repository.isTracked(fileOf(unit.declaredAt))) return;
    const untracked = unit.inputs.filter((file) => repository.isTracked(file) === false && !isDownloaded(file, unit));
    const mentions = untracked.length ? mentionsIn(unit, repository) : [];
    const mentionOf = (file: string) => mentions.find(({ path }) => isUnder(file, path));
    for (const [mention, files] of groupBy(untracked, (file) => mentionOf(file) ?? file)) {
      const [file] = files;
      const { path, at } = typeof mention === 'string' ? { path: file, at: startOf(file) } : mention;
      const related = [
        ...files.map((each) => ({ at: startOf(each), label: 'not tracked' })),
        { at: unit.declaredAt, label: unit.label },
      ];
      yield { message: 'untracked', data: { file, more: files.length - 1, path }, at, unit, related };
    }
  },
});

/** The places in a unit's tracked files that name a file or directory of which Git tracks nothing that is read. */
function mentionsIn(unit: Unit, repository: RepositoryView): { path: string; at: Field }[] {
  const tracked = unit.inputs.filter((file) => repository.isTracked(file));
  const named = (fields: readonly Field[], directories: readonly string[]) =>
    fields
      .flatMap((field) => [...field.leaves()])
      .flatMap(([, at]) => {
        // Argo CD's value files may start with `$source/`.
        const written = fileSourceOf(at.string() ?? '').path.replace(/^\$\w+\//, '');
        const paths = written ? directories.flatMap((directory) => resolvePath(directory, written) ?? []) : [];
        return paths.map((path) => ({ path, at }));
      });
  const kustomizations = tracked.filter(isKustomizationFile);
  const charts = unit.charts.flatMap(({ directory }) => directory ?? []);
  return [
    ...kustomizations.flatMap((file) => named(repository.documentsOf(file) ?? [], [dirname(file)])),
    ...named(unit.declaration ? [unit.declaration.at('spec')] : [], ['.', ...charts]),
  ].filter(({ path }) => repository.kind(path) && !tracked.some((file) => isUnder(file, path)));
}

/** `helm dependency build` writes these, and so does the deployer. */
const isDownloaded = (file: string, { charts }: Unit): boolean =>
  /(^|\/)(Chart|requirements)\.lock$/.test(file) ||
  charts.some(({ directory }) => directory && isUnder(file, directory === '.' ? 'charts' : `${directory}/charts`));

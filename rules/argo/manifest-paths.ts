import {
  ancestors,
  compareText,
  defineRule,
  dirname,
  globMatcher,
  isUnder,
  PATH_GLOB,
  relativePath,
  resolvePath,
  startOf,
  unitsOf,
} from '../../src/analysis/index.ts';

const ANNOTATION = 'argocd.argoproj.io/manifest-generate-paths';

export default defineRule({
  id: 'argo/manifest-paths',
  level: 'warning',
  doubts: { 'sources-assumed': 'off' },
  messages: {
    uncovered: {
      problem:
        'manifest-generate-paths leaves out {{file}}{{#if more}} and {{more}} more of the files{{else}}, a file{{/if}} that the build reads',
      effect: 'after a commit there, Argo CD reuses the cached manifests and shows Synced with the old content',
      fix: '{{#if unrooted}}an entry without a leading / starts at path, not at the root; {{/if}}write {{mended}}',
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit) {
    const annotation = unit.declaration?.annotation(ANNOTATION);
    const entries = (annotation?.string() ?? '')
      .split(';')
      .map((entry) => entry.trim())
      .filter(Boolean);
    const [source, another] = unit.sources;
    if (!annotation || !entries.length || annotation.unknown || another || !source?.directory) return;
    const { root = '.' } = source;
    const directory = relativePath(root, source.directory);
    const inputs = source.inputs.map((file) => relativePath(root, file)).sort(compareText);
    const [file, ...more] = leftOut(inputs, entries, directory);
    if (!file) return;
    const { mended, unrooted } = mend(inputs, entries, directory);
    // A template's annotation serves other Applications too.
    const isOwn = !unit.set && annotation.origin.kind === 'yaml';
    yield {
      message: 'uncovered',
      data: { file, more: more.length, mended, unrooted },
      at: annotation,
      unit,
      object: unit.declaration,
      related: [{ at: startOf(resolvePath(root, file) ?? file), label: 'left out' }],
      // One misreading of the annotation is repeated in every Application.
      cause: unrooted ? { key: 'unrooted' } : undefined,
      fix: isOwn ? { safe: false, edits: [{ set: annotation, to: mended }] } : undefined,
    };
  },
});

function leftOut(files: readonly string[], entries: readonly string[], directory: string): string[] {
  const covers = entries.flatMap((entry) => {
    const path = resolvePath(entry.startsWith('/') ? '.' : directory, entry);
    if (path === undefined) return [];
    const matches = globMatcher(path, PATH_GLOB);
    return (file: string) => isUnder(file, path) || matches(file);
  });
  return files.filter((file) => !covers.some((covered) => covered(file)));
}

/** Gives a `/` to each entry that covers something only with one, then adds the directories that are still missing. */
function mend(files: readonly string[], entries: readonly string[], directory: string) {
  const coversAny = (entry: string) => leftOut(files, [entry], directory).length < files.length;
  const fromRoot = (entry: string) => `/${entry.replace(/^\.\//, '')}`;
  const rooted = entries.map((entry) => (!coversAny(entry) && coversAny(fromRoot(entry)) ? fromRoot(entry) : entry));
  const missing = new Set(
    leftOut(files, rooted, directory).map((file) => (dirname(file) === '.' ? file : dirname(file))),
  );
  const outermost = [...missing].filter((path) => ![...ancestors(path)].some((above) => missing.has(above)));
  return {
    mended: [...rooted, ...outermost.map(fromRoot)].join(';'),
    unrooted: rooted.some((entry, index) => entry !== entries[index]),
  };
}

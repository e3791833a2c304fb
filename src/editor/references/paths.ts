/** The files and directories that a path leads to, or could. */
import { childPath, isYamlFile, resolvePath } from '../../base/path.ts';
import type { Span } from '../../base/span.ts';
import { walk } from '../../host/tree.ts';
import { startOf } from '../../model/origin.ts';
import { kustomizationFileIn } from '../../render/kustomize/index.ts';
import type { Repository } from '../../snapshot/repository.ts';
import type { Written } from '../fields/written.ts';
import { type PathField, pathFieldsAt } from './path-fields.ts';
import type { Offer, Recogniser } from './subject.ts';

const MAX_MANIFESTS = 20;

export const paths: Recogniser = (question) => {
  const { repository } = question.view;
  const fields = pathFieldsAt(question);
  const resolved = ({ bases, path, found }: PathField) =>
    found ?? bases.flatMap((base) => resolvePath(base, path) ?? []);
  if (!fields.length) return undefined;
  return {
    targets: () => [...new Set(fields.flatMap(resolved))].flatMap((path) => filesFor(repository, path)).map(startOf),
    offers: (typed) => fields.flatMap((field) => offersFor(repository, field, question.written, typed)),
  };
};

/** An editor cannot open a directory, so one leads to the file that stands for it, or else to its manifests. */
function filesFor(repository: Repository, path: string): string[] {
  if (repository.kind(path) !== 'directory') return [path];
  const own = mainFileIn(repository, path);
  if (own) return [own];
  const files = new Set<string>();
  const enters = (directory: string) => {
    const main = mainFileIn(repository, directory);
    if (main) files.add(main);
    return !main && !/(?:^|\/)\./.test(directory);
  };
  for (const file of walk(repository.tree, path, enters)) {
    if (files.size >= MAX_MANIFESTS) break;
    if (isYamlFile(file)) files.add(file);
  }
  return [...files].slice(0, MAX_MANIFESTS);
}

function mainFileIn(repository: Repository, directory: string): string | undefined {
  const chart = childPath(directory, 'Chart.yaml');
  return kustomizationFileIn(repository, directory) ?? (repository.kind(chart) ? chart : undefined);
}

/** One step of the path is completed at a time. */
function offersFor(repository: Repository, field: PathField, { file, word, span }: Written, typed: string): Offer[] {
  const { bases, prefix = '', takes } = field;
  if (takes === 'nothing' || !typed.startsWith(prefix)) return [];
  const start = Math.max(typed.lastIndexOf('/') + 1, prefix.length);
  const slash = word.indexOf('/', typed.length);
  const replaces: Span = { start: span.start + start, end: slash < 0 ? span.end : span.start + slash };
  return bases.flatMap((base) => {
    const directory = resolvePath(base, typed.slice(prefix.length, start));
    if (!directory || repository.kind(directory) !== 'directory') return [];
    return repository.tree.list(directory).flatMap((label): Offer | [] => {
      const path = childPath(directory, label);
      const kind = repository.kind(path);
      const fits =
        kind === 'directory'
          ? !label.startsWith('.')
          : takes === 'file' || (takes === 'manifest' && /\.(?:ya?ml|json)$/.test(label));
      return kind && fits && path !== file ? { label, kind, replaces } : [];
    });
  });
}

import { basename, childPath, dirname } from '../../base/path.ts';
import { isJson } from '../../base/text.ts';
import { walk } from '../../host/tree.ts';
import { isKustomizationFile } from '../../kube/kustomization-files.ts';
import { type Field, isMapping } from '../../model/field.ts';
import { isObject, KubeObject, objectsIn } from '../../model/object.ts';
import { startOf } from '../../model/origin.ts';
import {
  anything,
  attempt,
  buildFailure,
  concatRendered,
  Failure,
  type Rendered,
  rendered,
} from '../../model/rendered.ts';
import { atLeast } from '../../model/version.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { directoryFilter, looksLikeManifest } from '../../tools/argo/directory-filter.ts';
import { tryParse } from '../../yaml/try-parse.ts';
import type { DeployContext } from '../deployer.ts';
import { argoVersion } from './installation.ts';
import type { SourceDirectory } from './source-build.ts';

const SKIP_MARKER = '+argocd:skip-file-rendering';

/**
 * Reads a directory of plain manifests, as Argo CD's `findManifests` does. `options` is the source's `directory` block.
 */
export function readDirectory(context: DeployContext, { root, directory }: SourceDirectory, options: Field): Rendered {
  const { repository } = context;
  const honoursMarker = atLeast(argoVersion(context), '3.1');
  const enters = (path: string) =>
    options.at('recurse').value === true && basename(path) !== '.git' && !isLink(repository, path);
  const files = [...walk(repository.tree, directory, enters)]
    .filter(directoryFilter(directory, options))
    .filter((file) => root !== '.' || !isIgnored(repository, file))
    .filter((file) => !(honoursMarker && repository.textOf(file)?.includes(SKIP_MARKER)));
  return concatRendered(files.map((file) => readFile(repository, file)));
}

/** Go's `filepath.Walk` enters no linked directory. */
const isLink = ({ tree }: Repository, path: string): boolean =>
  tree.realPath(path) !== childPath(tree.realPath(dirname(path)), basename(path));

/** A file that Git ignores never reaches Argo CD, so it is no mistake that the sync leaves it out. */
export const isIgnored = (repository: Repository, file: string): boolean =>
  repository.isTracked(file) === false && !repository.git?.untracked.includes(file);

function readFile(repository: Repository, file: string): Rendered {
  const inputs = [file];
  if (file.endsWith('.jsonnet')) {
    const remedy = 'pipe what jsonnet prints to synclint --deployer argo -';
    const reason = `${file} is Jsonnet, which is never run`;
    return rendered({ inputs, gaps: [{ reason, remedy, at: startOf(file), hides: anything }] });
  }
  const parsed = attempt(() => repository.documents(file, 'kubectl'));
  if (parsed instanceof Failure) return rendered({ inputs, failures: mustParse(repository, file) ? [parsed] : [] });
  if (file.endsWith('.json') && !repository.fromText(file, isJson)) {
    const failure = buildFailure('Argo CD reads this file as one value of strict JSON, which it is not', startOf(file));
    return rendered({ inputs, objects: objectsIn(parsed), failures: [failure] });
  }
  const documents = parsed.filter((document) => document.present);
  const [first] = documents;
  // Argo CD asks only for a `kind`, which many a kustomization has without an `apiVersion`.
  if (first?.at('kind').string() && isKustomizationFile(file)) {
    return rendered({ inputs, objects: [new KubeObject(first)] });
  }
  const stray = documents.find((document) => !isObject(document));
  if (!stray) return rendered({ inputs, objects: repository.objects(file) });
  if (stray === first && !mustParse(repository, file)) return rendered({ inputs });
  return rendered({ inputs, objects: objectsIn(documents), failures: [strayFailure(stray)] });
}

/** For a document that is no Kubernetes object. */
export const strayFailure = (stray: Field): Failure =>
  buildFailure(
    `Argo CD reads this as a manifest, but it has no ${stray.at('kind').string() ? 'apiVersion' : 'kind'}`,
    stray,
  );

/** Argo CD passes over YAML that it cannot use, unless it looks like a manifest or follows one. */
function mustParse(repository: Repository, file: string): boolean {
  const text = repository.textOf(file);
  if (text === undefined || file.endsWith('.json') || looksLikeManifest(text)) return true;
  const first = text.split(/^---/m).find((part) => /^[^#\s]/m.test(part));
  const [document] = tryParse(first ?? '') ?? [];
  return isMapping(document) && typeof document.kind === 'string';
}

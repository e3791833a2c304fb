import { childPath, resolvePath } from '../../base/path.ts';
import { fileSourceOf } from '../../kube/kustomization-files.ts';
import type { Field } from '../../model/field.ts';
import { attempt, Failure } from '../../model/rendered.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import { entriesOf, kustomizationFileIn, readKustomization } from './kustomization.ts';
import { auxiliaryPaths, isInline, isRemote } from './references.ts';

/** The files of a build that the real kustomize can be trusted with: it would download and run nothing. */
export interface CheckedCopy {
  readonly files: ReadonlyMap<string, Buffer>;
  /** The kustomizations by their directory, in the form that was checked. */
  readonly kustomizations: ReadonlyMap<string, Field>;
}

/**
 * Gives nothing if the build cannot be read, or has a remote file, a chart, a plugin or a path that leaves the
 * repository.
 */
export function checkedCopy(repository: Repository, top: string, edited?: Field): CheckedCopy | undefined {
  const files = new Map<string, Buffer>();
  const kustomizations = new Map<string, Field>();

  /** A missing path is accepted here, since kustomize will report it. */
  function addFile(directory: string, path: string): boolean {
    const file = isRemote(path) || path.startsWith('/') ? undefined : resolvePath(directory, path);
    if (file !== undefined && repository.kind(file) === 'file') files.set(file, repository.tree.bytes(file));
    return file !== undefined;
  }

  function addResource(directory: string, path: string): boolean {
    if (!addFile(directory, path)) return false;
    const inner = resolvePath(directory, path) ?? directory;
    if (kustomizations.has(inner) || !kustomizationFileIn(repository, inner)) return true;
    // The copy has no links, so `..` would mean another place in it.
    return repository.tree.realPath(inner) === inner && addKustomization(inner, readKustomization(repository, inner));
  }

  /** Any string in the configuration of a built-in plugin may be a path. */
  function addPlugins(directory: string, entry: Field): boolean {
    const text = entry.text() ?? '';
    const file = resolvePath(directory, text) ?? childPath(directory, text);
    const configs = isInline(text) ? parseEmbedded(entry, 'kustomize') : repository.documents(file, 'kustomize');
    const isHarmless = (config: Field) =>
      config.at('apiVersion').value === 'builtin' &&
      !/Helm|List$/.test(config.at('kind').text() ?? '') &&
      [...config.leaves()].every(([, leaf]) =>
        [leaf.string() ?? '', fileSourceOf(leaf.string() ?? '').path].every((path) => addFile(directory, path)),
      );
    return configs.filter((config) => config.present).every(isHarmless);
  }

  function addKustomization(directory: string, kustomization: Field | undefined): boolean {
    if (!kustomization) return true;
    kustomizations.set(directory, kustomization);
    const entries = (...fields: string[]) => entriesOf(kustomization, ...fields);
    return (
      !entries('helmCharts', 'helmChartInflationGenerator').length &&
      auxiliaryPaths(kustomization).every((path) => addFile(directory, path)) &&
      entries('generators', 'transformers', 'validators').every((entry) => addPlugins(directory, entry)) &&
      entries('resources', 'bases', 'components').every((entry) => addResource(directory, entry.text() ?? ''))
    );
  }

  const passed = attempt(() => addKustomization(top, edited ?? readKustomization(repository, top)));
  return passed && !(passed instanceof Failure) ? { files, kustomizations } : undefined;
}

/** Which fields hold a path, and where each starts. */
import { basename, dirname, resolvePath } from '../../base/path.ts';
import { isApplication, isApplicationSet } from '../../kube/argo-application.ts';
import { isKustomizationFile } from '../../kube/kustomization-files.ts';
import type { Field } from '../../model/field.ts';
import { isSamePlace, type Path } from '../../model/origin.ts';
import { isInline, isRemote, pathsIn } from '../../render/kustomize/references.ts';
import { HELM_GROUP, isReconciled, KUSTOMIZE_GROUP, SOURCE_GROUP } from '../../tools/flux/kinds.ts';
import type { View } from '../assistant.ts';
import type { Written } from '../fields/written.ts';
import { isNamedHelmfile } from './helmfile.ts';
import { locatedBy, rootsOfSource, rootsOfUrl } from './roots.ts';
import { isAt, type Spot } from './spots.ts';
import type { Question } from './subject.ts';

export interface PathField {
  /** The directories that it may start in. There is none if it lies in another repository. */
  readonly bases: readonly string[];
  /** With its variables filled in. */
  readonly path: string;
  /** What stands before the path in the word, such as `file://`. */
  readonly prefix?: string | undefined;
  /** A `manifest` is a YAML file or a directory. */
  readonly takes: 'directory' | 'manifest' | 'file' | 'nothing';
  /** Where the deployer has found it. */
  readonly found?: string | undefined;
}

export function pathFieldsAt({ view, written, spots }: Question): PathField[] {
  const own =
    written.origin.kind === 'yaml' ? (inKustomization(written) ?? inChart(written) ?? inHelmfile(written)) : undefined;
  return own ? [own] : spots.flatMap((spot) => inFluxObject(view, spot) ?? inApplication(view, spot));
}

const beside = (file: string, path: string) => (isRemote(path) ? [] : [dirname(file)]);

function inKustomization({ file, document, origin, word, path: [list] }: Written): PathField | undefined {
  const entry = isKustomizationFile(file) && pathsIn(document).find(({ at }) => isSamePlace(at.origin, origin));
  if (!entry || isInline(word)) return undefined;
  const { role, path } = entry;
  if (role === 'chart') return { bases: [dirname(file)], path, takes: 'nothing' };
  const takes = list === 'components' ? 'directory' : role === 'input' ? 'file' : 'manifest';
  return { bases: beside(file, path), path, prefix: word.slice(0, word.length - path.length), takes };
}

function inChart({ file, document, path, word }: Written): PathField | undefined {
  if (!/^(?:Chart|requirements)\.yaml$/.test(basename(file))) return undefined;
  const prefix = 'file://';
  const repository = document.at(...path.slice(0, 2), 'repository').string();
  const local = repository?.startsWith(prefix) ? repository.slice(prefix.length) : undefined;
  const bases = [dirname(file)];
  if (isAt(path, 'dependencies.*.name')) return { bases, path: local ?? `charts/${word}`, takes: 'nothing' };
  const isPath = isAt(path, 'dependencies.*.repository') && local !== undefined;
  return isPath ? { bases, path: local, prefix, takes: 'directory' } : undefined;
}

const HELMFILE_FILES = [
  ...['releases', 'templates', 'environments', 'helmfiles'].flatMap((key) => [
    `${key}.*.values.*`,
    `${key}.*.secrets.*`,
  ]),
  ...['bases.*', 'values.*', 'helmfiles.*', 'helmfiles.*.path'],
];

function inHelmfile({ file, document, path, word }: Written): PathField | undefined {
  const isHelmfile = isNamedHelmfile(file) || document.at('releases').items().length > 0;
  if (!isHelmfile || document.at('kind').present) return undefined;
  const takes = isAt(path, 'releases.*.chart', 'templates.*.chart')
    ? 'directory'
    : isAt(path, ...HELMFILE_FILES) && 'file';
  return takes ? { bases: beside(file, word), path: word, takes } : undefined;
}

function inFluxObject(view: View, { cluster, object, path, field }: Spot): PathField | undefined {
  const isKustomization = object.is(KUSTOMIZE_GROUP, 'Kustomization');
  const spec = object.is(HELM_GROUP, 'HelmRelease') ? 'spec.chart.spec' : 'spec';
  if (!isKustomization && spec === 'spec' && !object.is(SOURCE_GROUP, 'HelmChart')) return undefined;
  const roots = () => rootsOfSource(view, object.at(...spec.split('.'), 'sourceRef'), object);
  const located = (cluster?.declaredBy(object) ?? []).filter(isReconciled).map(locatedBy);
  const text = field.text() ?? '';
  if (isAt(path, isKustomization ? 'spec.path' : `${spec}.chart`)) {
    const found = located.find(({ at }) => isSamePlace(at.origin, field.origin))?.directory;
    return { bases: roots(), path: text, takes: 'directory', found };
  }
  if (isAt(path, `${spec}.valuesFiles.*`)) return { bases: roots(), path: text, takes: 'file' };
  if (!isKustomization || !isAt(path, 'spec.components.*')) return undefined;
  const built = located.flatMap(({ directory }) => directory ?? []);
  return { bases: built.length ? built : below(roots(), object.at('spec', 'path')), path: text, takes: 'directory' };
}

const below = (roots: readonly string[], path: Field): string[] =>
  roots.flatMap((root) => resolvePath(root, path.text() ?? '') ?? []);

function inApplication(view: View, { cluster, object, path, field }: Spot): PathField[] {
  const start = isApplicationSet(object) ? ['spec', 'template', 'spec'] : isApplication(object) && ['spec'];
  if (!start || !isAt(path.slice(0, start.length), start.join('.'))) return [];
  const inside = path.slice(start.length);
  // The Applications of a set have their parameters filled in.
  const built = (cluster?.declaredBy(object) ?? []).flatMap((unit) =>
    unit.deployer === 'argo' && isSamePlace(unit.spec.at(...inside).origin, field.origin) ? unit : [],
  );
  if (!built.length) return [inSource(view, object.at(...start), inside, () => undefined) ?? []].flat();
  return built.flatMap(({ spec, sources }) => {
    const rootOf = (source: Field) =>
      sources.find((each) => isSamePlace(each.field.origin, source.origin) && each.directory)?.root;
    return inSource(view, spec, inside, rootOf) ?? [];
  });
}

function inSource(
  view: View,
  spec: Field,
  path: Path,
  rootOf: (source: Field) => string | undefined,
): PathField | undefined {
  const depth = path[0] === 'sources' ? 2 : path[0] === 'source' ? 1 : undefined;
  if (!depth) return undefined;
  const [source, inside, text] = [spec.at(...path.slice(0, depth)), path.slice(depth), spec.at(...path).text() ?? ''];
  const rootsOf = (each: Field | undefined) =>
    !each || each.at('chart').present ? [] : [rootOf(each) ?? rootsOfUrl(view, each.at('repoURL').text() ?? '')].flat();
  const directories = () => below(rootsOf(source), source.at('path'));
  if (isAt(inside, 'path')) return { bases: rootsOf(source), path: text, takes: 'directory' };
  if (isAt(inside, 'kustomize.components.*')) return { bases: directories(), path: text, takes: 'directory' };
  if (!isAt(inside, 'helm.valueFiles.*', 'helm.fileParameters.*.path')) return undefined;
  const [prefix, ref] = /^\$([\w-]+)\//.exec(text) ?? [];
  const holder = spec
    .at('sources')
    .items()
    .find((each) => each.at('ref').value === ref);
  const bases = ref ? rootsOf(holder) : text.startsWith('/') ? rootsOf(source) : directories();
  return { bases: isRemote(text) ? [] : bases, path: text.slice(prefix?.length), prefix, takes: 'file' };
}

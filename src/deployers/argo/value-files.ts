import { fixedPartOf, isGlob } from '../../base/glob.ts';
import { basename, childPath, relativePath, resolvePath } from '../../base/path.ts';
import { gapOfDownload, nameOfAddress } from '../../model/address.ts';
import type { Field } from '../../model/field.ts';
import { fileOf } from '../../model/origin.ts';
import { buildFailure, type Gap } from '../../model/rendered.ts';
import type { MissingInput } from '../../model/units/argo.ts';
import { isUnknown, replaceUnknowns } from '../../model/unknown.ts';
import { atLeast } from '../../model/version.ts';
import type { ChartFile } from '../../render/helm/chart/file.ts';
import type { PackedFiles } from '../../render/helm/chart/packed-files.ts';
import { expandEnvironment } from './environment.ts';
import { expandGlob } from './expand-glob.ts';
import { argoVersion } from './installation.ts';
import { absence, elsewhere, locate, missingForAnyValue, remoteOf, rootOf } from './locate.ts';
import type { SourceBuild, SourceDirectory } from './source-build.ts';

/** Under `sources`, a leading `$` always names a ref, even where a variable of the build was meant. */
const REF = /^\$([\w-]+(?=\/)|\{?ARGOCD_APP_[^/]*)/;

/** What an entry of `valueFiles` or `fileParameters` names. */
export type Resolved =
  | { readonly is: 'found'; readonly files: readonly string[]; readonly assumed: boolean; readonly glob: boolean }
  /** A file inside a remote chart. */
  | { readonly is: 'packed'; readonly file: ChartFile }
  | { readonly is: 'missing'; readonly input: MissingInput; readonly assumed: boolean }
  /** Without a gap when it lies in a chart that is a gap itself. */
  | { readonly is: 'unseen'; readonly gap?: Gap };

/** `chart` is where the chart lies or the files that it was downloaded with, if it is in view. Throws a `Failure`. */
export function resolveValueFile(
  build: SourceBuild,
  entry: Field,
  chart: SourceDirectory | PackedFiles | undefined,
): Resolved {
  const { application, source } = build;
  const written = entry.string() ?? '';
  const sources = application.at('spec', 'sources').items();
  const named = sources.length ? REF.exec(written)?.[1] : undefined;
  // Refs are checked before an override file is read, so there one that does not exist is only a variable.
  const isOverride = basename(fileOf(entry.origin)).startsWith('.argocd-source');
  const ref = isOverride && !sources.some((other) => other.at('ref').value === named) ? undefined : named;
  const path = expandEnvironment(ref ? written.slice(ref.length + 2) : written, application, source);
  if (!written) throw buildFailure('this entry is empty, so Helm is given a directory as a file of values', entry);
  if (ref) return resolveInRef(build, entry, ref, path);
  if (isUnknown(path)) {
    // What starts with an unknown part may be a URL or a `$ref`.
    const isBesideChart = /^[\w.]/.test(replaceUnknowns(path, '*')) && !path.includes(':');
    const place = isBesideChart && chart && 'root' in chart && !chart.assumed ? chart : undefined;
    return resolveUnknown(build, entry, path, place);
  }
  if (/^https?:\/\//.test(path) && URL.canParse(path)) return resolveUrl(build, entry, path);
  if (/^[a-z][\w+.-]*:\/\//i.test(path)) {
    return unseen(`a value file comes from a ${path.split(':')[0]}:// URL`, 'commit its plain values', entry);
  }
  if (!chart) return { is: 'unseen' };
  if ('root' in chart) return resolveIn(build, entry, path, chart);
  const file = chart(path);
  if (file) return { is: 'packed', file };
  return unseen(`the remote chart has no value file ${path}`, 'commit the file and name it with $ref', entry);
}

function resolveUrl({ context }: SourceBuild, entry: Field, url: string): Resolved {
  const download = context.repository.download({ kind: 'file', url });
  if (download.is === 'here') return { is: 'found', files: [download.path], assumed: false, glob: false };
  // Helm may send the login of the chart's repository, so a file that is absent here may be there for Argo CD.
  const missed = download.is === 'absent' ? { ...download, is: 'failed' as const } : download;
  const reason = `a value file comes from ${nameOfAddress({ kind: 'file', url })}`;
  return { is: 'unseen', gap: gapOfDownload(missed, reason, 'commit its plain values', entry.origin) };
}

function resolveInRef(build: SourceBuild, entry: Field, ref: string, path: string): Resolved {
  const sources = build.application.at('spec', 'sources').items();
  const target = sources.find((source) => source.at('ref').value === ref);
  if (!target) {
    if (sources.some((source) => source.at('ref').unknown) || isUnknown(ref)) return { is: 'unseen' };
    return { is: 'missing', input: { is: 'ref', at: entry, ref }, assumed: false };
  }
  if (isUnknown(path)) return resolveUnknown(build, entry, path, rootOf(build.context, remoteOf(target)));
  const located = locate(build.context, remoteOf(target), fixedPartOf(path));
  if (located.is === 'absent') throw absence(remoteOf(target), located);
  if (located.is === 'elsewhere') {
    const { hides: _, ...gap } = elsewhere(build.context, remoteOf(target), path, entry, located);
    return { is: 'unseen', gap };
  }
  const { root } = located;
  return resolveIn(build, entry, path, { root, directory: root, assumed: located.is === 'assumed' });
}

function resolveUnknown(
  { context }: SourceBuild,
  at: Field,
  path: string,
  place?: Omit<SourceDirectory, 'assumed'>,
): Resolved {
  const input = place && missingForAnyValue(context, place, path, { is: 'file', at });
  if (input) return { is: 'missing', input, assumed: false };
  return unseen(`the name of value file ${path} is not known`, 'commit what gives it', at);
}

function resolveIn({ context }: SourceBuild, entry: Field, written: string, place: SourceDirectory): Resolved {
  const { repository } = context;
  const { root, assumed } = place;
  const base = written.startsWith('/') ? root : place.directory;
  const inside = resolvePath(relativePath(root, base), written);
  const path = inside && childPath(root, inside);
  const glob = isGlob(written) && atLeast(argoVersion(context), '3.4');
  const matches = inside && glob ? expandGlob(repository, root, inside) : path ? [path] : [];
  const directory = matches.find((match) => repository.kind(match) === 'directory');
  if (directory) throw buildFailure(`Helm is given the directory ${directory} as a file of values`, entry);
  const files = matches.filter((file) => repository.kind(file) === 'file');
  if (files.length) return { is: 'found', files, assumed, glob };
  return { is: 'missing', input: { is: 'file', at: entry, path, base }, assumed };
}

const unseen = (reason: string, remedy: string, entry: Field): Resolved => ({
  is: 'unseen',
  gap: { reason, remedy, at: entry.origin },
});

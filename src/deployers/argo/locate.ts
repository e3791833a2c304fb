import { fixedPartOf, globMatcher, isGlob, PATHSPEC } from '../../base/glob.ts';
import { ancestors, isUnder, resolvePath } from '../../base/path.ts';
import { withoutLogin } from '../../base/url.ts';
import { walk } from '../../host/tree.ts';
import type { Field } from '../../model/field.ts';
import { buildFailure, type Failure, type Gap } from '../../model/rendered.ts';
import type { MissingInput } from '../../model/units/argo.ts';
import { isUnknown, replaceUnknowns } from '../../model/unknown.ts';
import type { DeployContext } from '../deployer.ts';
import { gapElsewhere, type Located, locateSource } from '../sources.ts';
import { addressOf } from './address.ts';
import type { SourceDirectory } from './source-build.ts';

/** A Git repository at some revision, as a source or a `git` generator names it. */
export interface Remote {
  readonly url: Field;
  readonly revision: Field;
}

export const remoteOf = (source: Field): Remote => ({
  url: source.at('repoURL'),
  revision: source.at('targetRevision'),
});

export function locate(context: DeployContext, { url, revision }: Remote, path: string): Located {
  if (isUnknown(path)) return { is: 'elsewhere' };
  const branch = (revision.text() ?? '').replace(/^refs\/heads\//, '');
  const onDeployedBranch = context.repository.isDeployedBranch(branch || 'HEAD');
  return locateSource(context, { url: url.string(), address: addressOf(url, revision), path, onDeployedBranch });
}

/** The root of a repository that is certainly in view. */
export function rootOf(context: DeployContext, remote: Remote): Omit<SourceDirectory, 'assumed'> | undefined {
  const located = locate(context, remote, '.');
  return located.is === 'certain' ? { root: located.root, directory: located.root } : undefined;
}

/**
 * Reports a path with unknown parts as missing if no value of those parts would lead to something in the repository.
 */
export function missingForAnyValue(
  context: DeployContext,
  { root, directory: base }: Omit<SourceDirectory, 'assumed'>,
  written: string,
  { is, at }: { readonly is: 'directory' | 'file'; readonly at: Field },
): MissingInput | undefined {
  const pattern = resolvePath(base, replaceUnknowns(written, '*'));
  if (pattern === undefined || !isUnder(pattern, root) || written.includes('..') || isGlob(written)) return undefined;
  // An unknown part may be empty, or hold slashes.
  const matches = globMatcher(
    (is === 'directory' ? `${pattern}/*` : pattern).replace(/\/?\*\//g, '*/').replace(/^\*\//, '*'),
    PATHSPEC,
  );
  const start = fixedPartOf(pattern) || '.';
  const { tree } = context.repository;
  // A submodule that is not checked out could hold anything.
  if ([start, ...ancestors(start)].some((path) => tree.kind(path) && !tree.list(path).length)) return undefined;
  for (const file of walk(tree, start)) if (matches(file)) return undefined;
  return { is, at, path: resolvePath(base, written), base };
}

/** The gap for a `path` that `locate` finds elsewhere. */
export function elsewhere(context: DeployContext, remote: Remote, path: string, at: Field, located?: Located): Gap {
  const { url, revision } = remote;
  const download = located?.is === 'elsewhere' ? located.download : undefined;
  const gap = (reason: string, remedy: string): Gap => gapElsewhere(download, reason, remedy, at);
  if (isUnknown(path) || url.unknown) {
    return gap(`the source of ${path} depends on a value that is not in the repository`, 'commit what gives the value');
  }
  if (context.repository.isOwnUrl(url.string())) {
    return gap(`${path} is read at revision ${revision.text()}`, 'check that revision out and name it with --source');
  }
  const shown = withoutLogin(url.string() ?? '');
  return gap(`${path} is in ${shown}`, `check it out and run with --source ${shown}=PATH`);
}

/** The failure for a revision that its server does not have. */
export const absence = ({ url, revision }: Remote, { cause }: { readonly cause: string }): Failure =>
  buildFailure(cause, revision.ifPresent() ?? url);

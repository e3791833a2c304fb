/** Turns options into what a run works on: a file tree, a configuration, and the part that is reported. */

import { dirname, join, relative, resolve, sep } from 'node:path';
import { compareText } from '../base/collections.ts';
import { ancestors, childPath, isUnder, relativePath } from '../base/path.ts';
import { diskTree, pathWithin } from '../host/disk-tree.ts';
import { decode } from '../host/encoding.ts';
import { UsageError } from '../host/errors.ts';
import { gitRootOf, readGitFacts } from '../host/git.ts';
import { searchFiles } from '../host/search.ts';
import { type FileTree, memoryTree } from '../host/tree.ts';
import { commonDirectory, findTarget, onUserFile, readUserFile, repositoryRootOf } from '../host/user-files.ts';
import { Field } from '../model/field.ts';
import { startOf } from '../model/origin.ts';
import type { Gap } from '../model/rendered.ts';
import type { GivenVersions } from '../model/version.ts';
import type { Downloads } from '../snapshot/downloads.ts';
import type { Checkout } from '../snapshot/files.ts';
import type { WorldRequest } from '../world/index.ts';
import { STANDARD_INPUT } from '../world/open/manifests.ts';
import { type BaselinePlace, baselinePlaceOf, DEFAULT_BASELINE } from './baseline-place.ts';
import { CONFIG_FILES, type Config, noConfig } from './config.ts';
import { pathMatcher } from './globs.ts';
import { type Mount, Mounts } from './mounts.ts';
import type { LintOptions } from './options.ts';
import type { GivenSchemas } from './schemas/given.ts';
import { isSchemaUrl, type SchemaLocation, splitTemplate } from './schemas/location.ts';

export const SET_OPTION = '--set';

export interface Project {
  readonly cwd: string;
  /** The directory that deployers see as the repository. */
  readonly root: string;
  readonly checkout: Checkout;
  /** The checkout's files, and those that are excluded. */
  readonly allFiles: readonly string[];
  readonly config: Config;
  /** Absolute, and without links. */
  readonly configFile: string | undefined;
  readonly baseline: BaselinePlace | undefined;
  /** What could not be seen before anything was built. */
  readonly gaps: readonly Gap[];
  readonly worldRequest: WorldRequest;
  readonly versions: GivenVersions;
  /** Those of the command line come before those of the configuration. */
  readonly schemas: readonly SchemaLocation[];
  readonly givenSchemas: GivenSchemas | undefined;
  /** The command line's PATH arguments leave out part of the repository. */
  readonly isNarrowed: boolean;
  /** Whether a PATH holds this file. */
  isWanted(file: string): boolean;
  isExcluded(file: string): boolean;
  overlaps(path: string): boolean;
  isAimedAt(directory: string): boolean;
  /** A file's path as reports show it, which starts at Git's root. */
  shownPath(file: string): string;
  /** A message in which the paths of other repositories are as reports show them. */
  shownText(text: string): string;
  /** The path in the tree for one that a report shows, or `undefined` if it lies outside `root`. */
  treePath(shown: string): string | undefined;
  /** It is a file of this repository: not standard input, nor another repository's. */
  isOwn(file: string): boolean;
  /** Adds to another revision's tree the files that the command line brings in, such as standard input. */
  withMounts(tree: FileTree): FileTree;
}

export async function openProject(
  options: LintOptions,
  downloads: Downloads & { readonly mounts: ReadonlyMap<string, Mount> },
): Promise<Project> {
  const cwd = findTarget(process.cwd(), options.cwd ?? '.').path;
  const hasStdin = options.stdin !== undefined;
  const targets = (options.paths?.length ? options.paths : hasStdin ? [] : ['.']).map((name) => findTarget(cwd, name));
  const top = repositoryRootOf(cwd, targets);
  const mounts = new Mounts(downloads.mounts);
  const { root, disk, config, configFile } = await configure(
    options,
    { cwd, top, start: commonDirectory(targets) ?? cwd },
    mounts,
  );

  const paths = targets.map(({ path }) => {
    const inside = pathWithin(root, path) ?? (pathWithin(path, root) && '.');
    if (!inside) throw new UsageError(`${relative(cwd, path)} lies outside the configuration's root`);
    return inside;
  });
  const outside = bringIn(options, { cwd, top, root }, mounts);
  const stdin = new Map(options.stdin === undefined ? [] : [[STANDARD_INPUT, Buffer.from(options.stdin)]]);
  const withMounts = (tree: FileTree) => mounts.over(hasStdin ? memoryTree(stdin, tree) : tree);
  const sources = new Map([...Object.entries(config.sources), ...outside.sources]);
  const isExcluded = pathMatcher(config.exclude);
  const isForeign = (file: string) => [...sources.values()].some((source) => source !== '.' && isUnder(file, source));
  const facts = gitRootOf(root) === undefined ? undefined : readGitFacts(root);
  const git = typeof facts === 'string' ? undefined : facts;
  const baseline = baselinePlaceOf(options, { cwd, top, root, config, configFile });
  // A baseline is no input, though a unit that reads it still does.
  const baselineFile = baseline && pathWithin(root, resolve(cwd, baseline.name));
  const isInput = (file: string) => file !== baselineFile && file !== DEFAULT_BASELINE;
  const listed = git && [...git.tracked, ...git.untracked];
  const files = paths.length || config.customRules.length ? listFiles(disk, listed, paths).filter(isInput) : [];
  const prefix = pathWithin(top, root) ?? '.';
  const isWanted = (file: string) => (hasStdin && file === STANDARD_INPUT) || paths.some((path) => isUnder(file, path));
  const isAimedAt = (directory: string) => paths.some((path) => isUnder(path, directory));
  const schemas = [
    ...(options.schemas ?? []).map((entry) => {
      if (isSchemaUrl(entry)) return { url: entry };
      const { directory, template } = splitTemplate(entry);
      return { path: findTarget(cwd, directory).path, name: directory.replace(/(?<=.)\/+$/, ''), template };
    }),
    ...config.schemas.map((entry) =>
      'url' in entry ? entry : { ...entry, path: join(root, entry.path), name: childPath(prefix, entry.path) },
    ),
  ];
  const versions = { ...config.versions, ...withoutUndefined(options.versions) };

  return {
    cwd,
    root,
    checkout: { tree: withMounts(disk), files: files.filter((file) => !isExcluded(file)), git, sources, downloads },
    allFiles: files,
    config,
    configFile,
    baseline,
    gaps: typeof facts === 'string' && paths.length ? [gitGap(facts)] : [],
    worldRequest: {
      repository: paths.length > 0,
      standardInput: hasStdin,
      deployer: options.deployer ?? config.deployer,
      named: paths.filter((path) => disk.kind(path) === 'file' && isInput(path) && !isExcluded(path)),
      values: outside.values,
      assignments: outside.assignments,
      charts: config.charts,
    },
    versions,
    schemas,
    givenSchemas: schemas.length
      ? new (await import('./schemas/given.ts')).GivenSchemas(schemas, versions.kube)
      : undefined,
    isNarrowed: !paths.includes('.'),
    isWanted,
    isExcluded,
    overlaps: (path) => isWanted(path) || isAimedAt(path),
    isAimedAt,
    shownPath: (file) => mounts.shown(file) ?? (stdin.has(file) ? file : childPath(prefix, file)),
    shownText: (text) => mounts.shownIn(text),
    treePath: (shown) => (isUnder(shown, prefix) ? relativePath(prefix, shown) : undefined),
    isOwn: (file) => mounts.shown(file) === undefined && !stdin.has(file) && !isForeign(file),
    withMounts,
  };
}

const gitGap = (cause: string): Gap => ({
  reason: `Git gave no answer (${cause}), so it is not known which sources are this repository`,
  remedy: cause.includes('dubious ownership')
    ? 'if you trust the checkout, run: git config --global --add safe.directory "$PWD"'
    : 'make `git status` work here, or name this repository under `sources` in .synclint.yaml',
  at: startOf('.git'),
});

/** Reads `--config`, or else the nearest configuration at or above `start`. */
async function configure(
  options: LintOptions,
  { cwd, top, start }: Record<'cwd' | 'top' | 'start', string>,
  mounts: Mounts,
) {
  const disk = diskTree(top);
  const nearby = pathWithin(top, start) ?? '.';
  const found = [nearby, ...ancestors(nearby)]
    .flatMap((directory) => CONFIG_FILES.map((name) => childPath(directory, name)))
    .find((file) => disk.kind(file) === 'file');
  const name = options.config ?? found;
  if (name === undefined) return { root: top, disk, config: noConfig, configFile: undefined };

  const bytes = options.config ? readUserFile(cwd, name) : onUserFile(name, () => disk.bytes(name));
  const path = options.config ? findTarget(cwd, name).path : join(top, name);
  const { readConfig } = await import('./read-config.ts');
  const file = readConfig(decode(bytes), name, mounts.addFile(bytes, pathWithin(top, path) ?? name));
  const configFile = options.config ? path : join(top, disk.realPath(name));
  const home = pathWithin(top, dirname(path));
  if (file.isRoot && home !== undefined) {
    const rooted = diskTree(dirname(path));
    return { root: dirname(path), disk: rooted, configFile, config: file.resolve(rooted, '.') };
  }
  return { root: top, disk, configFile, config: file.resolve(disk, options.config ? '.' : (home ?? '.')) };
}

/** Gives `--source`, `--values` and `--set` a place in the file tree. */
function bringIn(options: LintOptions, { cwd, top, root }: Record<'cwd' | 'top' | 'root', string>, mounts: Mounts) {
  const shownAs = (path: string) => relative(top, path).split(sep).join('/');
  return {
    sources: Object.entries(options.sources ?? {}).map(([url, name]) => {
      const { path, directory } = findTarget(cwd, name);
      if (path !== directory) throw new UsageError(`--source ${url}: ${name} is not a directory`);
      return [url, pathWithin(root, path) ?? mounts.addDirectory(path, shownAs(path))] as const;
    }),
    values: (options.values ?? []).map((name) => {
      const bytes = readUserFile(cwd, name);
      // A pipe, such as `<(sops -d values.yaml)`, has no real path.
      if (name.startsWith('/dev/')) return mounts.addFile(bytes, name);
      const { path } = findTarget(cwd, name);
      return pathWithin(root, path) ?? mounts.addFile(bytes, shownAs(path));
    }),
    assignments: (options.set ?? []).map((assignment) => {
      const key = assignment.split('=', 1)[0] ?? '';
      if (!key || key === assignment) throw new UsageError(`${SET_OPTION} takes KEY=VALUE`);
      // Only the key can be shown: the value may be a secret.
      const file = mounts.addFile(Buffer.from(key), SET_OPTION);
      return new Field(assignment, { kind: 'text', file, start: 0, end: key.length });
    }),
  };
}

/** The files that Git lists or, without Git, that a search finds. What a PATH names counts even if Git ignores it. */
function listFiles(disk: FileTree, listed: readonly string[] | undefined, paths: readonly string[]): string[] {
  const files = listed?.filter((file) => disk.kind(file) === 'file') ?? searchFiles(disk, '.');
  const ignored = paths
    .filter((path) => !files.some((file) => isUnder(file, path)))
    .flatMap((path) => (disk.kind(path) === 'file' ? [path] : searchFiles(disk, path)));
  return [...new Set([...files, ...ignored])].sort(compareText);
}

const withoutUndefined = (versions: GivenVersions = {}): GivenVersions =>
  Object.fromEntries(Object.entries(versions).filter(([, version]) => version !== undefined));

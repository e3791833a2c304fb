/** Decides which file is the baseline. */
import { dirname, join, relative, resolve } from 'node:path';
import { diskTree, pathWithin, realPathOf } from '../host/disk-tree.ts';
import { UsageError } from '../host/errors.ts';
import { userFileExists } from '../host/user-files.ts';
import type { Config } from './config.ts';
import type { LintOptions } from './options.ts';

export const DEFAULT_BASELINE = '.synclint-baseline.json';

export interface BaselinePlace {
  readonly cwd: string;
  /** As the user wrote it, or else from `cwd`. The file need not exist. */
  readonly name: string;
  /** An option or the configuration names it, so it must be there. */
  readonly isNamed: boolean;
  /** The directory that it must not lead out of. Only the command line can name any place. */
  readonly home?: string;
}

interface Surroundings {
  readonly cwd: string;
  /** Git's root. */
  readonly top: string;
  /** The directory that deployers see as the repository. */
  readonly root: string;
  readonly config: Config;
  readonly configFile: string | undefined;
}

/** The option's file, else the configuration's, else the default. `undefined` if baselines are switched off. */
export function baselinePlaceOf(
  { baseline: given }: LintOptions,
  { cwd, top, root, config, configFile }: Surroundings,
): BaselinePlace | undefined {
  if ((given ?? config.baseline) === false) return undefined;
  if (typeof given === 'string') return { cwd, name: given, isNamed: true };
  const placeOf = (path: string, home: string, isNamed: boolean) => ({
    cwd,
    name: relative(cwd, path) || '.',
    isNamed,
    home,
  });
  if (config.baseline && configFile) {
    const directory = dirname(configFile);
    return placeOf(resolve(directory, config.baseline), pathWithin(top, directory) ? top : directory, true);
  }
  return placeOf(join(userFileExists(root, DEFAULT_BASELINE) ? root : top, DEFAULT_BASELINE), top, false);
}

/** The repository may be a stranger's, so neither its configuration nor its links can choose a file elsewhere. */
export function checkPlace({ cwd, name, home }: BaselinePlace): void {
  if (home === undefined) return;
  const inside = pathWithin(home, realPathOf(resolve(cwd, name)));
  if (inside === undefined || inside.split('/').includes('.git'))
    throw new UsageError(`${name}: the baseline lies outside the repository; only --baseline can name such a file`);
  if (userFileExists(home, inside) && diskTree(home).kind(inside) !== 'file')
    throw new UsageError(
      `${name}: the baseline must be a file of the repository; replace it, or run with --no-baseline`,
    );
}

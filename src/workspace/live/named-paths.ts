import { basename, resolve } from 'node:path';
import type { LintOptions } from '../../engine/options.ts';
import type { Project } from '../../engine/project.ts';
import { isSchemaUrl, splitTemplate } from '../../engine/schemas/location.ts';
import { SETTINGS_FILES } from '../work-tree.ts';

/**
 * The absolute paths that the options and the configuration name. They may lie outside the repository, or where Git
 * does not look. There is no project while the configuration is broken.
 */
export function namedPaths(options: LintOptions & { readonly cwd: string }, project: Project | undefined): string[] {
  const { cwd, config, baseline, paths = [], values = [], sources = {}, schemas = [] } = options;
  const directories = schemas.filter((entry) => !isSchemaUrl(entry)).map((entry) => splitTemplate(entry).directory);
  const given = [config, baseline, ...paths, ...values, ...Object.values(sources), ...directories];
  return [...given.flatMap((name) => (name ? resolve(cwd, name) : [])), ...(project ? configuredPaths(project) : [])];
}

const configuredPaths = ({ root, config }: Project): string[] =>
  [...Object.values(config.sources), ...config.schemas.flatMap((entry) => ('path' in entry ? entry.path : []))].map(
    (path) => resolve(root, path),
  );

/** `exclude` is Git's own list of what to ignore. */
export const decidesWhatIsWatched = (path: string): boolean => [...SETTINGS_FILES, 'exclude'].includes(basename(path));

import { dirname, resolve } from 'node:path';
import type { DiffOptions } from '../engine/options.ts';
import { pathWithin, realPathOf } from '../host/disk-tree.ts';
import { UsageError } from '../host/errors.ts';
import { userFileExists } from '../host/user-files.ts';
import type { Diff } from '../model/diff.ts';
import { withWorkspace } from './workspace.ts';

export async function diffWith(options: DiffOptions): Promise<Diff> {
  if (!options.base) throw new UsageError('a diff needs a base revision, as in: synclint diff --base main');
  const { cwd = '.', paths: given = [], signal } = options;
  const names = given.length ? given : ['.'];
  // A PATH that the change deletes is not on disk, so the project is opened at the nearest directory that is.
  const onDisk = (name: string): string => (userFileExists(cwd, name) ? name : onDisk(dirname(resolve(cwd, name))));
  return withWorkspace({ ...options, paths: names.map(onDisk) }, [], async (workspace) => {
    const range = await workspace.range(options.base, options.head);
    const before = await workspace.snapshot({ at: range.base.id });
    const after = await workspace.snapshot({ at: range.head?.id });
    const { project } = after;
    const paths = names.map((name) => {
      const path = pathWithin(project.root, realPathOf(resolve(project.cwd, name))) ?? '.';
      if ([before, after].some(({ repository }) => repository.kind(path))) return path;
      throw new UsageError(`${name}: neither revision has such a file or directory`);
    });
    const comparison = await workspace.diff({ before, after }, paths, { signal });
    const hasChanges = comparison.hasChanges || range.base.unreadSubmodules !== undefined;
    return { base: range.base, head: range.head ?? { name: 'the work tree' }, ...comparison, hasChanges };
  });
}

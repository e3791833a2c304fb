import type { LintOptions } from '../engine/options.ts';
import { UsageError } from '../host/errors.ts';
import type { Result } from '../model/result.ts';
import type { Rule } from '../model/rule.ts';
import { withWorkspace } from './workspace.ts';

/** One lint of the work tree, in a workspace of its own. */
export async function lintWith(rules: readonly Rule[], options: LintOptions): Promise<Result> {
  const { base: at, signal } = options;
  if (options.newOnly && at === undefined) throw new UsageError('--new-only needs --base');
  if (options.diff && options.updateBaseline)
    throw new UsageError('--diff writes nothing, so it cannot go with --update-baseline');
  return withWorkspace(options, rules, async (workspace) => {
    const base = at === undefined ? undefined : await workspace.baseSnapshot(at);
    return workspace.lint(await workspace.snapshot(), { base, signal });
  });
}

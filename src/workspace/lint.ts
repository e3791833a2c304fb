import type { LintOptions } from '../engine/options.ts';
import { UsageError } from '../host/errors.ts';
import type { Result } from '../model/result.ts';
import type { Rule } from '../model/rule.ts';
import { withWorkspace } from './workspace.ts';

/** Refuses options that make no sense together. */
export function checkOptions({ base, newOnly, diff, updateBaseline }: LintOptions): void {
  if (newOnly && base === undefined) throw new UsageError('--new-only needs --base');
  if (diff && updateBaseline) throw new UsageError('--diff writes nothing, so it cannot go with --update-baseline');
}

/** One lint of the work tree, in a workspace of its own. */
export async function lintWith(rules: readonly Rule[], options: LintOptions): Promise<Result> {
  checkOptions(options);
  const { base: at, signal } = options;
  return withWorkspace(options, rules, async (workspace) => {
    const base = at === undefined ? undefined : await workspace.baseSnapshot(at);
    return workspace.lint(await workspace.snapshot(), { base, signal });
  });
}

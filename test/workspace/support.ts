import { onTestFinished } from 'vitest';
import * as rules from '../../rules/index.ts';
import { Workspace } from '../../src/workspace/workspace.ts';

/** A workspace with all built-in rules, which is closed when the test ends. */
export async function openWorkspace(cwd, options = {}) {
  const workspace = await Workspace.open({ cwd, ...options }, Object.values(rules));
  onTestFinished(() => workspace.close());
  return workspace;
}

export const lintNow = async (workspace, request = {}, options = {}) =>
  workspace.lint(await workspace.snapshot(request), options);

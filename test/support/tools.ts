import { delimiter, dirname } from 'node:path';
import { describe } from 'vitest';
import { toolPath } from '../../scripts/lib/tools.mjs';

export { toolPath };

/** A test's own timeout neither ends a child process nor interrupts a wait for one, so each child gets this limit. */
export const PROGRAM_TIMEOUT = 100_000;

/** Tests that need real tools. If one is missing they are skipped, under a title that names it. */
export function describeWith(tools, title, body) {
  const missing = [tools].flat().filter((tool) => !toolPath(tool));
  if (missing.length) describe.skip(`${title} (not installed: ${missing.join(', ')})`, body);
  else describe(title, body);
}

/** Runs `work` with another PATH: `withPath([toolPath('helm3')], …)` puts Helm 3 first. */
export async function withPath(programs, work, rest = process.env.PATH) {
  const before = process.env.PATH;
  process.env.PATH = [...programs.map((program) => dirname(program)), rest].join(delimiter);
  try {
    return await work();
  } finally {
    process.env.PATH = before;
  }
}

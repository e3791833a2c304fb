import { delimiter, dirname } from 'node:path';
import { describe, it } from 'vitest';
import { toolPath } from '../../scripts/lib/tools.mjs';

export { toolPath };

/** Tests that need real tools. Without one they are skipped, and under `CI=true` they fail. */
export function describeWith(tools, title, body) {
  const missing = [tools].flat().filter((tool) => !toolPath(tool));
  if (!missing.length) return describe(title, body);
  if (process.env.CI !== 'true') return describe.skip(`${title} (SKIPPED: no ${missing.join(', ')})`, body);
  return describe(title, () =>
    it('has its tools', () => {
      throw new Error(`${missing.join(', ')} must be installed in CI`);
    }),
  );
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

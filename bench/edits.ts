/** One process that lints as an editor does: once cold, and then after each edit of one app. */
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import * as rules from '../rules/index.ts';
import { withWorkspace } from '../src/workspace/workspace.ts';

/** Seconds of CPU, on all threads. */
async function cpuOf(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

/** Megabytes that are still in use after a full collection. It needs `--expose-gc`. */
async function liveMemory() {
  // What a WeakRef was read for lives until the end of the turn.
  await new Promise(setImmediate);
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

const EDITED = ['base/deployment.yaml', 'prod/patch.yaml', 'prod/kustomization.yaml'];

/** Gives the CPU of the first lint and of each warm one. It calls `between` after each, and takes the live memory five times near each end. */
export function lintAfterEdits(cwd, apps, edits, between) {
  const start = process.cpuUsage();
  return withWorkspace({ cwd, cache: false }, Object.values(rules), async (workspace) => {
    const lint = async (changed) => {
      workspace.changed(changed);
      const { summary, findings, internalErrors } = await workspace.lint(await workspace.snapshot());
      if (summary.units !== apps || findings.length || internalErrors.length) throw new Error('the lint went wrong');
    };
    await lint([]);
    const { user, system } = process.cpuUsage(start);
    const [warm, memory] = [[], []];
    for (let edit = 1; edit <= edits; edit++) {
      const file = `apps/app-${(edit * 7) % apps}/${EDITED[edit % EDITED.length]}`;
      appendFileSync(join(cwd, file), `# edit ${edit}\n`);
      warm.push(await cpuOf(() => lint([file])));
      // A forced collection slows the next lints, so there are only a few.
      if ((edit > 5 && edit <= 10) || edit > edits - 5) memory.push(await liveMemory());
      between(edit);
    }
    return { first: (user + system) / 1e6, warm, memory };
  });
}

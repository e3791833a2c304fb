import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { makeDirectory, makeRepository } from './repository.ts';
import { synclint } from './run.ts';
import { chart } from './samples.ts';
import { toolPath, withPath } from './tools.ts';

/** For each Helm, the files of a cache that knows its version. A copy saves each fixture a run of `helm version`. */
const startingCaches = {};

/**
 * Lints a fixture of `rule`. Gives the JSON report and the ids of the rule's messages that were used. If the rule
 * offers a fix, `fixed` has the reports of two runs with `--fix-unsafe`.
 */
export function runFixture(fixture, rule, helm = 'helm') {
  if (!fixture.needsHelm) return run(fixture, rule);
  return withPath([toolPath(helm)], async () => {
    startingCaches[helm] ??= await cacheOfEmptyChart();
    vi.stubEnv('SYNCLINT_CACHE_DIR', makeDirectory(startingCaches[helm]));
    return run(fixture, rule);
  });
}

async function run({ files, stdin, args }, rule) {
  const directory = makeRepository(files);
  const lint = async (...more) => {
    const all = ['--format', 'json', ...args, ...more, ...(stdin ? ['-'] : [])];
    const { status, stdout, stderr } = await synclint(directory, all, { stdin: files.get(stdin) });
    expect(status, stderr).toBeLessThan(2);
    return JSON.parse(stdout);
  };
  const [report, messages] = await withMessagesUsed(rule, lint);
  const canFix = report.findings.some((finding) => finding.rule === rule.id && finding.fix);
  return { report, messages, fixed: canFix ? [await lint('--fix-unsafe'), await lint('--fix-unsafe')] : undefined };
}

/** A report does not give the ids of its messages, so this watches which of them the engine looks up. */
async function withMessagesUsed(rule, work) {
  const used = new Set();
  const watched = new Proxy(rule.messages, {
    get(messages, id) {
      used.add(id);
      return messages[id];
    },
  });
  const spy = vi.spyOn(rule, 'messages', 'get').mockReturnValue(watched);
  return [await work().finally(() => spy.mockRestore()), [...used]];
}

async function cacheOfEmptyChart() {
  const cache = makeDirectory();
  vi.stubEnv('SYNCLINT_CACHE_DIR', cache);
  await synclint(makeDirectory(chart('empty', {})));
  const files = readdirSync(cache, { recursive: true }).filter((entry) => statSync(join(cache, entry)).isFile());
  return new Map(files.map((file) => [file, readFileSync(join(cache, file))]));
}

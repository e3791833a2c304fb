import { expect, vi } from 'vitest';
import { makeRepository } from './repository.ts';
import { synclint } from './run.ts';
import { toolPath, withPath } from './tools.ts';

/**
 * Lints a fixture of `rule`. Gives the JSON report and the ids of the rule's messages that were used. If the rule
 * offers a fix, `fixed` has the reports of two runs with `--fix-unsafe`.
 */
export async function runFixture({ files, stdin, args }, rule) {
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

/** As `runFixture`, but the real Helm 3 renders the charts. */
export const runOnHelm3 = (fixture, rule) =>
  withPath([toolPath('helm3')], () => runFixture({ ...fixture, args: [...fixture.args, '--renderer', 'helm'] }, rule));

import { unknownName } from '../base/spelling.ts';
import { UsageError } from '../host/errors.ts';
import type { RulePage } from '../model/result.ts';
import { toJson } from '../report/escape.ts';
import { explanation, ruleList } from '../report/pages.ts';
import { builtInPages } from './built-in-pages.ts';
import { type CommandLine, lintOptionsOf, screenOf } from './flags.ts';
import { outputsOf } from './outputs.ts';
import { EXIT, type ExitStatus } from './terminal.ts';

export async function explainCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const { operands, terminal } = commandLine;
  const [id = ''] = operands;
  const builtIn = builtInPages();
  const pages = builtIn.some((page) => page.id === id) ? builtIn : [...builtIn, ...(await customPages(commandLine))];
  const page = pages.find((candidate) => candidate.id === id);
  if (!page)
    throw new UsageError(
      unknownName(
        'rule',
        id,
        pages.map((known) => known.id),
      ),
    );
  terminal.stdout.write(explanation(page, screenOf(commandLine, terminal.stdout)));
  return EXIT.passed;
}

export async function rulesCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const json = (pages: readonly RulePage[]) => toJson(pages.map(({ id, level, summary }) => ({ id, level, summary })));
  const outputs = outputsOf<typeof ruleList>(commandLine, { text: ruleList, json });
  const pages = [...builtInPages(), ...(await customPages(commandLine))];
  for (const { format, screen, write } of outputs) write(format(pages, screen));
  return EXIT.passed;
}

async function customPages(commandLine: CommandLine): Promise<readonly RulePage[]> {
  const { customRulePages } = await import('../workspace/inspect.ts');
  return customRulePages(await lintOptionsOf(commandLine, []));
}

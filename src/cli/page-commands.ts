import { unknownName } from '../base/spelling.ts';
import { UsageError } from '../host/errors.ts';
import type { RulePage } from '../model/result.ts';
import { toJson } from '../report/escape.ts';
import { explanation, ruleList } from '../report/pages.ts';
import { builtInPages } from './built-in-pages.ts';
import { type Invocation, lintOptionsOf, screenOf } from './flags.ts';
import { outputsOf } from './outputs.ts';
import { EXIT, type ExitStatus } from './terminal.ts';

export async function explainCommand(invocation: Invocation): Promise<ExitStatus> {
  const { operands, terminal } = invocation;
  const [id = ''] = operands;
  const builtIn = builtInPages();
  const pages = builtIn.some((page) => page.id === id) ? builtIn : [...builtIn, ...(await customPages(invocation))];
  const page = pages.find((candidate) => candidate.id === id);
  if (!page)
    throw new UsageError(
      unknownName(
        'rule',
        id,
        pages.map((known) => known.id),
      ),
    );
  terminal.stdout.write(explanation(page, screenOf(invocation, terminal.stdout)));
  return EXIT.passed;
}

export async function rulesCommand(invocation: Invocation): Promise<ExitStatus> {
  const json = (pages: readonly RulePage[]) => toJson(pages.map(({ id, level, summary }) => ({ id, level, summary })));
  const outputs = outputsOf<typeof ruleList>(invocation, { text: ruleList, json });
  const pages = [...builtInPages(), ...(await customPages(invocation))];
  for (const { format, screen, write } of outputs) write(format(pages, screen));
  return EXIT.passed;
}

async function customPages(invocation: Invocation): Promise<readonly RulePage[]> {
  const { customRulePages } = await import('../workspace/inspect.ts');
  return customRulePages(await lintOptionsOf(invocation, []));
}

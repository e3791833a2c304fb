import { graph, render } from '../index.ts';
import { inert } from '../report/escape.ts';
import { graphFormats } from '../report/graph.ts';
import { objectStream, problemsOf } from '../report/objects.ts';
import { type CommandLine, lintOptionsOf } from './flags.ts';
import { longWork } from './long-work.ts';
import { outputsOf } from './outputs.ts';
import { EXIT, type ExitStatus } from './terminal.ts';

export async function renderCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const { operands, flags, terminal } = commandLine;
  const { paths: [unit] = [], ...options } = await lintOptionsOf(commandLine, operands);
  const { units, gaps } = await longWork(terminal, (onProgress, onWarning) =>
    render({ ...options, unit, onProgress, onWarning }),
  );
  terminal.stdout.write(objectStream(units));
  const problems = [
    ...units.flatMap(problemsOf),
    ...gaps.map((reason) => `there is a gap: ${reason}`),
    ...(units.length ? [] : ['found nothing to render']),
  ];
  for (const problem of new Set(problems)) terminal.stderr.write(`synclint: ${inert(problem)}\n`);
  const hasGap = gaps.length > 0 || units.some((each) => each.gaps.length);
  return units.some(({ failures }) => failures.length) || (flags.strict && hasGap) ? EXIT.failed : EXIT.passed;
}

export async function graphCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const outputs = outputsOf(commandLine, graphFormats);
  const options = await lintOptionsOf(commandLine, commandLine.operands);
  const result = await longWork(commandLine.terminal, (onProgress, onWarning) =>
    graph({ ...options, onProgress, onWarning }),
  );
  for (const { format, write } of outputs) write(format(result));
  return EXIT.passed;
}

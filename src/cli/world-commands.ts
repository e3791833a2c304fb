import { graphOf } from '../analysis/graph/graph.ts';
import { unknownName } from '../base/spelling.ts';
import { UsageError } from '../host/errors.ts';
import { userFileExists } from '../host/user-files.ts';
import { showUnknowns } from '../model/unknown.ts';
import { type Unit, worldOfUnits } from '../model/world.ts';
import { inert } from '../report/escape.ts';
import { graphFormats } from '../report/graph.ts';
import { objectStream } from '../report/objects.ts';
import { inspect } from '../workspace/inspect.ts';
import { type CommandLine, lintOptionsOf } from './flags.ts';
import { longWork } from './long-work.ts';
import { outputsOf } from './outputs.ts';
import { EXIT, type ExitStatus } from './terminal.ts';

export async function renderCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const { flags, terminal } = commandLine;
  const { units, shownText } = await chosenUnits(commandLine);
  terminal.stdout.write(objectStream(units));
  const problems = units.flatMap(({ label, failures, gaps }) => [
    ...failures.map(({ message }) => `${label} does not build: ${message}`),
    ...gaps.map(({ reason }) => `${label} has a gap: ${reason}`),
  ]);
  for (const problem of new Set(units.length ? problems : ['found nothing to render'])) {
    terminal.stderr.write(`synclint: ${inert(showUnknowns(shownText(problem)))}\n`);
  }
  return units.some(({ failures, gaps }) => failures.length || (flags.strict && gaps.length))
    ? EXIT.failed
    : EXIT.passed;
}

export async function graphCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const outputs = outputsOf(commandLine, graphFormats);
  const { world, units, shownText } = await build(commandLine, commandLine.operands);
  // A PATH selects whole clusters and not single units, since the order of one unit depends on the others.
  const wanted = new Set(units);
  const clusters = world.clusters.filter((cluster) => cluster.units.some((unit) => wanted.has(unit)));
  const graph = graphOf(
    worldOfUnits(
      world,
      clusters.flatMap((cluster) => cluster.units),
      clusters,
    ),
    shownText,
  );
  for (const { format, write } of outputs) write(format(graph));
  return EXIT.passed;
}

/** `apps` is often both a unit and a directory. The unit wins, and `./apps` names the directory. */
async function chosenUnits(commandLine: CommandLine) {
  const [wanted] = commandLine.operands;
  if (wanted !== undefined && !/^(-$|\.|\/)/.test(wanted)) {
    const whole = await build(commandLine, []);
    const all = whole.world.units();
    const named = all.filter((unit) => namesOf(unit).includes(wanted));
    if (named.length) return { ...whole, units: named };
    if (!userFileExists(commandLine.terminal.cwd, wanted))
      throw new UsageError(unknownName('unit', wanted, all.flatMap(namesOf)));
  }
  return build(commandLine, commandLine.operands);
}

async function build(commandLine: CommandLine, paths: readonly string[]) {
  const options = await lintOptionsOf(commandLine, paths);
  return longWork(commandLine.terminal, (onProgress) => inspect({ ...options, onProgress }));
}

function namesOf({ name, label, declaration }: Unit): string[] {
  if (!declaration) return [name, label];
  const qualified = [declaration.namespace, declaration.name].filter(Boolean).join('/');
  return [
    name,
    declaration.name,
    qualified,
    label,
    `${declaration.kind}/${qualified}`,
    `${declaration.kind}/${declaration.name}`,
  ];
}

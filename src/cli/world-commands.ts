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
import { type Invocation, lintOptionsOf } from './flags.ts';
import { longWork } from './long-work.ts';
import { outputsOf } from './outputs.ts';
import { EXIT, type ExitStatus } from './terminal.ts';

export async function renderCommand(invocation: Invocation): Promise<ExitStatus> {
  const { flags, terminal } = invocation;
  const units = await chosenUnits(invocation);
  terminal.stdout.write(objectStream(units));
  const problems = units.flatMap(({ label, failures, gaps }) => [
    ...failures.map(({ message }) => `${label} does not build: ${message}`),
    ...gaps.map(({ reason }) => `${label} has a gap: ${reason}`),
  ]);
  for (const problem of new Set(units.length ? problems : ['found nothing to render'])) {
    terminal.stderr.write(`synclint: ${inert(showUnknowns(problem))}\n`);
  }
  return units.some(({ failures, gaps }) => failures.length || (flags.strict && gaps.length))
    ? EXIT.failed
    : EXIT.passed;
}

export async function graphCommand(invocation: Invocation): Promise<ExitStatus> {
  const outputs = outputsOf(invocation, graphFormats);
  const { world, units } = await build(invocation, invocation.operands);
  // A PATH selects whole clusters and not single units, since the order of one unit depends on the others.
  const wanted = new Set(units);
  const clusters = world.clusters.filter((cluster) => cluster.units.some((unit) => wanted.has(unit)));
  const graph = graphOf(
    worldOfUnits(
      world,
      clusters.flatMap((cluster) => cluster.units),
      clusters,
    ),
  );
  for (const { format, write } of outputs) write(format(graph));
  return EXIT.passed;
}

/** `apps` is often both a unit and a directory. The unit wins, and `./apps` names the directory. */
async function chosenUnits(invocation: Invocation): Promise<readonly Unit[]> {
  const [wanted] = invocation.operands;
  if (wanted !== undefined && !/^(-$|\.|\/)/.test(wanted)) {
    const all = (await build(invocation, [])).world.units();
    const named = all.filter((unit) => namesOf(unit).includes(wanted));
    if (named.length) return named;
    if (!userFileExists(invocation.terminal.cwd, wanted))
      throw new UsageError(unknownName('unit', wanted, all.flatMap(namesOf)));
  }
  return (await build(invocation, invocation.operands)).units;
}

async function build(invocation: Invocation, paths: readonly string[]) {
  const options = await lintOptionsOf(invocation, paths);
  return longWork(invocation.terminal, (onProgress) => inspect({ ...options, onProgress }));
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

/** Which reports a lint writes, and where. */
import { isAbsolute, join, relative } from 'node:path';
import { UsageError } from '../host/errors.ts';
import { findTarget, repositoryRootOf } from '../host/user-files.ts';
import { formats } from '../report/formats.ts';
import type { Format } from '../report/words.ts';
import type { CommandLine } from './flags.ts';
import { type Output, outputsOf } from './outputs.ts';

export interface LintFormat {
  load(): Promise<Format>;
  /** `--quiet` shortens it. What programs read stays complete, since a missing finding would count as fixed. */
  readonly canBeQuiet?: boolean;
  /** It says how many findings the baseline hid. */
  readonly countsHidden?: boolean;
  /** It has no room for what was not seen. */
  readonly isBare?: boolean;
}

const patch: LintFormat = { load: async () => (await import('../report/diff.ts')).diff, isBare: true };

const counts: Readonly<Record<string, LintFormat>> = {
  text: {
    load: async () => (await import('../report/statistics.ts')).statistics,
    canBeQuiet: true,
    countsHidden: true,
  },
  json: { load: async () => (await import('../report/statistics.ts')).statisticsJson, isBare: true },
};

export function lintOutputsOf(commandLine: CommandLine): Output<LintFormat>[] {
  const { flags } = commandLine;
  const line = async () => (await import('../report/line.ts')).lineFormat(fromWorkingDirectory(commandLine));
  const outputs = outputsOf<LintFormat>(commandLine, {
    ...Object.fromEntries(Object.entries(formats).map(([name, load]) => [name, { load }])),
    text: flags.diff ? patch : { load: formats.text, canBeQuiet: true, countsHidden: true },
    json: { load: formats.json, countsHidden: true },
    markdown: { load: formats.markdown, countsHidden: true },
    gitlab: { load: formats.gitlab, isBare: true },
    line: { load: line, canBeQuiet: true, isBare: true },
  });
  return outputs.map((output) => {
    if (!flags.statistics || output.file) return output;
    const format = counts[output.name];
    if (!format) throw new UsageError(`--statistics prints text or json; write --format ${output.name}=FILE`);
    return { ...output, format };
  });
}

/** Other reports start at the repository's root, but an editor opens a path from where it ran the command. */
function fromWorkingDirectory({ operands, terminal }: CommandLine): (file: string) => string {
  const cwd = findTarget(terminal.cwd, '.').path;
  const targets = operands.filter((path) => path !== '-').map((path) => findTarget(cwd, path));
  const root = repositoryRootOf(cwd, targets);
  // Standard input, `--set` and a pipe are no files of the repository.
  return (file) =>
    file === '-' || file === '--set' || isAbsolute(file) ? file : relative(cwd, join(root, file)) || '.';
}

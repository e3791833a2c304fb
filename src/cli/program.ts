import { Command, CommanderError, Help, type Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { complaintOf, UsageError } from '../host/errors.ts';
import { userFileExists } from '../host/user-files.ts';
import { inert } from '../report/escape.ts';
import { type CommandDefinition, commands, lintDefinition } from './commands.ts';
import { CONTRADICTIONS, makeOptions } from './options.ts';
import { EXIT, type ExitStatus, type Terminal } from './terminal.ts';

/** Runs one command line. */
export async function run(args: readonly string[], terminal: Terminal): Promise<ExitStatus> {
  let status: ExitStatus = EXIT.passed;
  const program = new Command('synclint')
    .version(manifest.version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
      outputError: (text) => complain(terminal, text.replace(/^error: /, '').trim()),
    });
  // The program parses the options of every command, so that they may stand before the command word too.
  const options = makeOptions();
  const given = new Set<Option>();
  for (const option of options) program.addOption(option).on(`option:${option.name()}`, () => given.add(option));

  const define = (command: Command, definition: CommandDefinition) => {
    describe(command, definition, options);
    command.action(async () => {
      const ignored = [...given].find((option) => !takes(definition, option));
      if (ignored) throw refusal(command, ignored);
      const clash = CONTRADICTIONS.find((pair) => pair.every((name) => [...given].some(({ long }) => long === name)));
      if (clash) throw new UsageError(clash.join(' cannot go with '));
      const execute = await definition.load(program.opts());
      status = await execute({ operands: command.args, flags: program.opts(), terminal });
    });
  };
  define(program, lintDefinition);
  // Commander looks for a command word even after `--`, where a script puts a path that may be `rules` or `diff`.
  const isPath = (word: string) =>
    args.includes('--') && args.indexOf(word) > args.indexOf('--') && userFileExists(terminal.cwd, word);
  for (const [name, definition] of Object.entries(commands))
    if (!isPath(name)) define(program.command(name), definition);

  try {
    await program.parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.passed : EXIT.notDone;
    complain(terminal, complaintOf(error));
    if (terminal.env.SYNCLINT_DEBUG && error instanceof Error) terminal.stderr.write(`${error.stack}\n`);
    return EXIT.notDone;
  }
}

const complain = (terminal: Terminal, message: string) => terminal.stderr.write(`synclint: ${inert(message)}\n`);

const takes = ({ options }: CommandDefinition, { long }: Option) => options.some((name) => name === long);

/** Gives a command its help, in which its own options stand in place of all that the program parses. */
function describe(command: Command, definition: CommandDefinition, parsed: readonly Option[]): void {
  command.description(definition.description).configureHelp({
    visibleOptions: (shown) => [
      ...new Help().visibleOptions(shown).filter((option) => !parsed.includes(option)),
      ...makeOptions(definition.help).filter((option) => takes(definition, option)),
    ],
  });
  if (definition.operand) command.argument(...definition.operand);
}

function refusal(command: Command, option: Option): UsageError {
  const name = command.parent ? `synclint ${command.name()}` : 'synclint';
  const takers = Object.entries(commands).flatMap(([word, each]) => (takes(each, option) ? [`synclint ${word}`] : []));
  const hint = command.parent
    ? `"${name} --help" lists those that it takes`
    : `it belongs to "${takers.join('" and "')}"`;
  return new UsageError(`"${name}" takes no option ${option.long}; ${hint}`);
}

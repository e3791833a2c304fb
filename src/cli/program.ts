import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { causeOf, UsageError } from '../host/errors.ts';
import { hostsIn } from '../host/network/access.ts';
import { levels } from '../model/level.ts';
import { inert } from '../report/escape.ts';
import { commands } from './commands.ts';
import { EXIT, type ExitStatus, type Terminal } from './terminal.ts';

const repeatable = (value: string, earlier: string[] = []) => [...earlier, value];

const hosts = (list: string, earlier: string[] = []) => [...earlier, ...hostsIn(list)];

function version(value: string): string {
  if (!/^v?\d+(\.\d+){0,2}([-+].+)?$/.test(value)) throw new InvalidArgumentError('Give a version such as 2.7.5.');
  return value;
}

/** Runs one command line. */
export async function run(args: readonly string[], terminal: Terminal): Promise<ExitStatus> {
  let status: ExitStatus = EXIT.passed;
  const action = (name: keyof typeof commands) =>
    async function (this: Command) {
      const execute = await commands[name]();
      status = await execute({ operands: this.args, flags: this.optsWithGlobals(), terminal });
    };

  const program = new Command('synclint')
    .description('Finds what would break a Flux, Argo CD or Helm sync, with no cluster.')
    .version(manifest.version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
      outputError: (text) => complain(terminal, text.replace(/^error: /, '').trim()),
    })
    .argument('[path...]', 'what to report on; - reads manifests from standard input (default: .)')
    .action(action('lint'));
  addOptions(program);
  program.command('explain').argument('<rule>').description("show a rule's page").action(action('explain'));
  program.command('rules').description('list every rule with its level and summary').action(action('rules'));
  program
    .command('graph')
    .argument('[path...]')
    .description('show who deploys what, and in which order (--format text, mermaid or json)')
    .action(action('graph'));
  program
    .command('render')
    .argument('[unit]', 'a name, namespace/name, Kind/namespace/name or path')
    .description('print the objects as the rules see them')
    .action(action('render'));

  try {
    await program.parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.passed : EXIT.notDone;
    complain(terminal, error instanceof UsageError ? error.message : `internal error: ${causeOf(error)}`);
    if (terminal.env.SYNCLINT_DEBUG && error instanceof Error) terminal.stderr.write(`${error.stack}\n`);
    return EXIT.notDone;
  }
}

const complain = (terminal: Terminal, message: string) => terminal.stderr.write(`synclint: ${inert(message)}\n`);

function addOptions(program: Command): void {
  program
    .optionsGroup('Reporting:')
    .option('--format <name[=file]>', 'text, json, sarif, github, gitlab, junit or markdown; repeatable', repeatable)
    .addOption(
      new Option('--fail-on <level>', 'the lowest level that fails').choices([...levels, 'never']).default('warning'),
    )
    .option('--strict', 'fail if anything could not be seen')
    .option('--rule <id=level>', 'set a rule to error, warning, note or off; repeatable', repeatable)
    .option('--verbose', 'list notes and gaps')
    .option('--color', 'use colour even when not on a terminal')
    .option('--no-color', 'use no colour');
  program
    .optionsGroup('Input:')
    .option('--config <file>', 'use this in place of .synclint.yaml')
    .addOption(new Option('--deployer <name>', 'who applies open input').choices(['flux', 'argo', 'helm']))
    .option('-f, --values <file>', 'values for charts that are open input; repeatable', repeatable)
    .option('--set <key=value>', 'a value for charts that are open input; repeatable', repeatable)
    .option('--source <url=path>', 'another repository is checked out at path; repeatable', repeatable)
    .option('--schemas <location>', 'more CRDs, or a kubeconform directory or URL; repeatable', repeatable)
    .option('--fetch', 'allow downloads of remote charts, bases, repositories and schemas')
    .option('--fetch-hosts <hosts>', 'contact only these, as in ghcr.io,*.example.com; repeatable', hosts)
    .addOption(new Option('--renderer <name>', 'what renders charts (default: builtin)').choices(['builtin', 'helm']))
    .option('--no-cache', 'keep nothing between runs');
  const tools = { flux: 'Flux', argo: 'Argo CD', helm: 'the Helm that deploys', kube: 'Kubernetes' };
  for (const [tool, name] of Object.entries(tools))
    program.option(`--${tool}-version <version>`, `the version of ${name}`, version);
  program
    .optionsGroup('Changes:')
    .option('--base <revision>', 'also judge the change from this Git revision')
    .option('--new-only', 'leave out the findings that the base revision has')
    .option('--baseline <file>', 'report only what this file does not record')
    .option('--update-baseline', 'record the current findings in the baseline')
    .option('--fix', 'apply the fixes that cannot delete or re-run anything')
    .option('--fix-unsafe', 'apply all fixes')
    .option('--diff', 'print the fixes and write nothing');
}

import manifest from '../../package.json' with { type: 'json' };
import { networkAccess } from '../host/network/access.ts';
import { serve } from '../lsp/server.ts';
import { builtInRules } from './built-in-rules.ts';
import { docsOf } from './docs.ts';
import { type CommandLine, lintOptionsOf } from './flags.ts';
import { leaveNothingBehind } from './long-work.ts';
import { EXIT, type ExitStatus } from './terminal.ts';
import { tuneForServer } from './v8-flags.ts';

/** The protocol's library ends the process when the editor says so, or goes away. */
export async function lspCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const { terminal } = commandLine;
  const { published, installed } = docsOf(terminal.env, manifest);
  const options = await lintOptionsOf(commandLine, []);
  // A wrong list of hosts is refused now, and not in each folder.
  networkAccess(options, terminal.env);
  tuneForServer();
  terminal.onInterrupt(leaveNothingBehind);
  process.once('exit', leaveNothingBehind);
  serve(process.stdin, process.stdout, {
    options,
    rules: builtInRules,
    version: manifest.version,
    docs: published ?? installed,
  });
  return EXIT.passed;
}

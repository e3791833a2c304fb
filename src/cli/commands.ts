import type { CommandLine } from './flags.ts';
import type { ExitStatus } from './terminal.ts';

/** Each is loaded only when it runs: a hook pays for start-up on every commit. */
export const commands = {
  lint: async () => (await import('./lint-command.ts')).lintCommand,
  explain: async () => (await import('./page-commands.ts')).explainCommand,
  rules: async () => (await import('./page-commands.ts')).rulesCommand,
  graph: async () => (await import('./world-commands.ts')).graphCommand,
  render: async () => (await import('./world-commands.ts')).renderCommand,
} satisfies Record<string, () => Promise<(commandLine: CommandLine) => Promise<ExitStatus>>>;

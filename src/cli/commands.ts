/** The commands, and the options that each takes. Any other option is refused, and left out of the command's help. */
import type { CommandLine, Flags } from './flags.ts';
import type { OptionName } from './options.ts';
import type { ExitStatus } from './terminal.ts';

export interface CommandDefinition {
  readonly description: string;
  readonly operand?: readonly [usage: string, help: string];
  readonly options: readonly OptionName[];
  /** Its own words for some of those options. */
  readonly help?: Readonly<Partial<Record<OptionName, string>>>;
  /** A command is loaded only when it runs: a hook pays for start-up on every commit. */
  load(flags: Flags): Promise<(commandLine: CommandLine) => Promise<ExitStatus>>;
}

/** What decides the objects that a repository renders to. */
const INPUT = [
  '--config',
  '--deployer',
  '--values',
  '--set',
  '--source',
  '--fetch',
  '--fetch-hosts',
  '--renderer',
  '--no-cache',
  '--flux-version',
  '--argo-version',
  '--helm-version',
  '--kube-version',
] as const;

/** A command that has no colour still takes `--no-color`, since it does as that asks. */
const COLOR = ['--color', '--no-color'] as const;

/** What `synclint` does without a command word. */
export const lintDefinition: CommandDefinition = {
  description: 'Finds what would break a Flux, Argo CD or Helm sync, with no cluster.',
  operand: ['[path...]', 'what to report on; - reads manifests from standard input (default: .)'],
  options: [
    ...INPUT,
    ...COLOR,
    '--format',
    '--fail-on',
    '--strict',
    '--rule',
    '--verbose',
    '--quiet',
    '--statistics',
    '--schemas',
    '--base',
    '--new-only',
    '--baseline',
    '--no-baseline',
    '--update-baseline',
    '--fix',
    '--fix-unsafe',
    '--diff',
    '--watch',
  ],
  load: async ({ watch }) =>
    watch ? (await import('./watch-command.ts')).watchCommand : (await import('./lint-command.ts')).lintCommand,
};

export const commands: Readonly<Record<string, CommandDefinition>> = {
  diff: {
    description: 'show what a change deploys, and what follows from it',
    operand: ['[path...]', 'show only what these deploy (default: .)'],
    options: [...INPUT, ...COLOR, '--format', '--verbose', '--base', '--head', '--exit-code'],
    help: {
      '--format': 'text, markdown or json; repeatable',
      '--verbose': 'fold nothing and cut nothing',
      '--base': 'the branch or commit to compare with, as in main or main...topic',
    },
    load: async () => (await import('./diff-command.ts')).diffCommand,
  },
  explain: {
    description: "show a rule's page",
    operand: ['<rule>', 'an id, such as flux/job-ttl'],
    options: [...COLOR, '--config'],
    load: async () => (await import('./page-commands.ts')).explainCommand,
  },
  rules: {
    description: 'list every rule with its level and summary',
    options: [...COLOR, '--format', '--config'],
    help: { '--format': 'text or json; repeatable' },
    load: async () => (await import('./page-commands.ts')).rulesCommand,
  },
  graph: {
    description: 'show who deploys what, and in which order',
    operand: ['[path...]', 'show only the clusters that deploy these (default: .)'],
    options: [...INPUT, '--no-color', '--format'],
    help: { '--format': 'text, mermaid or json; repeatable' },
    load: async () => (await import('./world-commands.ts')).graphCommand,
  },
  render: {
    description: 'print the objects as the rules see them',
    operand: [
      '[name]',
      'a Kustomization, Application or release, as name, namespace/name or Kind/namespace/name; or a path',
    ],
    options: [...INPUT, '--no-color', '--strict'],
    load: async () => (await import('./world-commands.ts')).renderCommand,
  },
  init: {
    description: 'set up the configuration, the pre-commit hook, CI and a baseline',
    options: [...COLOR, '--fetch', '--fetch-hosts', '--no-cache', '--from', '--ci'],
    load: async () => (await import('./init-command.ts')).initCommand,
  },
  lsp: {
    description: 'serve an editor, over standard input and output',
    options: [
      // A finding about `--set` would have no file to stand in.
      ...INPUT.filter((name) => name !== '--set'),
      '--no-color',
      '--rule',
      '--verbose',
      '--schemas',
      '--baseline',
      '--no-baseline',
      '--stdio',
      '--clientProcessId',
    ],
    help: { '--verbose': 'mark what could not be seen too' },
    load: async () => (await import('./lsp-command.ts')).lspCommand,
  },
  comment: {
    description: 'in CI, keep a report in one comment on the pull or merge request',
    operand: ['<file>', 'Markdown, as "synclint diff" writes it; the token is in SYNCLINT_TOKEN'],
    options: ['--no-color', '--category'],
    load: async () => (await import('./comment-command.ts')).commentCommand,
  },
};

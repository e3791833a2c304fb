/** Every option of the command line. `commands.ts` says which command takes which. */
import { InvalidArgumentError, Option } from 'commander';
import { hostsIn } from '../host/network/access.ts';
import { levels } from '../model/level.ts';

interface Definition {
  readonly help: string;
  readonly short?: string;
  /** What the help calls its value. A switch has none. */
  readonly value?: string;
  readonly choices?: readonly string[];
  /** Gives the option's value, from one that is written and those before it. */
  parse?(value: string, earlier: unknown): unknown;
}

const repeatable = (value: string, earlier: string[] = []) => [...earlier, value];

const hosts = (list: string, earlier: string[] = []) => [...earlier, ...hostsIn(list)];

function version(value: string): string {
  if (!/^v?\d+(\.\d+){0,2}([-+].+)?$/.test(value)) throw new InvalidArgumentError('Give a version such as 2.7.5.');
  return value;
}

const list = (value: string, help: string) => ({ value, help: `${help}; repeatable`, parse: repeatable });

const versionOf = (tool: string) => ({ value: 'version', help: `the version of ${tool}`, parse: version });

/** By their heading in the help. */
const groups = {
  Reporting: {
    '--format': list('name[=file]', 'text, line, json, sarif, github, gitlab, junit or markdown'),
    '--fail-on': {
      value: 'level',
      help: 'the lowest level that fails; warning by default',
      choices: [...levels, 'never'],
    },
    '--strict': { help: 'fail if anything could not be seen' },
    '--rule': list('id=level', "set a rule, or a glob such as 'argo/*', to error, warning, note or off"),
    '--verbose': { help: 'list the notes, and what could not be seen' },
    '--quiet': { short: '-q', help: 'print only errors, and whatever else fails the run' },
    '--statistics': { help: 'count the findings by rule, in place of listing them' },
    '--watch': { short: '-w', help: 'stay running, and lint again when a file changes' },
    '--color': { help: 'use colour even when not on a terminal' },
    '--no-color': { help: 'use no colour' },
  },
  Input: {
    '--config': { value: 'file', help: 'use this in place of .synclint.yaml' },
    '--deployer': {
      value: 'name',
      help: 'the tool that applies charts and manifests that nothing here deploys',
      choices: ['flux', 'argo', 'helm'],
    },
    '--values': { short: '-f', ...list('file', 'values for charts that nothing here deploys') },
    '--set': list('key=value', 'a value for such charts'),
    '--source': list('url=path', 'another repository is checked out at path'),
    '--schemas': list('location', 'more CRDs, or a kubeconform directory or URL'),
    '--fetch': { help: 'allow downloads of remote charts, bases, repositories and schemas' },
    '--fetch-hosts': { ...list('hosts', 'contact only these, as in ghcr.io,*.example.com'), parse: hosts },
    '--renderer': { value: 'name', help: 'what renders charts; builtin by default', choices: ['builtin', 'helm'] },
    '--no-cache': { help: 'keep nothing between runs' },
    '--flux-version': versionOf('Flux'),
    '--argo-version': versionOf('Argo CD'),
    '--helm-version': versionOf('the Helm that deploys'),
    '--kube-version': versionOf('Kubernetes'),
  },
  Changes: {
    '--base': { value: 'revision', help: 'also judge the change from this Git revision' },
    '--head': { value: 'revision', help: 'compare with this revision in place of the work tree' },
    '--exit-code': { help: 'exit with 1 if anything changes' },
    '--new-only': { help: 'leave out the findings that the base revision has' },
    '--baseline': { value: 'file', help: 'use this in place of .synclint-baseline.json' },
    '--no-baseline': { help: 'report the findings that the baseline records too' },
    '--update-baseline': { help: 'record the current findings in the baseline' },
    '--fix': { help: 'apply the fixes that cannot delete or re-run anything' },
    '--fix-unsafe': { help: 'apply all fixes' },
    '--diff': { help: 'print the fixes and write nothing' },
  },
  'Set-up': {
    '--from': { value: 'repository@ref', help: 'where the hook and CI get synclint: OWNER/NAME@REF or URL@REF' },
    '--ci': {
      value: 'name',
      help: 'the CI to set up; by default, what origin uses',
      choices: ['github', 'gitlab', 'none'],
    },
    '--category': { value: 'name', help: 'tells several comments on one request apart' },
  },
  Editors: {
    '--stdio': { help: 'changes nothing; some editors pass it' },
    '--clientProcessId': { value: 'id', help: 'end when this process does' },
  },
} satisfies Record<string, Record<string, Definition>>;

type Groups = typeof groups;
export type OptionName = { [Heading in keyof Groups]: keyof Groups[Heading] }[keyof Groups];

/** Pairs in which one option would undo the other. */
export const CONTRADICTIONS: readonly (readonly [OptionName, OptionName])[] = [
  ['--quiet', '--verbose'],
  ['--statistics', '--verbose'],
  ['--statistics', '--diff'],
  ['--no-baseline', '--baseline'],
  ['--no-baseline', '--update-baseline'],
  // It would write into a file that is still being edited.
  ['--watch', '--fix'],
  ['--watch', '--fix-unsafe'],
  ['--watch', '--update-baseline'],
];

/** Commander's options, in the order of the help. `helps` rewords some for one command. */
export const makeOptions = (helps: Readonly<Record<string, string | undefined>> = {}): Option[] =>
  Object.entries(groups).flatMap(([heading, group]) =>
    Object.entries<Definition>(group).map(([name, { help, short, value, choices, parse }]) => {
      const flags = `${short ? `${short}, ` : ''}${name}${value ? ` <${value}>` : ''}`;
      const option = new Option(flags, helps[name] ?? help).helpGroup(`${heading}:`);
      if (choices) option.choices(choices);
      return parse ? option.argParser(parse) : option;
    }),
  );

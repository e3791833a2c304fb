import { memoize } from '../../../base/collections.ts';
import { doubtsWhere } from '../../../model/doubt.ts';
import type { HelmAction } from '../../../model/units/helm.ts';
import { isUnknown, showUnknowns } from '../../../model/unknown.ts';
import { atLeast, type Version, versionOf } from '../../../model/version.ts';
import { pinNear } from '../../../scripts/helm-version.ts';
import { awaitsJob, isTrial, type Pipeline, pinOf } from '../../../scripts/pipeline.ts';
import type { Excerpt } from '../../../scripts/shell/excerpt.ts';
import type { ShellCommand } from '../../../scripts/shell/script.ts';
import { majorWith } from '../../../tools/helm/flags.ts';
import type { DeployContext } from '../../deployer.ts';
import { chooseChart, isLibrary } from '../chart.ts';
import { Inputs } from '../inputs.ts';
import type { ReleaseSpec } from '../release-spec.ts';
import { Arguments, isOff } from './arguments.ts';
import { addValues, installGrammar, switchOf, timeoutOf, upgradeGrammar, waitsOf } from './settings.ts';

/** A `helm install` or `helm upgrade` that deploys. */
interface HelmCommand {
  readonly command: ShellCommand;
  readonly verb: Excerpt;
  readonly args: Arguments;
}

const SWITCHES = ['wait', 'wait-for-jobs', 'atomic', 'rollback-on-failure', 'no-hooks', 'server-side', 'reset-values'];

/** One for each `helm install` and `helm upgrade` of a pipeline. Helm 2 is another program, and is passed over. */
export function releaseSpecsIn(context: DeployContext, pipeline: Pipeline): ReleaseSpec[] {
  const lastWait = pipeline.commands.findLastIndex(awaitsJob);
  const aliases = repositoryAliases(pipeline);
  const specs = pipeline.commands.flatMap((command, index) => {
    const helm = helmCommandIn(command);
    return helm ? [releaseSpecOf(context, pipeline, helm, aliases, index < lastWait)] : [];
  });
  // A library chart's Makefile gets the install targets of the other charts, and nobody runs them there.
  const isIdle = ({ chart }: ReleaseSpec) => pipeline.isIncluded && isLibrary(context.repository, chart);
  return specs.filter((spec) => atLeast(spec.version, '3') && !isIdle(spec));
}

function helmWords({ program, args }: ShellCommand): readonly Excerpt[] {
  const isHelm = (name: string | undefined) => /^(microk8s\.)?helm[34]?(\.exe)?$/.test(name ?? '');
  return isHelm(program) ? args : program === 'microk8s' && isHelm(args[0]?.text) ? args.slice(1) : [];
}

function helmCommandIn(command: ShellCommand): HelmCommand | undefined {
  const words = helmWords(command);
  const verb = new Arguments(words, installGrammar).positionals.find(({ text }) => !isUnknown(text));
  if (verb?.text !== 'install' && verb?.text !== 'upgrade') return undefined;
  const args = new Arguments(words, verb.text === 'install' ? installGrammar : upgradeGrammar);
  const dryRun = args.on('dry-run') && args.value('dry-run') !== 'none';
  return dryRun || args.on('help') ? undefined : { command, verb, args };
}

function repositoryAliases({ commands }: Pipeline): Map<string, string> {
  const aliases = new Map<string, string>();
  for (const command of commands) {
    const [group, verb, name, url] = new Arguments(helmWords(command), installGrammar).positionals;
    if (group?.text === 'repo' && verb?.text === 'add' && name && url) aliases.set(name.text, url.text);
  }
  return aliases;
}

/** By `helm registry login`, or by a user's name in `helm repo add` or in the install itself. */
const logsIn = memoize(({ commands }: Pipeline): boolean =>
  commands.flatMap(helmWords).some(({ text }) => /^(?:login$|--username\b)/.test(text)),
);

/** The release and the chart, and the unresolved words that are left over: those may hold flags. */
function operandsOf({ verb, args }: HelmCommand) {
  const named = args.last('name') ?? args.last('name-template') ?? args.on('generate-name');
  const start = args.positionals.indexOf(verb);
  const operands = args.positionals.slice(start + 1);
  const loose = [...args.unresolved, ...args.positionals.slice(0, start)];
  const wanted = named ? 1 : 2;
  for (let index = operands.length - 1; index >= 0 && operands.length > wanted; index--) {
    if (isUnknown(operands[index]?.text)) loose.unshift(...operands.splice(index, 1));
  }
  const isMany = ({ text }: Excerpt) => operands.length < wanted || /^\$\{?(\w+\[)?[@*]/.test(showUnknowns(text));
  loose.push(...operands.filter((word) => isUnknown(word.text) && isMany(word)));
  const [release, chart] = named || operands.length < 2 ? [undefined, operands[0]] : operands;
  return { release, chart, loose };
}

function releaseSpecOf(
  context: DeployContext,
  pipeline: Pipeline,
  helm: HelmCommand,
  aliases: ReadonlyMap<string, string>,
  jobAwaitedLater: boolean,
): ReleaseSpec {
  const { command, verb, args } = helm;
  const operands = operandsOf(helm);
  const chart = chooseChart(context.repository, (operands.chart ?? verb.becomes('')).field, {
    directories: command.directories,
    version: args.value('version'),
    versionAt: args.last('version')?.value,
    hasOwnLogin: logsIn(pipeline),
    repository: args.value('repo'),
    plainHttp: Boolean(args.on('plain-http')),
    aliases,
  });
  const namespace = args.last('namespace')?.text ?? command.namespace;
  const inputs = new Inputs(context.repository, chart.directories);
  addValues(inputs, args);
  for (const word of operands.loose) inputs.unseen(word.field, `${word.text} is not resolved, and may hold flags`);
  for (const [what, word] of Object.entries({ 'release name': operands.release, namespace })) {
    if (word && isUnknown(word.text)) inputs.unresolved(word.field, `the ${what} ${word.text} is not resolved`);
  }
  const flagsUnknown = operands.loose.length > 0 || SWITCHES.some((name) => args.last(name)?.value?.unknown);
  const version = versionFor(context, pipeline, args);
  const where = pipeline.part ? `${pipeline.file}, ${pipeline.part}` : pipeline.file;
  return {
    label: showUnknowns(`${['helm', verb.text, operands.release?.text].join(' ').trim()} (${where})`),
    declaredAt: command.name.concat([verb]).origin,
    name: operands.release?.text,
    namespace: namespace?.text,
    chart,
    actions: actionsOf(helm, version, flagsUnknown),
    waiter: atLeast(version, '4') && args.value('wait') !== 'legacy' ? 'watcher' : 'legacy',
    version,
    inputs,
    invocation: {
      tool: 'helm',
      flags: args.flags,
      jobAwaitedLater,
      kubeContext: args.value('kube-context') ?? args.value('kube-apiserver') ?? args.value('kubeconfig'),
    },
    doubts: doubtsWhere({ 'flags-unseen': flagsUnknown, 'trial-install': isTrial(pipeline) }),
    skipCrds: Boolean(args.on('skip-crds')),
    skipSchema: Boolean(args.on('skip-schema-validation')),
  };
}

function versionFor(context: DeployContext, pipeline: Pipeline, args: Arguments): Version {
  const [byFlag] = args.flags.flatMap((flag) => {
    const number = majorWith(flag);
    return number ? [{ number, at: flag.word.origin }] : [];
  });
  return versionOf('helm', context.versions, pinOf(pipeline) ?? pinNear(context.repository, pipeline.file) ?? byFlag);
}

function actionsOf({ verb, args }: HelmCommand, version: Version, flagsUnknown: boolean): HelmAction[] {
  const names: HelmAction['name'][] =
    verb.text === 'install' ? ['install'] : args.on('install') ? ['install', 'upgrade'] : ['upgrade'];
  const serverSide = args.last('server-side');
  return names.map((name) => ({
    name,
    waits: waitsOf(args),
    asksForJobs: switchOf(args.on('wait-for-jobs')),
    timeout: timeoutOf(args, flagsUnknown),
    force: switchOf(args.on('force', 'force-replace')),
    reusesValues: switchOf(name === 'upgrade' && !args.on('reset-values') ? args.on('reuse-values') : undefined),
    runsHooks: !args.on('no-hooks'),
    serverSide: atLeast(version, '4') && !isOff((serverSide?.value ?? serverSide?.stray)?.string()),
  }));
}

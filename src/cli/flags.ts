import type { LintOptions } from '../engine/options.ts';
import { UsageError } from '../host/errors.ts';
import type { CiSystem } from '../model/init.ts';
import { type Level, levels } from '../model/level.ts';
import type { Stream, Terminal } from './terminal.ts';

/** The options as commander gives them. */
export interface Flags extends Omit<LintOptions, 'fix'> {
  readonly format?: readonly string[];
  readonly head?: string;
  readonly exitCode?: boolean;
  readonly strict?: boolean;
  readonly quiet?: boolean;
  readonly statistics?: boolean;
  readonly watch?: boolean;
  readonly color?: boolean;
  readonly rule?: readonly string[];
  readonly source?: readonly string[];
  readonly fix?: boolean;
  readonly fixUnsafe?: boolean;
  readonly fluxVersion?: string;
  readonly argoVersion?: string;
  readonly helmVersion?: string;
  readonly kubeVersion?: string;
  readonly from?: string;
  readonly ci?: CiSystem;
  readonly category?: string;
}

export interface CommandLine {
  readonly operands: readonly string[];
  readonly flags: Flags;
  readonly terminal: Terminal;
}

export async function lintOptionsOf({ flags, terminal }: CommandLine, paths: readonly string[]): Promise<LintOptions> {
  return {
    ...flags,
    cwd: terminal.cwd,
    paths: paths.filter((path) => path !== '-'),
    rules: ruleLevels(flags.rule ?? []),
    sources: Object.fromEntries((flags.source ?? []).map((source) => pair('--source', 'URL=PATH', source))),
    versions: { flux: flags.fluxVersion, argo: flags.argoVersion, helm: flags.helmVersion, kube: flags.kubeVersion },
    fix: flags.fixUnsafe ? 'unsafe' : flags.fix || flags.diff ? 'safe' : undefined,
    stdin: paths.includes('-') ? await terminal.readStdin() : undefined,
  };
}

/** How to draw on a stream. */
export function screenOf({ flags, terminal: { env } }: CommandLine, { columns }: Stream) {
  const isForced = Boolean(env.FORCE_COLOR) && env.FORCE_COLOR !== '0';
  return {
    columns,
    color: flags.color ?? (!env.NO_COLOR && (isForced || (columns !== undefined && env.TERM !== 'dumb'))),
  };
}

/** The later setting wins, so a name that is given twice must move to its last place. */
function ruleLevels(settings: readonly string[]): LintOptions['rules'] {
  const entries = settings.map(ruleLevel);
  return Object.fromEntries(
    entries.filter(([name], index) => entries.findLastIndex(([other]) => other === name) === index),
  );
}

function ruleLevel(setting: string): [string, Level | 'off'] {
  const [id, written] = pair('--rule', 'ID=LEVEL', setting);
  const level = [...levels, 'off' as const].find((known) => known === written);
  if (!level) throw new UsageError(`--rule ${setting}: the level must be error, warning, note or off`);
  return [id, level];
}

function pair(option: string, shape: string, text: string): [string, string] {
  const [, key, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!key || !value) throw new UsageError(`${option} takes ${shape}, not "${text}"`);
  return [key, value];
}

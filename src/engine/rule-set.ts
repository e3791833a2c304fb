import { unknownName } from '../base/spelling.ts';
import { UsageError } from '../host/errors.ts';
import type { RulePage } from '../model/result.ts';
import type { Rule } from '../model/rule.ts';
import type { CustomRule } from './custom/rules.ts';
import type { ActiveRule } from './judge.ts';
import type { Session } from './session.ts';

export interface RuleSet {
  /** The id of every rule, on or off. */
  readonly known: readonly string[];
  readonly active: readonly ActiveRule[];
  readonly customPages: readonly RulePage[];
}

/** The built-in and custom rules, at the levels that the options and the configuration give them. */
export async function loadRules(session: Session, builtIn: readonly Rule[]): Promise<RuleSet> {
  const { options } = session;
  const { config } = session.project;
  const custom = await loadCustomRules(session);
  const rules = [...builtIn, ...custom.map(({ rule }) => rule)];
  const known = rules.map(({ id }) => id);
  config.checkRules(known);
  for (const id of Object.keys(options.rules ?? {})) {
    if (!known.includes(id)) throw new UsageError(unknownName('rule', id, known));
  }
  const levels = { ...config.rules, ...options.rules };
  const active = rules.flatMap((rule) => {
    const level = levels[rule.id];
    return level === 'off' ? [] : [{ rule, level }];
  });
  return { known, active, customPages: custom.map(({ page }) => page) };
}

export async function loadCustomRules({
  project,
  repository,
}: Pick<Session, 'project' | 'repository'>): Promise<CustomRule[]> {
  if (!project.config.customRules.length) return [];
  return (await import('./custom/rules.ts')).readCustomRules(project, repository);
}

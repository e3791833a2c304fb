import { UsageError } from '../host/errors.ts';
import type { RulePage } from '../model/result.ts';
import type { Rule } from '../model/rule.ts';
import type { CustomRule } from './custom/rules.ts';
import type { ActiveRule } from './judge.ts';
import { ruleMatcher, unknownRule } from './rule-names.ts';
import type { Session } from './session.ts';

export interface RuleSet {
  /** The id of every rule, on or off. */
  readonly known: readonly string[];
  readonly active: readonly ActiveRule[];
  readonly customPages: readonly RulePage[];
}

/** The built-in and custom rules, at the levels that the options and the configuration give them. Later wins. */
export async function loadRules(session: Session, builtIn: readonly Rule[]): Promise<RuleSet> {
  const { options } = session;
  const { config } = session.project;
  const custom = await loadCustomRules(session);
  const rules = [...builtIn, ...custom.map(({ rule }) => rule)];
  const known = rules.map(({ id }) => id);
  config.checkRules(known);
  for (const name of Object.keys(options.rules ?? {})) {
    const complaint = unknownRule(name, known);
    if (complaint) throw new UsageError(complaint);
  }
  const settings = [...Object.entries(config.rules), ...Object.entries(options.rules ?? {})].map(([name, level]) => ({
    matches: ruleMatcher(name),
    level,
  }));
  const active = rules.flatMap((rule) => {
    const level = settings.findLast(({ matches }) => matches(rule.id))?.level;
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

/** What the commands other than `lint` ask of the engine. */
import type { RulePage } from '../model/result.ts';
import type { Unit, World } from '../model/world.ts';
import { isWantedUnit } from './gaps.ts';
import type { LintOptions } from './options.ts';
import { buildErrorsOf } from './review.ts';
import { loadCustomRules } from './rule-set.ts';
import { withSession } from './session.ts';

/** The world, and those of its units that touch a PATH. */
export const inspect = (options: LintOptions): Promise<{ world: World; units: readonly Unit[] }> =>
  withSession(options, async ({ project, repository, build }) => {
    const { world } = await build(repository);
    const [error] = buildErrorsOf(world);
    if (error) throw new Error(error);
    return { world, units: world.units().filter((unit) => isWantedUnit(project, unit)) };
  });

export const customRulePages = (options: LintOptions): Promise<RulePage[]> =>
  withSession(options, async (session) => (await loadCustomRules(session)).map(({ page }) => page));

/** What the commands other than `lint` ask of a workspace. */
import { isWantedUnit } from '../engine/gaps.ts';
import type { LintOptions } from '../engine/options.ts';
import type { Project } from '../engine/project.ts';
import { buildErrorsOf } from '../engine/review.ts';
import { loadCustomRules } from '../engine/rule-set.ts';
import type { RulePage } from '../model/result.ts';
import type { Unit, World } from '../model/world.ts';
import { withWorkspace } from './workspace.ts';

interface Inspection extends Pick<Project, 'shownText'> {
  readonly world: World;
  /** Those that touch a PATH. */
  readonly units: readonly Unit[];
}

export const inspect = (options: LintOptions): Promise<Inspection> =>
  withWorkspace(options, [], async (workspace) => {
    const snapshot = await workspace.snapshot();
    const world = await workspace.world(snapshot);
    const [error] = buildErrorsOf(world);
    if (error) throw new Error(error);
    const { project } = snapshot;
    return { world, units: world.units().filter((unit) => isWantedUnit(project, unit)), shownText: project.shownText };
  });

export const customRulePages = (options: LintOptions): Promise<RulePage[]> =>
  withWorkspace(options, [], async (workspace) =>
    (await loadCustomRules(await workspace.snapshot())).map(({ page }) => page),
  );

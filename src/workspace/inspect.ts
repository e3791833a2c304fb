/** What `graph`, `render` and `rules` ask of a workspace. */
import { unknownName } from '../base/spelling.ts';
import { isWantedUnit } from '../engine/gaps.ts';
import { warnOfIdleOptions } from '../engine/idle-options.ts';
import { graphAround, namesOf, renderingOf } from '../engine/inspection.ts';
import type { GraphOptions, LintOptions, RenderOptions } from '../engine/options.ts';
import { buildErrorsOf } from '../engine/review.ts';
import { loadCustomRules } from '../engine/rule-set.ts';
import { UsageError } from '../host/errors.ts';
import { userFileExists } from '../host/user-files.ts';
import type { Graph } from '../model/graph.ts';
import type { Rendering } from '../model/rendering.ts';
import type { RulePage } from '../model/result.ts';
import { withWorkspace } from './workspace.ts';

export async function graphWith(options: GraphOptions): Promise<Graph> {
  const { project, world, units } = await build(options);
  warnOfIdleOptions(options, units);
  return graphAround(project, world, units);
}

/** `apps` is often both a unit and a directory. The unit wins, and `./apps` names the directory. */
export async function renderWith({ unit: wanted, ...options }: RenderOptions): Promise<Rendering> {
  if (wanted !== undefined && options.paths?.length) throw new UsageError('render takes a unit or paths, not both');
  if (wanted !== undefined && !/^[./]/.test(wanted)) {
    const { project, world } = await build(options);
    const named = world.units().filter((unit) => namesOf(unit).includes(wanted));
    if (named.length) {
      warnOfIdleOptions(options, named);
      return renderingOf(project, named, []);
    }
    if (!userFileExists(project.cwd, wanted))
      throw new UsageError(unknownName('unit', wanted, world.units().flatMap(namesOf)));
  }
  const { project, world, units } = await build(wanted === undefined ? options : { ...options, paths: [wanted] });
  warnOfIdleOptions(options, units);
  return renderingOf(project, units, world.gaps);
}

export const customRulePages = (options: LintOptions): Promise<RulePage[]> =>
  withWorkspace(options, [], async (workspace) =>
    (await loadCustomRules(await workspace.snapshot())).map(({ page }) => page),
  );

/** `units` are those that touch a PATH. */
const build = (options: GraphOptions) =>
  withWorkspace(options, [], async (workspace) => {
    const snapshot = await workspace.snapshot();
    const world = await workspace.world(snapshot, options);
    const [error] = buildErrorsOf(world);
    if (error) throw new Error(error);
    const { project } = snapshot;
    return { project, world, units: world.units().filter((unit) => isWantedUnit(project, unit)) };
  });

import * as rules from '../rules/index.ts';
import type { DiffOptions, GraphOptions, LintOptions, RenderOptions } from './engine/options.ts';
import type { Diff } from './model/diff.ts';
import type { Graph } from './model/graph.ts';
import type { Rendering } from './model/rendering.ts';
import type { Result } from './model/result.ts';
import { lintWith } from './workspace/lint.ts';

export { UsageError } from './host/errors.ts';
export type { DeployerName } from './model/deployer-name.ts';
export type * from './model/diff.ts';
export type * from './model/graph.ts';
export type { Level } from './model/level.ts';
export type * from './model/rendering.ts';
export type * from './model/result.ts';
export type { DiffOptions, GraphOptions, LintOptions, RenderOptions };

/** Lints as the command does. Faults in the repository are findings; a run that cannot be done throws a `UsageError`. */
export const lint = (options: LintOptions = {}): Promise<Result> => lintWith(Object.values(rules), options);

/** What differs between the objects that two revisions deploy, and what the deployers will do about it. */
export const diff = async (options: DiffOptions): Promise<Diff> =>
  (await import('./workspace/diff.ts')).diffWith(options);

/** The objects of each unit, as the rules see them. A unit that does not build has `failures`, and nothing is thrown. */
export const render = async (options: RenderOptions = {}): Promise<Rendering> =>
  (await import('./workspace/inspect.ts')).renderWith(options);

/** Who deploys what, and in which order. `paths` select whole clusters. */
export const graph = async (options: GraphOptions = {}): Promise<Graph> =>
  (await import('./workspace/inspect.ts')).graphWith(options);

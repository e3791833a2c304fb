/** What synclint may not know about the things that it judges, and how far each doubt lowers a finding. */

import type { Level } from './level.ts';

export type UnitDoubt =
  /** No unit of the repository reaches these objects, so what is deployed with them is not known. */
  | 'open-input'
  /** It is open input, and neither an option nor the configuration says which tool deploys it. */
  | 'deployer-assumed'
  /** It is an open chart that was rendered with nothing but its own values. Its users may give others. */
  | 'default-values'
  /** It is an open chart that was rendered with a values file that lies beside it, which may not be meant to stand alone. */
  | 'values-guessed'
  /** Some of the values that its chart is given are out of view, so any key may be set. */
  | 'values-unseen'
  /** A program that synclint does not run changes its chart's output. */
  | 'post-renderer-unseen'
  /** Its command may have more flags than can be seen, so nothing follows from a flag's absence. */
  | 'flags-unseen'
  /** It installs into a throwaway cluster to test a chart, so it does not show how the chart is really deployed. */
  | 'trial-install'
  /**
   * What an Application really renders is not known. A source is only taken to be this repository, or the Application
   * was made from placeholder parameters or from a chart that lacks some values. The docs call it provisional.
   */
  | 'sources-assumed'
  /**
   * The same guess may also be the cause of a fault in the Application itself, or of its failed build.
   * For Terraform, the guess is that no caller replaces the defaults of a module.
   */
  | 'declaration-assumed'
  /** An open chart declares it when given only its defaults, though the chart's `ci/` values show better how it is used. */
  | 'defaults-superseded'
  /** Nothing in view leads to it, so it may no longer be in use. */
  | 'maybe-leftover';

export type ClusterDoubt =
  /** Its root is unlisted, archived, a scaffold, an example or test data, so it is probably not deployed as it stands. */
  | 'retired'
  /** The rest of the repository is deployed in a way that does not lead to it. */
  | 'maybe-leftover';

export type ReportDoubt =
  /** Nothing gives or shows the version of a tool, so it is taken to be the current release. */
  | 'version-assumed'
  /** What it takes to be absent is named in a file that a failure keeps from being built. */
  | 'maybe-behind-failure';

export type Doubt = UnitDoubt | ClusterDoubt | ReportDoubt;

/** The highest level of a rule's findings under each doubt that matters to it. Under `off`, it reports nothing. */
export type DoubtLevels = { readonly [doubt in Doubt]?: Level | 'off' };

export interface Limit {
  readonly level: Level;
  /** `objects` spares findings on the unit itself and on its declaration. Both bind all findings of its children. */
  readonly binds: 'objects' | 'everything';
}

/**
 * The highest level that each doubt allows, whatever the rule or the configuration asks for. A doubt without a limit
 * matters only to the rules that name it.
 */
export const LIMITS: Readonly<Record<Doubt, Limit | undefined>> = {
  'open-input': undefined,
  'deployer-assumed': undefined,
  'default-values': undefined,
  'values-guessed': { level: 'warning', binds: 'everything' },
  'values-unseen': { level: 'warning', binds: 'objects' },
  'post-renderer-unseen': { level: 'warning', binds: 'objects' },
  'flags-unseen': undefined,
  'trial-install': undefined,
  'sources-assumed': { level: 'warning', binds: 'objects' },
  'declaration-assumed': { level: 'warning', binds: 'everything' },
  'defaults-superseded': { level: 'note', binds: 'everything' },
  'maybe-leftover': { level: 'warning', binds: 'everything' },
  retired: { level: 'note', binds: 'everything' },
  'version-assumed': undefined,
  'maybe-behind-failure': { level: 'note', binds: 'everything' },
};

/** Whether a unit or a cluster has this doubt. Those of a unit's parent or cluster are not its own. */
export const hasDoubt = <Kind extends Doubt>(
  holder: { readonly doubts: readonly Kind[] } | undefined,
  doubt: NoInfer<Kind>,
): boolean => holder?.doubts.includes(doubt) ?? false;

/** Lists the doubts whose condition is true. */
export const doubtsWhere = <Kind extends Doubt>(conditions: Record<Kind, boolean>): Kind[] =>
  (Object.keys(conditions) as Kind[]).filter((doubt) => conditions[doubt]);

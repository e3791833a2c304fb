import type { Field } from '../../../model/field.ts';
import type { KubeObject, Reference } from '../../../model/object.ts';
import type { Failure, Gap } from '../../../model/rendered.ts';
import { atLeast, type Version } from '../../../model/version.ts';
import type { DeployContext } from '../../deployer.ts';
import { argoVersion } from '../installation.ts';
import type { Interpolator } from './dialect.ts';
import { type Parameters, placeholder } from './parameters.ts';

/** One run of a set's generators. */
export interface Expansion {
  readonly context: DeployContext;
  /** Those of the set's installation. */
  readonly secrets: readonly KubeObject[];
  readonly interpolator: Interpolator;
  readonly version: Version;
  /** Whether the selectors within a nested matrix or merge count. */
  readonly appliesNestedSelectors: boolean;
  readonly gaps: Gap[];
  /** Errors that depend on a setting of the controller, which can only be guessed from the repository. */
  readonly likelyFailures: Failure[];
}

export function expansionOf(
  context: DeployContext,
  set: KubeObject,
  secrets: readonly KubeObject[],
  interpolator: Interpolator,
): Expansion {
  const version = argoVersion(context);
  const appliesNestedSelectors = atLeast(version, '3.0') || set.at('spec', 'applyNestedSelectors').value === true;
  return { context, secrets, interpolator, version, appliesNestedSelectors, gaps: [], likelyFailures: [] };
}

/** Throws a `Failure` where the controller reports an error. */
export type Generator = (expansion: Expansion, settings: Field) => Parameters[];

const isApplicationKind = ({ kind }: Partial<Reference>) => kind === undefined || kind === 'Application';

/** Records a gap, and gives the one set that stands in for all that it hides. */
export function unseen(expansion: Expansion, gap: Gap): Parameters {
  expansion.gaps.push({ ...gap, hides: isApplicationKind });
  return placeholder();
}

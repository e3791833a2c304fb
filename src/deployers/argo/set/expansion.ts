import type { Field } from '../../../model/field.ts';
import type { KubeObject, Reference } from '../../../model/object.ts';
import type { Gap } from '../../../model/rendered.ts';
import type { DeployContext } from '../../deployer.ts';
import type { Interpolator } from './dialect.ts';
import { type Parameters, placeholder } from './parameters.ts';

/** One run of a set's generators. */
export interface Expansion {
  readonly context: DeployContext;
  /** Those of the set's installation. */
  readonly secrets: readonly KubeObject[];
  readonly interpolator: Interpolator;
  readonly gaps: Gap[];
}

/** Throws a `Failure` where the controller reports an error. */
export type Generator = (expansion: Expansion, settings: Field) => Parameters[];

const isApplicationKind = ({ kind }: Partial<Reference>) => kind === undefined || kind === 'Application';

/** Records a gap, and gives the one set that stands in for all that it hides. */
export function unseen(expansion: Expansion, gap: Gap): Parameters {
  expansion.gaps.push({ ...gap, hides: isApplicationKind });
  return placeholder();
}

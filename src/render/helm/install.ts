import { anything, buildFailure, type Failure, type Gap } from '../../model/rendered.ts';
import { explain, type HelmError } from './errors/explain.ts';
import { remedyIfGap } from './errors/gaps.ts';
import { repairFor } from './errors/repairs.ts';
import { runHelm } from './run/helm.ts';
import type { Output } from './run/output.ts';
import type { Setup } from './run/release.ts';
import type { Variant } from './run/variant.ts';

const MAX_REPAIRS = 10;

export interface Install {
  /** It includes the repairs, so that every later render has them too. */
  readonly variant: Variant;
  readonly output?: Output;
  readonly gaps: readonly Gap[];
  readonly failure?: Failure;
}

/**
 * Renders the chart as an install. If that fails for want of something that we cannot see, the copy of the chart is
 * repaired, a gap is recorded, and it is rendered again.
 */
export async function install(setup: Setup, lacksDependency: boolean): Promise<Install> {
  const { release } = setup;
  const gaps: Gap[] = [];
  const repaired: HelmError[] = [];
  let variant: Variant = { withoutSchemas: release.request.skipSchema };
  for (;;) {
    const output = await runHelm(setup, variant);
    if (output.error === undefined) {
      if (!output.droppedHooks || variant.unhooked) return { variant, output, gaps };
      variant = { ...variant, unhooked: true };
      continue;
    }
    const error = await explain(setup, variant, output.error);
    const { at, cause } = error;
    const remedy = remedyIfGap(release, error, lacksDependency);
    if (!remedy) return { variant, gaps, failure: buildFailure(cause, at) };
    const repair = repaired.length < MAX_REPAIRS ? repairFor(release.chart, variant, error, repaired) : undefined;
    if (!repair)
      return {
        variant,
        gaps: [{ reason: `chart ${release.chart.name} does not render: ${cause}`, remedy, at, hides: anything }],
      };
    gaps.push({ reason: `${repair.effect}: ${cause}`, remedy, at, hides: repair.hides });
    repaired.push(error);
    variant = { ...variant, ...repair.change };
  }
}

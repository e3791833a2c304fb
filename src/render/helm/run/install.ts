import { anything, buildFailure, type Failure, type Gap } from '../../../model/rendered.ts';
import { excuseFor } from '../errors/excuses.ts';
import { explain, type HelmError } from '../errors/explain.ts';
import { runHelm } from './helm.ts';
import type { Output } from './output.ts';
import { repairFor } from './repairs.ts';
import type { Task } from './setup.ts';
import type { Variant } from './variant.ts';

const MAX_REPAIRS = 10;

export interface Install {
  /** With the repairs, which every other render keeps. */
  readonly variant: Variant;
  readonly output?: Output;
  readonly gaps: readonly Gap[];
  readonly failure?: Failure;
}

/** The install render. Where it fails for want of something that we cannot see, the copy is repaired, with a gap. */
export async function install(task: Task, lacksDependency: boolean): Promise<Install> {
  const { plan } = task;
  const gaps: Gap[] = [];
  const repaired: HelmError[] = [];
  let variant: Variant = { withoutSchemas: plan.request.skipSchema };
  for (;;) {
    const output = await runHelm(task, variant);
    if (output.error === undefined) {
      if (!output.droppedHooks || variant.unhooked) return { variant, output, gaps };
      variant = { ...variant, unhooked: true };
      continue;
    }
    const error = await explain(task, variant, output.error);
    const { at, cause } = error;
    const remedy = excuseFor(plan, error, lacksDependency);
    if (!remedy) return { variant, gaps, failure: buildFailure(cause, at) };
    const repair = repaired.length < MAX_REPAIRS ? repairFor(plan.chart, variant, error, repaired) : undefined;
    if (!repair)
      return {
        variant,
        gaps: [{ reason: `chart ${plan.chart.name} does not render: ${cause}`, remedy, at, hides: anything }],
      };
    gaps.push({ reason: `${repair.effect}: ${cause}`, remedy, at, hides: repair.hides });
    repaired.push(error);
    variant = { ...variant, ...repair.change };
  }
}

import type { Gap } from '../../../model/rendered.ts';
import { explain } from '../errors/explain.ts';
import { runHelm } from '../run/helm.ts';
import type { Document } from '../run/output.ts';
import type { Rendering } from '../run/rendering.ts';
import type { Variant } from '../run/variant.ts';
import { counterparts } from './compare.ts';

export interface Probe extends Rendering {
  /** For each document of the render that was varied, the same one here. */
  readonly twins: readonly (Document | undefined)[];
}

/** Renders again with one thing changed. An extra render that fails is a gap. */
export class Prober {
  readonly #gaps = new Map<string, Gap>();

  /** In the same order whichever render ended first. */
  get gaps(): Gap[] {
    return [...this.#gaps.keys()].sort().flatMap((circumstance) => this.#gaps.get(circumstance) ?? []);
  }

  /** `circumstance` completes "the chart does not render …". */
  async vary(base: Rendering, change: Variant, circumstance: string): Promise<Probe | undefined> {
    const { task } = base;
    const variant = { ...base.variant, ...change };
    const output = await runHelm(task, variant);
    if (output.error === undefined)
      return { task, variant, output, twins: counterparts(base.output.documents, output.documents) };
    const { cause, at } = await explain(task, variant, output.error);
    this.#gaps.set(circumstance, {
      reason: `chart ${task.plan.chart.name} does not render ${circumstance}: ${cause}`,
      remedy: 'check that case against a cluster',
      at,
    });
    return undefined;
  }
}

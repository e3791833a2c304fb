import type { Gap } from '../../../model/rendered.ts';
import { explain } from '../errors/explain.ts';
import { counterparts } from '../run/documents.ts';
import { runHelm } from '../run/helm.ts';
import type { Document } from '../run/output.ts';
import type { Rendering } from '../run/rendering.ts';
import type { Variant } from '../run/variant.ts';

export interface Rerender extends Rendering {
  /** For each document of the render that was varied, the same one here. */
  readonly counterparts: readonly (Document | undefined)[];
}

/** Renders again with one thing changed. An extra render that fails is a gap. */
export class Rerenderer {
  readonly #gaps = new Map<string, Gap>();

  /** In the same order whichever render ended first. */
  get gaps(): Gap[] {
    return [...this.#gaps.keys()].sort().flatMap((circumstance) => this.#gaps.get(circumstance) ?? []);
  }

  /** `circumstance` completes "the chart does not render …". */
  async vary(base: Rendering, change: Variant, circumstance: string): Promise<Rerender | undefined> {
    const { setup } = base;
    const variant = { ...base.variant, ...change };
    const output = await runHelm(setup, variant);
    if (output.error === undefined)
      return { setup, variant, output, counterparts: counterparts(base.output.documents, output.documents) };
    const { cause, at } = await explain(setup, variant, output.error);
    this.#gaps.set(circumstance, {
      reason: `chart ${setup.release.chart.name} does not render ${circumstance}: ${cause}`,
      remedy: 'check that case against a cluster',
      at,
    });
    return undefined;
  }
}

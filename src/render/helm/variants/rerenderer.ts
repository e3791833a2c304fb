import type { Gap } from '../../../model/rendered.ts';
import { counterparts } from '../release/documents.ts';
import type { Document } from '../release/output.ts';
import type { FreshRendering, Rendering } from '../release/rendering.ts';
import type { Variant } from '../release/variant.ts';

export interface Rerender extends FreshRendering {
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
    const { release, renderer } = base;
    const variant = { ...base.variant, ...change };
    const result = await renderer.render(release, variant);
    if ('documents' in result)
      return { release, renderer, variant, ...result, counterparts: counterparts(base.documents, result.documents) };
    const { cause, at } = result;
    this.#gaps.set(circumstance, {
      reason: `chart ${release.chart.name} does not render ${circumstance}: ${cause}`,
      remedy: 'check that case against a cluster',
      at,
    });
    return undefined;
  }
}

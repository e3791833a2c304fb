/** Gives rendered fields origins that can be traced. */

import { getOrStart } from '../../../base/collections.ts';
import { digest } from '../../../host/cache.ts';
import type { ChartRender } from '../../../model/chart.ts';
import { Field } from '../../../model/field.ts';
import { type Derivation, fileOf, originId, type Path, type Render } from '../../../model/origin.ts';
import { chartDigest } from '../chart/digest.ts';
import { type Rendering, rememberRendering, renderingOf } from '../release/rendering.ts';
import { keyOfRequest } from '../request.ts';
import { changedInput } from './changed-input.ts';
import { traceCaller, traceField } from './field.ts';

export type Derivations = (document: number, path: Path) => Derivation | undefined;

/** The documents of a render, as fields that can find their template lines. */
export function fieldsOf({ release, renderer, variant, documents }: Rendering, derivation: Derivations): Field[] {
  const rendering: Rendering = { release, renderer, variant, documents };
  const id = idOf(rendering);
  const templateOf = (document: number) =>
    release.find(documents[document]?.source ?? '')?.file.at() ?? release.request.at;
  // The `helm` program tells only which template wrote a document.
  const tracing = (trace: typeof traceField): Render['trace'] => {
    const find: Render['trace'] = async (document, path) =>
      renderer.isEngine ? trace(rendering, document, path) : { at: templateOf(document), related: [] };
    // A trace runs the chart again, and each later lint has the same findings to place.
    const traces = new Map<string, ReturnType<Render['trace']>>();
    return (document, path) => getOrStart(traces, JSON.stringify([document, path]), () => find(document, path));
  };
  const common: Omit<Render, 'id' | 'trace'> = { derivation, fileOf: (document) => fileOf(templateOf(document)) };
  const render: ChartRender = {
    ...common,
    id,
    trace: tracing(traceField),
    repeats: (document) => documents[document]?.repeats ?? [],
    async changedInput(next, document, path) {
      const after = renderingOf(next);
      return after && changedInput(rendering, after, document, path);
    },
    callers: { ...common, id: `${id} callers`, trace: tracing(traceCaller) },
  };
  rememberRendering(render, rendering);
  return documents.map(({ value }, document) => new Field(value, { kind: 'template', render, document, path: [] }));
}

/** The line that asks for a chart is left out, so that two units with the same chart and values share their findings. */
function idOf({ release: { chart, request }, variant }: Rendering): string {
  const parts = [chartDigest(chart), originId(chart.metadata.origin), keyOfRequest(request)];
  return digest([...parts, String(variant.upgrade?.revision)]).slice(0, 24);
}

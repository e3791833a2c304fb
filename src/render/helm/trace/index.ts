/** Gives rendered fields origins that can be traced. Only a finding asks for a trace, so the tracing code loads late. */

import { digest } from '../../../host/cache.ts';
import type { ChartRender } from '../../../model/chart.ts';
import { Field } from '../../../model/field.ts';
import { type Derivation, fileOf, originId, type Path, type Render } from '../../../model/origin.ts';
import { type Rendering, rememberRendering, renderingOf } from '../run/rendering.ts';

export type Derivations = (document: number, path: Path) => Derivation | undefined;

/** The documents of a render, as fields that can find their template lines. */
export function fieldsOf(rendering: Rendering, derivation: Derivations): Field[] {
  const { release } = rendering.setup;
  const { documents } = rendering.output;
  // Equal output may still come from other lines: a copy of the chart, or of the values.
  const places = [
    release.chart.metadata,
    ...release.request.values.map((layer) => (layer.kind === 'values' ? layer.values : layer.assignment)),
  ];
  const id = digest([rendering.output.id, ...places.map(({ origin }) => originId(origin))]).slice(0, 24);
  const tracer = () => import('./field.ts');
  const common: Omit<Render, 'id' | 'trace'> = {
    derivation,
    fileOf: (document) => fileOf(release.find(documents[document]?.source ?? '')?.file.at() ?? release.request.at),
  };
  const render: ChartRender = {
    ...common,
    id,
    trace: async (document, path) => (await tracer()).traceField(rendering, document, path),
    repeats: (document) => documents[document]?.repeats ?? [],
    async changedInput(next, document, path) {
      const after = renderingOf(next);
      return after && (await import('./changed-input.ts')).changedInput(rendering, after, document, path);
    },
    callers: {
      ...common,
      id: `${id} callers`,
      trace: async (document, path) => (await tracer()).traceCaller(rendering, document, path),
    },
  };
  rememberRendering(render, rendering);
  return documents.map(({ value }, document) => new Field(value, { kind: 'template', render, document, path: [] }));
}

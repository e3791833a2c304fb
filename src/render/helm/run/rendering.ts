import { digest } from '../../../host/cache.ts';
import type { ChartRender } from '../../../model/chart.ts';
import { Field } from '../../../model/field.ts';
import { type KubeObject, objectsIn } from '../../../model/object.ts';
import { type Derivation, fileOf, originId, type Path, type Render } from '../../../model/origin.ts';
import type { Output } from './output.ts';
import type { Task } from './setup.ts';
import type { Variant } from './variant.ts';

/** One run of Helm, with what it takes to run it again with one thing changed. */
export interface Rendering {
  readonly task: Task;
  readonly variant: Variant;
  readonly output: Output;
}

export type Derivations = (document: number, path: Path) => Derivation | undefined;

const renderings = new WeakMap<Render, Rendering>();

export const renderingOf = (render: Render): Rendering | undefined => renderings.get(render);

/** The objects of a render, for questions that need no lines. */
export const plainObjects = ({ output, task }: Rendering): KubeObject[] =>
  objectsIn(output.documents.map(({ value }) => new Field(value, task.plan.request.at)));

/** The documents of a render, as fields that can find their template lines. */
export function fieldsOf(rendering: Rendering, derivation: Derivations): Field[] {
  const { plan } = rendering.task;
  const { documents } = rendering.output;
  // Equal output may still come from other lines: a copy of the chart, or of the values.
  const places = [
    plan.chart.metadata,
    ...plan.request.values.map((layer) => (layer.kind === 'values' ? layer.values : layer.assignment)),
  ];
  const id = digest([rendering.output.id, ...places.map(({ origin }) => originId(origin))]).slice(0, 24);
  const tracer = () => import('../trace/field.ts');
  const common: Omit<Render, 'id' | 'trace'> = {
    derivation,
    fileOf: (document) => fileOf(plan.find(documents[document]?.source ?? '')?.file.at() ?? plan.request.at),
  };
  const render: ChartRender = {
    ...common,
    id,
    trace: async (document, path) => (await tracer()).traceField(rendering, document, path),
    repeats: (document) => documents[document]?.repeats ?? [],
    async changedInput(next, document, path) {
      const after = renderings.get(next);
      return after && (await import('../trace/changed-input.ts')).changedInput(rendering, after, document, path);
    },
    callers: {
      ...common,
      id: `${id} callers`,
      trace: async (document, path) => (await tracer()).traceCaller(rendering, document, path),
    },
  };
  renderings.set(render, rendering);
  return documents.map(({ value }, document) => new Field(value, { kind: 'template', render, document, path: [] }));
}

import { Field } from '../../model/field.ts';
import { originId } from '../../model/origin.ts';
import { Failure, type Rendered, rendered } from '../../model/rendered.ts';
import { fieldKey } from '../../snapshot/keys.ts';
import type { RenderContext } from '../context.ts';
import { loadChart } from './chart/load.ts';
import type { ChartRequest } from './request.ts';

/** Renders a chart as Helm would. Bad input gives `failures` or `gaps`; it never rejects. */
export const renderChart = (context: RenderContext, request: ChartRequest): Promise<Rendered> =>
  context.repository.query(`helm render ${keyOf(request)}`, (repository) =>
    render({ ...context, repository }, request),
  );

const keyOf = ({ at, ...rest }: ChartRequest): string =>
  JSON.stringify([originId(at), rest], (_, value) => (value instanceof Field ? fieldKey(value) : value));

async function render(context: RenderContext, request: ChartRequest): Promise<Rendered> {
  const { chart, inputs } = await loadChart(context, request.chart, request.at);
  if (chart instanceof Failure) return rendered({ inputs, failures: [chart] });
  if ('reason' in chart) return rendered({ inputs, gaps: [chart] });
  const { renderLoaded } = await import('./render.ts');
  const work = () => renderLoaded(context, request, chart);
  return rendered({ ...(await (context.renderer === 'helm' ? work() : context.runInTurn(work))), inputs });
}

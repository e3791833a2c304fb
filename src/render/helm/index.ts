import { originId } from '../../model/origin.ts';
import { Failure, type Rendered, rendered } from '../../model/rendered.ts';
import type { RenderContext } from '../context.ts';
import { loadChart } from './chart/load.ts';
import { type ChartRequest, keyOfRequest } from './request.ts';

/** Renders a chart as Helm would. Bad input gives `failures` or `gaps`; it never rejects. */
export const renderChart = (context: RenderContext, request: ChartRequest): Promise<Rendered> =>
  context.repository.query(
    `helm render ${JSON.stringify(originId(request.at))} ${keyOfRequest(request)}`,
    (repository) => render({ ...context, repository }, request),
  );

async function render(context: RenderContext, request: ChartRequest): Promise<Rendered> {
  const { chart, inputs } = await loadChart(context, request.chart, request.at);
  if (chart instanceof Failure) return rendered({ inputs, failures: [chart] });
  if ('reason' in chart) return rendered({ inputs, gaps: [chart] });
  const { renderLoaded } = await import('./render.ts');
  const work = () => renderLoaded(context, request, chart);
  return rendered({ ...(await (context.renderer === 'helm' ? work() : context.runInTurn(work))), inputs });
}

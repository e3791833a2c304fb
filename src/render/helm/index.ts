import { Failure, type Rendered, rendered } from '../../model/rendered.ts';
import type { RenderContext } from '../context.ts';
import { loadChart } from './chart/load.ts';
import type { ChartRequest } from './request.ts';

/** Renders a chart with the real `helm`. Bad input gives `failures` or `gaps`; it never rejects. */
export async function renderChart(context: RenderContext, request: ChartRequest): Promise<Rendered> {
  const { chart, inputs } = await loadChart(context, request.chart, request.at);
  if (chart instanceof Failure) return rendered({ inputs, failures: [chart] });
  if ('reason' in chart) return rendered({ inputs, gaps: [chart] });
  const { renderLoaded } = await import('./render.ts');
  return rendered({ ...(await renderLoaded(context, request, chart)), inputs });
}

import { childPath, resolvePath } from '../base/path.ts';
import type { DeployContext } from './deployer.ts';

/** Whether a finding could point into what is reported on through this chart, or through its `file://` dependencies. */
export function mayReportOnChart({ repository, overlaps }: DeployContext, path: string): boolean {
  const charts = new Set([path]);
  for (const chart of charts) {
    const manifests = ['Chart.yaml', 'requirements.yaml'].map((name) => repository.textOf(childPath(chart, name)));
    for (const [, written = ''] of manifests.join('\n').matchAll(/file:\/\/([^\s"',}]+)/g))
      charts.add(resolvePath(chart, written) ?? chart);
  }
  return [...charts].some((chart) => overlaps(chart));
}

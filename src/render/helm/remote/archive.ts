import type { Origin } from '../../../model/origin.ts';
import type { Gap } from '../../../model/rendered.ts';
import type { RenderContext } from '../../context.ts';
import type { RemoteChart } from '../request.ts';
import { type Pull, pullOf } from './pull.ts';

/** An archive, why its download failed, or `undefined` if none was tried. */
type Answer = Buffer | string | undefined;

/** The archive of a chart that is not in the repository, or why it cannot be had. */
export async function remoteArchive(context: RenderContext, chart: RemoteChart, at: Origin): Promise<Buffer | Gap> {
  const { name, repository } = chart;
  if (!repository) return { reason: `chart ${name} is not in this repository`, remedy: 'vendor the chart', at };
  const source = withoutSecrets(repository);
  const pull = pullOf({ ...chart, repository });
  if (typeof pull === 'string')
    return { reason: `chart ${name} comes from ${source}, and ${pull}`, remedy: 'vendor the chart', at };
  const key = JSON.stringify(pull.args);
  // The revisions of one lint must agree on what a range means.
  const answer = await context.memory.get(`download ${key}`, () => obtain(context, pull, key));
  if (Buffer.isBuffer(answer)) return answer;
  if (answer === undefined)
    return {
      reason: `chart ${name} comes from ${source}`,
      remedy: 'run with --fetch, or vendor the chart',
      at,
      download: 'needed',
    };
  return {
    download: 'failed',
    reason: `chart ${name} could not be downloaded from ${source}: ${withoutSecrets(answer)}`,
    remedy: 'check its address, version and login, or vendor the chart',
    at,
  };
}

async function obtain(context: RenderContext, pull: Pull, key: string): Promise<Answer> {
  const kept = context.network && !pull.isPinned ? undefined : context.downloads.get(key);
  if (kept || !context.network) return kept;
  const { download } = await import('./download.ts');
  const answer = await context.run((signal) => download(context, pull, signal));
  if (Buffer.isBuffer(answer)) context.downloads.set(key, answer);
  return answer;
}

/** A URL may hold a login, or a token in its query. */
const withoutSecrets = (text: string): string => text.replace(/\/\/[^/\s]*@/g, '//').replace(/\?[^\s"]+/g, '');

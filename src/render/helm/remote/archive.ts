import { shownUrl } from '../../../base/url.ts';
import { Miss, UnknownName } from '../../../host/network/miss.ts';
import type { Origin } from '../../../model/origin.ts';
import { buildFailure, type Gap } from '../../../model/rendered.ts';
import type { RenderContext } from '../../context.ts';
import type { RemoteChart } from '../request.ts';
import { cacheKeyOf, type Pull, pullOf } from './pull.ts';

/**
 * The archive of a chart that is not in the repository, or why it cannot be had. Throws a `Failure` if the deployer
 * would certainly not find it either.
 */
export async function remoteArchive(context: RenderContext, chart: RemoteChart, at: Origin): Promise<Buffer | Gap> {
  const { repository } = chart;
  const name = shownUrl(chart.name);
  if (!repository) return { reason: `chart ${name} is not in this repository`, remedy: 'vendor the chart', at };
  const source = shownUrl(repository);
  const pull = pullOf({ ...chart, repository });
  if (typeof pull === 'string')
    return { reason: `chart ${name} comes from ${source}, and ${pull}`, remedy: 'vendor the chart', at };
  // The revisions of one lint must agree on what a range means.
  const answer = await context.memory.get(`download ${JSON.stringify(pull)}`, () => obtain(context, pull));
  if (Buffer.isBuffer(answer)) return answer;
  if (answer === undefined)
    return {
      reason: `chart ${name} comes from ${source}`,
      remedy: 'run with --fetch, or vendor the chart',
      at,
      download: 'needed',
    };
  const doubt = answer.is === 'absent' ? doubtAbout(answer, chart) : undefined;
  if (answer.is === 'absent' && !doubt) {
    const line = answer instanceof UnknownName ? chart.nameAt : chart.versionAt;
    throw buildFailure(`chart ${name} is not found in ${source}: ${answer.cause}`, line?.ifPresent() ?? at);
  }
  return {
    download: 'failed',
    reason: `chart ${name} could not be downloaded from ${source}: ${answer.cause}${doubt ? ` (${doubt})` : ''}`,
    remedy: 'check its address, your login and the hosts that are allowed, or vendor the chart',
    at,
  };
}

/** Why the deployer may still find what the server did not show to us. */
function doubtAbout(absence: Miss, { hasOwnLogin, doubt }: RemoteChart): string | undefined {
  // Access is given to whole charts, so whoever is logged in and sees one version sees them all.
  if (hasOwnLogin && (absence instanceof UnknownName || !absence.wasLoggedIn))
    return "the cluster's own login may see more";
  return doubt;
}

/** `undefined` if no download may be tried. */
async function obtain(context: RenderContext, pull: Pull): Promise<Buffer | Miss | undefined> {
  const { network, downloads, memory } = context;
  const key = cacheKeyOf(pull);
  const kept = network && !pull.isPinned ? undefined : downloads.get(key);
  if (kept || !network) return kept;
  const { downloadChart } = await import('./download.ts');
  const answer = await context.run((signal) => downloadChart({ network, memory, signal }, pull));
  if (!(answer instanceof Miss)) downloads.set(key, answer);
  return answer;
}

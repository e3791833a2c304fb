import { pullChart } from '../../../host/helm-pull.ts';
import { startOf } from '../../../model/origin.ts';
import { attempt, Failure } from '../../../model/rendered.ts';
import type { RenderContext } from '../../context.ts';
import { unpack } from '../chart/archive.ts';
import { SizeBudget } from '../chart/size-budget.ts';
import type { Pull } from './pull.ts';

const HAS_NO_TLS = 'server gave HTTP response to HTTPS client';

/** A packaged chart from the network, or why there is none. */
export async function download(
  { scratch }: RenderContext,
  { args, withoutTls }: Pull,
  signal: AbortSignal,
): Promise<Buffer | string> {
  let answer = await pullChart(scratch, args, signal);
  if (withoutTls && typeof answer === 'string' && answer.includes(HAS_NO_TLS))
    answer = await pullChart(scratch, withoutTls, signal);
  return typeof answer === 'string' ? answer : (faultOf(answer) ?? answer);
}

/** Helm saves whatever the server sends, such as the page of a proxy that asks for a login. */
function faultOf(archive: Buffer): string | undefined {
  const files = attempt(() => unpack(archive, new SizeBudget(), startOf('.')));
  if (files instanceof Failure) return files.message;
  return files.has('Chart.yaml') ? undefined : 'the archive holds no Chart.yaml';
}

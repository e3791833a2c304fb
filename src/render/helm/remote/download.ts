import { failed, Miss } from '../../../host/network/miss.ts';
import { startOf } from '../../../model/origin.ts';
import { attempt, Failure } from '../../../model/rendered.ts';
import { unpack } from '../chart/archive.ts';
import { SizeBudget } from '../chart/size-budget.ts';
import { fromRegistry } from './from-registry.ts';
import { type Connection, fromAddress, fromRepository } from './from-repository.ts';
import type { Pull } from './pull.ts';

/** A packaged chart from the network, or why there is none. */
export async function downloadChart(connection: Connection, pull: Pull): Promise<Buffer | Miss> {
  const answer = await (pull.repository.startsWith('oci://')
    ? fromRegistry(connection.network, pull, connection.signal)
    : (pull.isArchive ? fromAddress : fromRepository)(connection, pull));
  return answer instanceof Miss ? answer : (faultOf(answer) ?? answer);
}

/** A server may send anything, such as the page of a proxy that asks for a login. */
function faultOf(archive: Buffer): Miss | undefined {
  const files = attempt(() => unpack(archive, new SizeBudget(), startOf('.')));
  if (files instanceof Failure) return failed(files.message);
  return files.has('Chart.yaml') ? undefined : failed('the archive holds no Chart.yaml');
}

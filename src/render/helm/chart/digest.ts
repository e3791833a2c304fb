import { memoize } from '../../../base/collections.ts';
import { digest } from '../../../host/cache.ts';
import { bytesDigest } from './file.ts';
import type { Chart } from './load.ts';

/** Equal for charts with the same files and subcharts. */
export const chartDigest: (chart: Chart) => string = memoize(({ files, subcharts }: Chart) =>
  digest([...files.flatMap(({ name, bytes }) => [name, bytesDigest(bytes)]), ...subcharts.map(chartDigest)]),
);

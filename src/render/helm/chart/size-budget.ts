import type { Origin } from '../../../model/origin.ts';
import { Failure } from '../../../model/rendered.ts';

const MAX_CHART_BYTES = 256 * 1024 * 1024;

/** The bytes that a chart and all of its subcharts may still take up. */
export class SizeBudget {
  left = MAX_CHART_BYTES;

  spend(bytes: number, at: Origin): void {
    if (bytes > this.left) throw this.exceeded(at);
    this.left -= bytes;
  }

  exceeded(at: Origin): Failure {
    return new Failure('unreadable', 'the unpacked chart is larger than the limit of 256 MiB', at);
  }
}

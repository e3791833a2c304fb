import { getOrMake } from '../../../base/collections.ts';
import { anything, Failure, type Gap } from '../../../model/rendered.ts';
import { isPacked } from '../chart/file.ts';
import type { ChartError } from '../errors/error.ts';
import { type Remedy, remedyIfGap } from '../errors/gaps.ts';
import { onlyDrops, repairFor, restoredBy } from '../errors/repairs.ts';
import { spellPath } from '../values/merge.ts';
import type { Release } from './release.ts';
import type { FreshRendering, Renderer, Stop } from './rendering.ts';
import type { Variant } from './variant.ts';

const MAX_REPAIRS = 25;

export interface Install {
  /** Its variant includes the repairs, so that every later render has them too. */
  readonly rendering?: FreshRendering;
  readonly gaps: readonly Gap[];
  readonly failure?: Failure;
  /** The engine met something that it does not implement. */
  readonly isDeclined?: boolean;
  /** The engine met one of its limits. */
  readonly isStopped?: boolean;
}

/**
 * Renders the chart as an install. If that fails for want of something that we cannot see, the part at fault is left
 * out, a gap is recorded, and it is rendered again.
 */
export async function install(release: Release, renderer: Renderer, lacksDependency: boolean): Promise<Install> {
  const repairs = new Map<unknown, Gap>();
  const errors: ChartError[] = [];
  const isDeclined = () => errors.some(({ kind }) => kind === 'declined');
  let variant: Variant = {};
  let resume: Stop['withoutFile'];
  for (;;) {
    const result = resume?.() ?? (await renderer.render(release, variant));
    const gaps = [...repairs.values()];
    if ('documents' in result)
      return { rendering: { release, renderer, variant, ...result }, gaps, isDeclined: isDeclined() };
    if (result.isTooLarge)
      return { gaps: [notRendered(release, result, { remedy: 'run with --renderer helm' })], isStopped: true };
    const remedy = remedyIfGap(release, result, lacksDependency);
    const repair =
      remedy && errors.length < MAX_REPAIRS ? repairFor(release.chart, variant, result, errors) : undefined;
    errors.push(result);
    if (!remedy)
      return {
        gaps,
        failure: failureOf(release, result),
        isDeclined: isDeclined(),
        isStopped: result.kind === 'limit',
      };
    if (!repair) return { gaps: [notRendered(release, result, remedy)], isDeclined: isDeclined() };
    const { effect, hides, file } = repair;
    getOrMake(repairs, file ?? effect, () => ({
      reason: `${effect}: ${result.cause}`,
      ...remedy,
      at: result.at,
      hides,
      omitsLines: [...(repair.change.stubs?.values() ?? [])].includes(''),
    }));
    for (const restored of restoredBy(repair, variant)) repairs.delete(restored);
    variant = { ...variant, ...repair.change };
    resume = onlyDrops(repair) ? result.withoutFile : undefined;
  }
}

function failureOf({ effective }: Release, { cause, at, value }: ChartError): Failure {
  const field = value && effective.at(...value);
  const isWritten = value && field && field.value !== undefined && !isPacked(field);
  return new Failure(
    'build',
    cause,
    at,
    isWritten ? [{ at: field.origin, label: `the value ${spellPath(value)}` }] : [],
  );
}

export const notRendered = (
  { chart }: Release,
  { cause, at }: Pick<ChartError, 'cause' | 'at'>,
  remedy: Remedy,
): Gap => ({
  reason: `chart ${chart.name} does not render: ${cause}`,
  ...remedy,
  at,
  hides: anything,
});

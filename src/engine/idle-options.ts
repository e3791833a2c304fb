import { ancestorsOf } from '../model/ancestry.ts';
import { hasDoubt } from '../model/doubt.ts';
import type { Unit } from '../model/world.ts';
import type { GraphOptions } from './options.ts';

/** Some options shape only open input. With none among `units`, the user would think that they had been tried. */
export function warnOfIdleOptions({ values, set, deployer, onWarning }: GraphOptions, units: readonly Unit[]): void {
  if (!values?.length && !set?.length && !deployer) return;
  const warn = (option: string, what: string) =>
    onWarning?.(
      `${option} had no effect: it is for ${what} that nothing in the repository deploys, and none was found`,
    );
  const open = units.flatMap((unit) => [unit, ...ancestorsOf(unit)]).filter((unit) => hasDoubt(unit, 'open-input'));
  // A failure may be that of a chart which never got as far as a render.
  const hasChart = open.some(({ charts, failures }) => charts.length || failures.length);
  if (values?.length && !hasChart) warn('--values', 'charts');
  if (set?.length && !hasChart) warn('--set', 'charts');
  if (deployer && !open.length) warn('--deployer', 'charts and manifests');
}

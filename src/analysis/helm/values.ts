/** What the releases of a world show, taken together, about the values of one. */
import { cachePer } from '../../base/collections.ts';
import type { RenderedChart, UndefinedValue, UnusedValue } from '../../model/chart.ts';
import type { Field } from '../../model/field.ts';
import type { Unit, World } from '../../model/world.ts';
import { GUESSES } from '../../tools/guesses.ts';

/** All releases of a chart share those of its own defaults. */
const readElsewhere = cachePer<World, UnusedValue, boolean>();

/** Values may be shared, so a line is unused only if no chart that gets it may read it. */
export const isReadElsewhere = (world: World, value: UnusedValue): boolean =>
  readElsewhere(world, value, () => world.units().some((unit) => mayRead(unit, value)));

/** A chart that cannot be seen may read any key of a values file that it is given. */
function mayRead(unit: Unit, value: UnusedValue): boolean {
  const { origin } = value.field;
  if (unit.charts.some((chart) => chart.values?.mayRead(value))) return true;
  const isUnseen = unit.gaps.length > 0 && !unit.charts.some((chart) => chart.values);
  const isValuesFile = origin.kind === 'yaml' && origin.path.length === value.keys.length;
  return isUnseen && isValuesFile && unit.deployer !== 'flux' && unit.inputs.includes(origin.file);
}

const undefinedEverywhere = cachePer<World, RenderedChart, readonly UndefinedValue[]>();

/** Those that no release of the chart defines. */
export const undefinedValues = (world: World, chart: RenderedChart): readonly UndefinedValue[] =>
  undefinedEverywhere(world, chart, () =>
    (chart.values?.undefined ?? []).filter(
      (value) => !world.units().some(({ charts }) => charts.some((other) => other.values?.mayDefine(value))),
    ),
  );

/** It sets nothing: it is null or an empty string, or holds only such values. */
export const setsNothing = (field: Field): boolean => [...field.leaves()].every(([, leaf]) => !leaf.text());

/** Whether a key is named for a Kubernetes field that charts hand on. */
export const isPassedOn = ({ keys }: UnusedValue): boolean => GUESSES.passedOnKey.test(String(keys.at(-1)));

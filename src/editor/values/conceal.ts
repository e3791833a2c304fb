/** Makes a value fit to show. */
import { memoize } from '../../base/collections.ts';
import { cutAt } from '../../base/text.ts';
import { Concealer, HIDDEN } from '../../engine/diff/conceal.ts';
import { givenTo, holds, secretValuesBelow } from '../../engine/diff/secret-inputs.ts';
import { maskCredentials } from '../../engine/secrets/values.ts';
import type { Field } from '../../model/field.ts';
import type { Unit } from '../../model/world.ts';
import { causedBy, setIn } from '../../model/write.ts';
import { feedsSecret } from '../../render/helm/reads/secret-data.ts';
import type { View } from '../assistant.ts';
import { valuesAssignedBy } from './assignments.ts';
import type { ChartValue } from './releases.ts';
import { addressOf, valuesAt } from './sites.ts';

const MAX_COMMENT = 600;

const concealerOf = memoize(({ project, world }: View) => new Concealer(project, [world], []));

/** What Secrets give to a unit as values, and to those above it as variables. */
const givenBySecrets = (unit: Unit | undefined): string[] =>
  unit ? [...givenTo(unit), ...givenBySecrets(unit.parent)] : [];

function isSecret({ release, keys }: ChartValue, scalar: Field, units: readonly Unit[]): boolean {
  const text = scalar.text()?.trim();
  if (!text || typeof scalar.value === 'boolean') return false;
  const isSecretIn = (unit: Unit) =>
    secretValuesBelow(unit).some((secret) => holds(secret, text)) ||
    givenBySecrets(unit).some((secret) => holds(text, secret));
  return feedsSecret(release.chart, release.helm, keys) || units.some(isSecretIn);
}

/** Whether a scalar of a manifest, such as a HelmRelease, is a value that some chart writes into a Secret. */
export function isSecretValue(view: View, scalar: Field): boolean {
  const address = addressOf(scalar.origin);
  const values = address ? [...valuesAt(view, address), ...valuesAssignedBy(view, scalar.origin)] : [];
  return values.some((value) => isSecret(value, scalar, [value.unit]));
}

/** A value in `root`, without what a diff would hide, or what comes from or goes to a Secret in any of `units`. */
export function concealed(view: View, root: Field, value: ChartValue, units: readonly Unit[]): unknown {
  const { keys } = value;
  let masked = root;
  for (const [path, leaf] of root.at(...keys).leaves(keys)) {
    if (isSecret({ ...value, keys: path }, leaf, units)) masked = setIn(masked, path, causedBy(leaf, HIDDEN));
  }
  return concealerOf(view).valueAt(masked, keys);
}

export const shownComment = (view: View, text: string): string =>
  cutAt(concealerOf(view).text(text.replace(/\S*=\S+/g, maskCredentials)), MAX_COMMENT);

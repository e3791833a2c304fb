/** Makes a value fit to show. */
import { memoize } from '../../base/collections.ts';
import { Concealer, HIDDEN } from '../../engine/diff/conceal.ts';
import { givenTo, holds, secretValuesBelow } from '../../engine/diff/secret-inputs.ts';
import { maskCredentials } from '../../engine/secrets/values.ts';
import type { Field } from '../../model/field.ts';
import type { Unit } from '../../model/world.ts';
import { causedBy, setIn } from '../../model/write.ts';
import { feedsSecret } from '../../render/helm/reads/secret-data.ts';
import type { View } from '../assistant.ts';
import type { ChartValue } from './releases.ts';

const concealerOf = memoize(({ project, world }: View) => new Concealer(project, [world], []));

/** What Secrets give to a unit as values, and to those above it as variables. */
const givenBySecrets = (unit: Unit | undefined): string[] =>
  unit ? [...givenTo(unit), ...givenBySecrets(unit.parent)] : [];

/** A value in `root`, without what a diff would hide, or what comes from or goes to a Secret in any of `units`. */
export function concealed(view: View, root: Field, { release, keys }: ChartValue, units: readonly Unit[]): unknown {
  let masked = root;
  for (const [path, leaf] of root.at(...keys).leaves(keys)) {
    const text = leaf.text()?.trim();
    if (!text || typeof leaf.value === 'boolean') continue;
    const isSecretIn = (unit: Unit) =>
      secretValuesBelow(unit).some((secret) => holds(secret, text)) ||
      givenBySecrets(unit).some((secret) => holds(text, secret));
    if (feedsSecret(release.chart, release.helm, path) || units.some(isSecretIn))
      masked = setIn(masked, path, causedBy(leaf, HIDDEN));
  }
  return concealerOf(view).valueAt(masked, keys);
}

export const concealedText = (view: View, text: string): string =>
  concealerOf(view).text(text.replace(/\S*=\S+/g, maskCredentials));

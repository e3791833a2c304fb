/** Keeps the values of Secrets out of what an editor shows. */
import { memoize } from '../../base/collections.ts';
import { cutAt } from '../../base/text.ts';
import { maskCredentials, valueMaskOf } from '../../engine/secrets/values.ts';
import type { Field } from '../../model/field.ts';
import { type Origin, originId } from '../../model/origin.ts';
import { isOpaque, showUnknowns } from '../../model/unknown.ts';
import type { World } from '../../model/world.ts';
import type { View } from '../assistant.ts';
import { bindingsAt } from './variables.ts';

const MAX_SHOWN = 200;

const secretPlaces = memoize((world: World) => {
  const secrets = world.clusters.flatMap((cluster) => cluster.all('', 'Secret'));
  const entries = secrets.flatMap((secret) => ['data', 'stringData'].flatMap((key) => secret.at(key).entries()));
  return new Set(entries.map(([, { origin }]) => originId(origin)));
});

/** Whether a value is written in a Secret or is made from one, however short it is. */
export function isSecret(world: World, origin: Origin, seen = new Set<string>()): boolean {
  const id = originId(origin);
  if (seen.has(id)) return false;
  seen.add(id);
  return (
    secretPlaces(world).has(id) ||
    bindingsAt(world, origin).some(
      ({ variable }) => variable && !isOpaque(variable.value) && isSecret(world, variable.at.origin, seen),
    )
  );
}

/** The value of `key` as it may be shown, or `undefined` if it is secret or is no single line. */
export function shownValue({ world, project }: View, key: string, field: Field): string | undefined {
  const text = field.value === null ? 'null' : field.text();
  if (text === undefined || text.includes('\n') || isSecret(world, field.origin)) return undefined;
  const shown = showUnknowns(project.shownText(text));
  const line = `${key}: ${shown}`;
  return valueMaskOf(world)(shown) === shown && maskCredentials(line) === line
    ? cutAt(shown || '""', MAX_SHOWN)
    : undefined;
}

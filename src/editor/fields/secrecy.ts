/** Keeps the values of Secrets out of what an editor shows. */
import { memoize } from '../../base/collections.ts';
import { cutAt } from '../../base/text.ts';
import { quoterOf } from '../../engine/secrets/quote.ts';
import { maskCredentials, valueMaskOf } from '../../engine/secrets/values.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { type Origin, originId, rootOf } from '../../model/origin.ts';
import { isOpaque, showUnknowns } from '../../model/unknown.ts';
import type { World } from '../../model/world.ts';
import type { View } from '../assistant.ts';
import { isSecretValue } from '../values/conceal.ts';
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

/** Only the kind, if a Secret may have given the name: through a variable, or through the values of a chart. */
export function shownTitle(world: World, object: KubeObject): string {
  const { origin } = object.at('metadata', 'name');
  return rootOf(origin).kind === 'template' || isSecret(world, origin) ? object.kind : object.shortTitle;
}

const quoterFor = memoize((view: View) => quoterOf(view));

/** Whether a report would mask the place, as it does in a Secret that only feeds a replacement and is never applied. */
async function isMasked(view: View, origin: Origin): Promise<boolean> {
  if (rootOf(origin).kind === 'template') return false;
  const { file, start, end } = await view.locator.place(origin);
  const text = view.locator.text(file).slice(start, end);
  return text !== '' && quoterFor(view)(file, { start, end }) !== text;
}

/** The value of `key` as it may be shown, or `undefined` if it is secret or is no single line. */
export async function shownValue(view: View, key: string, field: Field): Promise<string | undefined> {
  const { world, project } = view;
  const text = field.value === null ? 'null' : field.text();
  if (text === undefined || text.includes('\n') || isSecret(world, field.origin)) return undefined;
  if (isSecretValue(view, field)) return undefined;
  const shown = showUnknowns(project.shownText(text));
  const line = `${key}: ${shown}`;
  if (valueMaskOf(world)(shown) !== shown || maskCredentials(line) !== line) return undefined;
  return (await isMasked(view, field.origin)) ? undefined : cutAt(shown || '""', MAX_SHOWN);
}

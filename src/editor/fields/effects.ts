/** What an entry of `images` or `replicas` writes into the objects of each unit. */
import { fileOf } from '../../model/origin.ts';
import type { View } from '../assistant.ts';
import { shownTitle, shownValue } from './secrecy.ts';
import type { UnitOutcome } from './summary.ts';
import { pathBetween, type Written } from './written.ts';

export async function effectsOf(view: View, { file, document, path }: Written): Promise<UnitOutcome[]> {
  const list = path.findIndex(
    (key, at) => (key === 'images' || key === 'replicas') && typeof path[at + 1] === 'number',
  );
  if (list < 0) return [];
  const entry = document.at(...path.slice(0, list + 2)).origin;
  const units = view.world
    .units()
    .filter(({ inputs, declaredAt }) => inputs.includes(file) || fileOf(declaredAt) === file);
  const outcomes: UnitOutcome[] = [];
  // The Kustomization or Application in which the entry is written is an object too.
  for (const unit of units)
    for (const object of unit.objects.filter(({ origin }) => !pathBetween(origin, entry)))
      for (const [keys, leaf] of object.leaves()) {
        const key = String(keys.at(-1));
        const value = pathBetween(entry, leaf.origin) && (await shownValue(view, key, leaf));
        const subject = value && shownTitle(view.world, object);
        if (subject) outcomes.push({ what: { code: `${key}: ${value}` }, unit, subject, namesSubject: true });
      }
  return outcomes;
}

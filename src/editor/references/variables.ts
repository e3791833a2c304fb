/** From a `${VAR}` to where it is set, and the variables that could stand there. */
import { groupBy } from '../../base/collections.ts';
import type { Completion, Cursor, Definition } from '../assistant.ts';
import { bindingsOf, isSubstituted, variableAt } from '../fields/variables.ts';
import { spansOf } from '../places.ts';
import { someOf } from '../unit-names.ts';

/** `undefined` unless the cursor is on a variable that Flux substitutes. */
export async function variableDefinitions(cursor: Cursor): Promise<Definition[] | undefined> {
  const from = variableAt(cursor);
  if (!from?.name) return undefined;
  const view = await cursor.view();
  const bindings = bindingsOf(view.world, cursor, from.name);
  const origins = bindings.flatMap(({ variable }) => variable?.at.keyOrigin ?? []);
  return bindings.length ? (await spansOf(view, origins)).map((to) => ({ from, to })) : undefined;
}

export async function variableCompletions(cursor: Cursor): Promise<Completion[] | undefined> {
  const replaces = variableAt(cursor);
  if (!replaces || cursor.offset < replaces.start) return undefined;
  const { world } = await cursor.view();
  const units = world
    .units('flux')
    .filter(({ inputs, substitution }) => isSubstituted(substitution) && inputs.includes(cursor.file));
  const all = units.flatMap((unit) => [...unit.substitution.variables.keys()].map((name) => ({ name, unit })));
  return [...groupBy(all, ({ name }) => name)].map(([label, alike]) => {
    const having = [...new Set(alike.map(({ unit }) => `${unit.name} (${unit.cluster.name})`))];
    const detail = alike.length < units.length ? `variable, only in ${someOf(having)}` : 'variable';
    return { label, kind: 'name', replaces, text: label, detail };
  });
}

/** Guesses the field of Kubernetes that a value is printed into, from the key above the action. */
import { memoize } from '../../../base/collections.ts';
import { bundledKinds } from '../../../kube/schema/bundled.ts';
import type { Schema } from '../../../kube/schema/schema.ts';
import type { Place } from '../../gotemplate/syntax/tree.ts';

const KEY_LINE = /^([ -]*)([\w.]+):\s*(\{\{.*nindent.*)?$/;
const MAX_CHARACTERS_ABOVE = 3000;

/** `places` are the action, and those that include it. */
export const landingOf = memoize((places: readonly Place[]): Schema | undefined => {
  for (const place of places) {
    const key = keyAbove(place);
    if (key === undefined) continue;
    const kind = /^kind: (\w+)/m.exec(place.source.text)?.[1];
    // A custom resource mostly borrows the names of a pod's fields.
    return fieldOfKind(kind, key) ?? fieldOfKind('StatefulSet', key);
  }
  return undefined;
});

function keyAbove({ source: { text }, start, end }: Place): string | undefined {
  const indent = Number(/indent (\d+)/.exec(text.slice(start, end))?.[1] ?? Number.POSITIVE_INFINITY);
  const lines = text.slice(Math.max(start - MAX_CHARACTERS_ABOVE, 0), start).split('\n');
  let below: string | undefined;
  for (const line of lines.reverse()) {
    if (line.includes('define "')) break;
    const [, margin = '', key, action] = KEY_LINE.exec(line) ?? [];
    // The dashes of a list may stand right under its key.
    const isList = margin.length === indent && below?.startsWith(`${margin}- `);
    if (key && ((below === undefined && !action) || margin.length < indent || isList)) return key;
    if (!/^\s*(?:\{\{|#|$)/.test(line)) below = line;
  }
  return undefined;
}

function fieldOfKind(kind: string | undefined, key: string): Schema | undefined {
  const schema = bundledKinds.find((each) => each.product === 'kube' && each.kind === kind)?.schema;
  return schema && fieldsByName(schema).get(key);
}

/** For each name, the field that is nearest to the top. */
const fieldsByName = memoize((root: Schema): ReadonlyMap<string, Schema> => {
  const fields = new Map<string, Schema>();
  const holders = new Map([[root.keywords, root]]);
  for (const holder of holders.values()) {
    for (const name of holder.names) {
      const field = name === 'status' ? undefined : holder.property(name);
      if (!field) continue;
      if (!fields.has(name)) fields.set(name, field);
      const inner = field.items ?? field;
      if (!holders.has(inner.keywords)) holders.set(inner.keywords, inner);
    }
  }
  return fields;
});

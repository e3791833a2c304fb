/** kustomize works on YAML's syntax tree, so in a few rare cases the way a scalar was typed decides the result. */
import { FAILSAFE_SCHEMA, loadAll, Type } from 'js-yaml';
import { getOrMake, memoize } from '../../base/collections.ts';
import { type Field, isMapping } from '../../model/field.ts';
import type { Key, Origin } from '../../model/origin.ts';
import type { Repository } from '../../snapshot/repository.ts';

export interface AsWritten {
  /** A scalar's text: `1.10` for the number 1.1, and nothing for a null that was left blank. */
  text(field: Field): string;
  isQuoted(field: Field): boolean;
  hasPlainKey(field: Field): boolean;
}

const PLAIN = '\0';
const TIMESTAMP = /^\d{4}-\d\d-\d\dT/;

const schema = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text) => text === '<<' }),
    new Type('plain', { kind: 'scalar', construct: (text) => PLAIN + text }),
  ],
});

/** For an object that was turned into JSON and back. */
export const THROUGH_JSON: AsWritten = {
  text: ({ value }) => (value === undefined || (typeof value === 'object' && value) ? '' : String(value)),
  isQuoted: ({ value }) => typeof value === 'string' && /^(?:|true|false|null|[-+]?[\d.]+)$/.test(value),
  hasPlainKey: () => false,
};

/** Parses again, and only the files that are asked about. */
export const asWrittenIn = memoize((repository: Repository): AsWritten => {
  const parsed = new Map<string, unknown[]>();

  function nodeAt(origin: Origin): unknown {
    if (origin.kind !== 'yaml' && origin.kind !== 'embedded') return undefined;
    const source = origin.kind === 'yaml' ? repository.textOf(origin.file) : nodeAt(origin.host);
    if (typeof source !== 'string') return undefined;
    const documents = getOrMake(parsed, source, () => parseMarked(source.replace(PLAIN, '')));
    return origin.path.reduce(childOf, documents[origin.document]);
  }

  return {
    text({ value, origin }) {
      if (typeof value === 'string' && !TIMESTAMP.test(value)) return value;
      if (value === undefined || (typeof value === 'object' && value !== null)) return '';
      const node = nodeAt(origin);
      if (node === null && value === null) return '';
      return typeof node === 'string' && node.startsWith(PLAIN) ? node.slice(1) : String(value);
    },
    hasPlainKey({ origin }) {
      if (!('path' in origin)) return false;
      const parent = nodeAt({ ...origin, path: origin.path.slice(0, -1) });
      return isMapping(parent) && Object.hasOwn(parent, PLAIN + origin.path.at(-1));
    },
    isQuoted({ origin }) {
      const node = nodeAt(origin);
      return typeof node === 'string' && !node.startsWith(PLAIN);
    },
  };
});

function parseMarked(text: string): unknown[] {
  try {
    return loadAll(text, null, { schema, json: true });
  } catch {
    return [];
  }
}

function childOf(node: unknown, key: Key): unknown {
  if (Array.isArray(node)) return node[Number(key)];
  if (!isMapping(node)) return undefined;
  return Object.hasOwn(node, PLAIN + key) ? node[PLAIN + key] : node[key];
}

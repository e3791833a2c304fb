/** Tells plain scalars from quoted ones with the fast parser, which does not record a scalar's style. */
import { FAILSAFE_SCHEMA, loadAll, Type } from 'js-yaml';
import { isMapping } from '../model/field.ts';
import type { Key, Path } from '../model/origin.ts';

/** Only plain scalars are offered to an implicit type, and this one puts a mark before each. YAML cannot hold a NUL. */
const PLAIN = '\0';

const schema = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text) => text === '<<' }),
    new Type('plain', { kind: 'scalar', construct: (text) => PLAIN + text }),
  ],
});

export interface WrittenScalar {
  /** Without its quotes. A value that was left blank is plain, and its text is empty. */
  readonly text: string;
  readonly isPlain: boolean;
}

/** How the scalars of a text are written. Nothing is found in a text that does not parse. */
export class ScalarStyles {
  readonly #documents: readonly unknown[];

  constructor(text: string) {
    try {
      this.#documents = loadAll(text, null, { schema, json: true });
    } catch {
      this.#documents = [];
    }
  }

  scalar(document: number, path: Path): WrittenScalar | undefined {
    const node = this.#nodeAt(document, path);
    if (node === null) return { text: '', isPlain: true };
    if (typeof node !== 'string') return undefined;
    const isPlain = node.startsWith(PLAIN);
    return { text: isPlain ? node.slice(1) : node, isPlain };
  }

  /** Whether the last key of `path` is written without quotes. */
  hasPlainKey(document: number, path: Path): boolean {
    const parent = this.#nodeAt(document, path.slice(0, -1));
    return isMapping(parent) && Object.hasOwn(parent, PLAIN + path.at(-1));
  }

  #nodeAt(document: number, path: Path): unknown {
    return path.reduce(childOf, this.#documents[document]);
  }
}

function childOf(node: unknown, key: Key): unknown {
  if (Array.isArray(node)) return node[Number(key)];
  if (!isMapping(node)) return undefined;
  return Object.hasOwn(node, PLAIN + key) ? node[PLAIN + key] : node[key];
}

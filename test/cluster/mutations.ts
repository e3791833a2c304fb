/** Slips of the hand, made at random places of an object. They know nothing of any schema, or of what synclint checks. */
import fc from 'fast-check';
import { isMapping } from '../../src/model/field.ts';
import type { Manifest } from './api-server.ts';

export interface Mutant {
  readonly manifest: Manifest;
  /** What was done, and where. */
  readonly title: string;
}

type Container = Record<string | number, unknown>;

/** A value, with the mapping or list that holds it. */
interface Node {
  readonly value: unknown;
  readonly holder: Container;
  readonly key: string | number;
  readonly parent: Node | undefined;
  readonly path: string;
}

interface Chance {
  pick<T>(choices: readonly T[]): T;
  /** The nodes of all the valid objects. */
  readonly pool: readonly Node[];
}

/** Edits the object that holds the node. Where it does not apply, it leaves the object as it is. */
type Mutation = (node: Node, chance: Chance) => void;

function nodesOf(holder: unknown, parent?: Node): Node[] {
  if (typeof holder !== 'object' || !holder) return [];
  return [...(Array.isArray(holder) ? holder.entries() : Object.entries(holder))].flatMap(([key, value]) => {
    const node = { value, holder: holder as Container, key, parent, path: parent ? `${parent.path}.${key}` : `${key}` };
    return [node, ...nodesOf(value, node)];
  });
}

/** Without these there is no request to make. */
const isAddress = ({ path }: Node) => ['apiVersion', 'kind', 'metadata', 'metadata.namespace'].includes(path);

/** The key of a field, or that of the list for an item. */
const roleOf = ({ key, parent }: Node): string => (typeof key === 'number' ? `${parent?.key}[]` : key);

function remove({ holder, key }: Node): void {
  if (Array.isArray(holder)) holder.splice(Number(key), 1);
  else delete holder[key];
}

function move(node: Node, target: unknown, key = node.key): void {
  if (typeof node.key !== 'string' || !isMapping(target) || key in target) return;
  remove(node);
  Object.assign(target, { [key]: node.value });
}

const replacing =
  (choicesFor: (value: unknown, node: Node, chance: Chance) => unknown[]): Mutation =>
  (node, chance) => {
    const choices = choicesFor(node.value, node, chance);
    if (choices.length) node.holder[node.key] = structuredClone(chance.pick(choices));
  };

const misspellings = (text: string): string[] => [
  text.slice(0, -1),
  `${text}s`,
  text.toLowerCase(),
  text.toUpperCase(),
  text.replace(/^./, (first) => first.toUpperCase()),
  text.replace(/(.)(.)$/, '$2$1'),
];

const malformations = (text: string): string[] => [
  ...['_x', ' x', '/x', '.x', '-', '.', ':80', 'B', '%', '\n', 'x'.repeat(16), 'x'.repeat(64), 'x'.repeat(254)].map(
    (suffix) => text + suffix,
  ),
  ...['-', '1', '/', '../', 'https://'].map((prefix) => prefix + text),
];

/** What earlier versions of an API had, by the role of the mapping that held it. */
const REMOVED_FIELDS: Record<string, object[]> = {
  metadata: [{ clusterName: 'prod' }, { initializers: { pending: [] } }],
  spec: [{ rollbackTo: { revision: 1 } }, { templateGeneration: 1 }, { topologyKeys: ['*'] }, { backend: {} }],
  backend: [{ serviceName: 'web' }, { servicePort: 80 }],
  resource: [{ targetAverageUtilization: 80 }],
};

function add({ value }: Node, fields: object[], { pick }: Chance): void {
  if (isMapping(value) && fields.length) Object.assign(value, { ...structuredClone(pick(fields)), ...value });
}

const MUTATIONS: Record<string, Mutation> = {
  'left out': remove,
  emptied: replacing((value) => [null, Array.isArray(value) ? [] : isMapping(value) ? {} : '']),
  'misspelt key': (node, { pick }) => move(node, node.holder, pick(misspellings(String(node.key)))),
  'malformed key': (node, { pick }) => move(node, node.holder, pick(malformations(String(node.key)))),
  'unknown field': (node, chance) => add(node, [{ enabled: true }, { comment: 'why' }, { extra: { a: 1 } }], chance),
  'removed field': (node, chance) => add(node, REMOVED_FIELDS[roleOf(node)] ?? [], chance),
  'indented too little': (node) =>
    move(node, Array.isArray(node.parent?.holder) ? node.parent.parent?.holder : node.parent?.holder),
  'indented too much': (node, { pick }) =>
    move(node, pick(Object.values(node.holder).filter((sibling) => sibling !== node.value))),
  'wrong type': replacing((value) => {
    if (Array.isArray(value)) return [value[0], 'text'];
    if (isMapping(value)) return [[value], 'text'];
    return [[value], { name: value }, ...(typeof value === 'string' ? [8080, 1.5, true] : [String(value), 'text'])];
  }),
  'misspelt value': replacing((value) => (typeof value === 'string' ? misspellings(value) : [])),
  'malformed value': replacing((value) => (typeof value === 'string' ? malformations(value) : [])),
  'other number': replacing((value) =>
    typeof value === 'number' ? [0, -1, value + 1, value * 10, value + 0.5, 755, 65_536, 2 ** 31] : [],
  ),
  flipped: replacing((value) => (typeof value === 'boolean' ? [!value] : [])),
  'repeated item': ({ holder, value }) => void (Array.isArray(holder) && holder.push(structuredClone(value))),
  'value from elsewhere': replacing((_, node, { pool }) =>
    pool.filter((other) => roleOf(other) === roleOf(node)).map(({ value }) => value),
  ),
  'field from elsewhere': (node, chance) => {
    const peers = chance.pool.filter(({ parent }) => parent && roleOf(parent) === roleOf(node));
    add(
      node,
      peers.map(({ key, value }) => ({ [key]: value })),
      chance,
    );
  },
};

/** Objects with one slip each and distinct names. Every place in `valid` is as likely as any other to be picked. */
export function mutantsOf(valid: readonly Manifest[], count: number, seed: number): Mutant[] {
  const random = fc.sample(fc.noBias(fc.infiniteStream(fc.noBias(fc.nat()))), { seed, numRuns: 1 })[0];
  const chance: Chance = {
    pick: (choices) => choices[random.next().value % choices.length],
    pool: valid.flatMap((manifest) => nodesOf(manifest)).filter((node) => !isAddress(node)),
  };
  const places = valid.flatMap((manifest) =>
    nodesOf(manifest).flatMap((node, index) => (isAddress(node) ? [] : [{ manifest, index }])),
  );
  const mutants = new Map<string, Mutant>();
  while (mutants.size < count) {
    const place = chance.pick(places);
    const [slip, mutate] = chance.pick(Object.entries(MUTATIONS));
    const manifest = structuredClone(place.manifest);
    manifest.metadata.name += `-${mutants.size}`;
    const [before, node] = [JSON.stringify(manifest), nodesOf(manifest)[place.index]];
    mutate(node, chance);
    const { name } = manifest.metadata;
    if (JSON.stringify(manifest) === before || typeof name !== 'string' || !name) continue;
    const title = `${manifest.kind} ${node.path}: ${slip}, now ${JSON.stringify(node.holder[node.key])?.slice(0, 80)}`;
    mutants.set(`${manifest.kind} ${name}`, { manifest, title });
  }
  return [...mutants.values()];
}

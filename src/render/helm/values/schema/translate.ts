/**
 * Rewrites a schema of any draft into one of 2020-12 that holds only what santhosh-tekuri/jsonschema, Helm's validator,
 * would act on. Ajv then needs one dialect, follows no reference of its own, and compiles nothing that is not reached.
 */
import { getOrMake } from '../../../../base/collections.ts';
import { Field, isMapping, type Mapping } from '../../../../model/field.ts';
import { dotted, fieldAtPointer, keysInPointer } from '../../../../model/field-path.ts';
import { type Path, startOf } from '../../../../model/origin.ts';
import { Declined } from '../../../gotemplate/errors.ts';
import type { HelmMajor } from '../../request.ts';
import { isPattern } from './formats.ts';
import { type Draft, draftAt, KEYWORDS, type Keyword } from './keywords.ts';

/** Helm cannot compile the schema, whatever the values are. */
export class SchemaFault extends Error {
  readonly path: Path;

  constructor(cause: string, path: Path = []) {
    super(`Helm cannot use the chart's schema${path.length ? ` at ${dotted(path)}` : ''}: ${cause}`);
    this.path = path;
  }
}

/** A subschema, with the draft and the base URL that hold for it. */
interface Node {
  readonly schema: unknown;
  readonly path: Path;
  readonly draft: Draft;
  readonly base: string;
}

type Schema = Record<string, unknown>;

/** A keyword of our own beside each reference, through which the work is counted. */
export const STEP = 'step';

/** Throws a `SchemaFault`, or `Declined`. */
export const translate = (schema: unknown, helm: HelmMajor): Schema => new Translator(helm).translate(schema);

class Translator {
  readonly #helm: HelmMajor;
  readonly #nodes = new Map<unknown, Node>();
  /** Resources and anchors, by URL. */
  readonly #named = new Map<string, Node>();
  /** What references lead to, each with its number. */
  readonly #targets = new Map<Node, number>();

  constructor(helm: HelmMajor) {
    this.#helm = helm;
  }

  translate(schema: unknown): Schema {
    const root = this.#inspect({ schema, path: [], draft: 2020, base: 'file:///values.schema.json' });
    this.#named.set('file:///values.schema.json', root);
    const $ref = this.#pointerTo(root);
    const $defs: Schema = {};
    for (const [node, number] of this.#targets) $defs[number] = this.#rewrite(node.schema);
    return { $ref, $defs };
  }

  /** Checks a subschema and all below it, as the metaschema would, and notes their names. */
  #inspect(outer: Node): Node {
    const { schema, path } = outer;
    if (typeof schema === 'boolean' && outer.draft > 4) return outer;
    if (!isMapping(schema)) throw new SchemaFault('this is not a schema', path);
    const node = this.#identify(outer, schema);
    this.#nodes.set(schema, node);
    for (const [name, value] of Object.entries(schema)) {
      const keyword = KEYWORDS[node.draft].get(name);
      if (keyword && !keyword.accepts(value))
        throw new SchemaFault(`JSON Schema does not allow this ${name}`, [...path, name]);
      if (keyword)
        mapSubschemas(name, keyword, value, (child, keys) =>
          this.#inspect({ ...node, schema: child, path: [...path, name, ...keys] }),
        );
    }
    return node;
  }

  #identify(outer: Node, schema: Mapping): Node {
    const idIn = (draft: Draft) => {
      const id = draft < 2019 && '$ref' in schema ? undefined : schema[draft === 4 ? 'id' : '$id'];
      return typeof id === 'string' ? id.split('#') : [];
    };
    const declared = typeof schema.$schema === 'string' ? draftAt(schema.$schema) : outer.draft;
    if (!declared) throw new Declined('another metaschema');
    const draft = !outer.path.length || idIn(declared)[0] ? declared : outer.draft;
    const [id, fragment] = idIn(draft);
    const node = { ...outer, draft, base: id ? resolve(id, outer.base) : outer.base };
    const anchor = draft < 2019 ? fragment : schema.$anchor;
    if (id) this.#named.set(node.base, node);
    if (anchor) this.#named.set(`${node.base}#${anchor}`, node);
    return node;
  }

  #rewrite(schema: unknown): unknown {
    const node = this.#nodes.get(schema);
    if (!node || !isMapping(schema)) return schema;
    const reference = typeof schema.$ref === 'string' && {
      [STEP]: true,
      $ref: this.#pointerTo(this.#follow(schema.$ref, node)),
    };
    if (reference && node.draft < 2019) return reference;
    const kept: Schema = {};
    for (const [name, value] of Object.entries(schema)) {
      const keyword = KEYWORDS[node.draft].get(name);
      if (keyword && !keyword.isNote) kept[name] = mapSubschemas(name, keyword, value, (child) => this.#rewrite(child));
    }
    if ('$dynamicRef' in kept || '$recursiveRef' in kept) throw new Declined('a dynamic reference');
    checkPatterns(kept, node.path);
    return { ...modernise(kept), ...reference };
  }

  #follow(reference: string, from: Node): Node {
    const [address, fragment = ''] = reference.split('#');
    const url = address ? resolve(address, from.base) : from.base;
    const resource = this.#named.get(url);
    if (!resource && this.#helm === 4 && url.startsWith('urn:') && !fragment) return { ...from, schema: true };
    if (!resource) throw new Declined('a reference to another file');
    const pointer = decodeURIComponent(fragment);
    const isAnchor = /^[^/]/.test(pointer);
    const schema = isAnchor
      ? this.#named.get(`${url}#${pointer}`)?.schema
      : fieldAtPointer(new Field(resource.schema, startOf('')), pointer).value;
    if (schema === undefined && isAnchor) throw new Declined('an anchor that may be dynamic');
    if (schema === undefined) throw new SchemaFault('this reference leads nowhere', [...from.path, '$ref']);
    return (
      this.#nodes.get(schema) ??
      this.#inspect({ ...resource, schema, path: [...resource.path, ...keysInPointer(pointer)] })
    );
  }

  #pointerTo(node: Node): string {
    return `#/$defs/${getOrMake(this.#targets, node, () => this.#targets.size)}`;
  }
}

const resolve = (reference: string, base: string): string => new URL(reference, base).href;

function mapSubschemas(
  name: string,
  { holds }: Keyword,
  value: unknown,
  map: (schema: unknown, keys: Path) => unknown,
): unknown {
  const place = holds?.(value);
  if (place === 'one') return map(value, []);
  if (place === 'list') return (value as unknown[]).map((item, index) => map(item, [index]));
  if (!place) return value;
  const entries = Object.entries(value as Mapping);
  return Object.fromEntries(
    entries.map(([key, child]) => [key, name === 'dependencies' && Array.isArray(child) ? child : map(child, [key])]),
  );
}

function checkPatterns({ pattern, patternProperties }: Schema, path: Path): void {
  const cause = 'Go cannot compile this regular expression';
  if (typeof pattern === 'string' && !isPattern(pattern)) throw new SchemaFault(cause, [...path, 'pattern']);
  const key = Object.keys(patternProperties ?? {}).find((each) => !isPattern(each));
  if (key !== undefined) throw new SchemaFault(cause, [...path, 'patternProperties', key]);
}

/** Spells the keywords of older drafts as 2020-12 does, and an empty `enum` as Ajv accepts it. */
function modernise({ additionalItems, ...schema }: Schema): Schema {
  if (Array.isArray(schema.items)) Object.assign(schema, { prefixItems: schema.items, items: additionalItems ?? true });
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const)
    if (typeof schema[flag] === 'boolean') schema[flag] = schema[flag] ? schema[bound] : undefined;
  return Array.isArray(schema.enum) && !schema.enum.length ? { not: {} } : schema;
}

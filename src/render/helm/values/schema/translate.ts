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
  /** The downloaded file that is at fault, if it is not the chart's own. */
  readonly url: string | undefined;

  constructor(cause: string, path: Path = [], url?: string) {
    super(`Helm cannot use${url ? '' : " the chart's schema"}${path.length ? ` at ${dotted(path)}` : ''}: ${cause}`);
    this.path = path;
    this.url = url;
  }
}

/** The schema refers to these files, so it must be translated again with them. */
export class FilesNeeded extends Error {
  readonly urls: readonly string[];

  constructor(urls: Iterable<string>) {
    super('the schema refers to other files');
    this.urls = [...urls];
  }
}

/** A subschema, with the draft and the base URL that hold for it. */
interface Node {
  readonly schema: unknown;
  readonly path: Path;
  readonly draft: Draft;
  readonly base: string;
  /** Of the downloaded file that it is in. */
  readonly url?: string | undefined;
}

type Schema = Record<string, unknown>;

/** A keyword of our own beside each reference, through which the work is counted. */
export const STEP = 'step';

/** `files` are those that were downloaded, by URL. Throws a `SchemaFault`, `FilesNeeded` or `Declined`. */
export const translate = (schema: unknown, helm: HelmMajor, files: ReadonlyMap<string, unknown>): Schema =>
  new Translator(helm, files).translate(schema);

class Translator {
  readonly #helm: HelmMajor;
  readonly #files: ReadonlyMap<string, unknown>;
  readonly #needed = new Set<string>();
  readonly #nodes = new Map<unknown, Node>();
  /** The resources and anchors of each file, by URL. Two files may claim the same `$id`. */
  readonly #named = new Map<Node['url'], Map<string, Node>>();
  /** What references lead to, each with its number. */
  readonly #targets = new Map<Node, number>();

  constructor(helm: HelmMajor, files: ReadonlyMap<string, unknown>) {
    this.#helm = helm;
    this.#files = files;
  }

  translate(schema: unknown): Schema {
    const $ref = this.#pointerTo(this.#open(schema, 'file:///values.schema.json'));
    const $defs: Schema = {};
    for (const [node, number] of this.#targets) $defs[number] = this.#rewrite(node.schema);
    if (this.#needed.size) throw new FilesNeeded(this.#needed);
    return { $ref, $defs };
  }

  /** A file that names no draft is of the latest, whatever refers to it. */
  #open(schema: unknown, base: string, url?: string): Node {
    const root = this.#inspect({ schema, path: [], draft: 2020, base, url });
    this.#namesIn(root).set(base, root);
    return root;
  }

  #namesIn({ url }: Pick<Node, 'url'>): Map<string, Node> {
    return getOrMake(this.#named, url, () => new Map());
  }

  #downloaded(url: string): Node | undefined {
    const file = this.#files.get(url);
    return file ? (this.#namesIn({ url }).get(url) ?? this.#open(file, url, url)) : undefined;
  }

  /** Checks a subschema and all below it, as the metaschema would, and notes their names. */
  #inspect(outer: Node): Node {
    const { schema, path, url } = outer;
    if (typeof schema === 'boolean' && outer.draft > 4) return outer;
    if (!isMapping(schema)) throw new SchemaFault('this is not a schema', path, url);
    const node = this.#identify(outer, schema);
    this.#nodes.set(schema, node);
    for (const [name, value] of Object.entries(schema)) {
      const keyword = KEYWORDS[node.draft].get(name);
      if (keyword && !keyword.accepts(value))
        throw new SchemaFault(`JSON Schema does not allow this ${name}`, [...path, name], url);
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
    if (id) this.#namesIn(node).set(node.base, node);
    if (anchor) this.#namesIn(node).set(`${node.base}#${anchor}`, node);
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
    checkPatterns(kept, node);
    return { ...modernise(kept), ...reference };
  }

  #follow(reference: string, from: Node): Node {
    const [address, fragment = ''] = reference.split('#');
    const url = address ? resolve(address, from.base) : from.base;
    const resource = this.#namesIn(from).get(url) ?? this.#downloaded(url);
    // Helm has the metaschemas built in.
    if (!resource && /^https?:/.test(url) && !draftAt(url)) {
      this.#needed.add(url);
      return { ...from, schema: true };
    }
    if (!resource && this.#helm === 4 && url.startsWith('urn:') && !fragment) return { ...from, schema: true };
    if (!resource) throw new Declined('a reference to another file');
    const pointer = decodeURIComponent(fragment);
    const isAnchor = /^[^/]/.test(pointer);
    const schema = isAnchor
      ? this.#namesIn(resource).get(`${resource.base}#${pointer}`)?.schema
      : fieldAtPointer(new Field(resource.schema, startOf('')), pointer).value;
    if (schema === undefined && isAnchor) throw new Declined('an anchor that may be dynamic');
    if (schema === undefined)
      throw new SchemaFault('this reference leads nowhere', [...from.path, '$ref'], from.url ?? resource.url);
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

function checkPatterns({ pattern, patternProperties }: Schema, { path, url }: Node): void {
  const cause = 'Go cannot compile this regular expression';
  if (typeof pattern === 'string' && !isPattern(pattern)) throw new SchemaFault(cause, [...path, 'pattern'], url);
  const key = Object.keys(patternProperties ?? {}).find((each) => !isPattern(each));
  if (key !== undefined) throw new SchemaFault(cause, [...path, 'patternProperties', key], url);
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

import { memoizeText } from '../base/collections.ts';
import { Field, isMapping, type Mapping, textOf } from './field.ts';
import type { Origin, Path } from './origin.ts';
import { mayEqual } from './unknown.ts';
import { setIn } from './write.ts';

export interface GroupKind {
  readonly group: string;
  readonly kind: string;
}

export interface Reference extends GroupKind {
  /** Absent for a cluster-scoped object, or for any namespace. */
  readonly namespace?: string | undefined;
  readonly name: string;
}

/** A change that kustomize made to an object's name. */
export interface Rename {
  readonly from: string;
  readonly by: 'prefix' | 'suffix' | 'hash';
  readonly at: Origin;
}

/** One patch, as kustomize applied it to one object. */
export interface Patching {
  /** A strategic merge patch, or the operations of a JSON patch. */
  readonly patch: Field | readonly Field[];
  readonly target: Field | undefined;
  readonly before: Field;
  /** Absent if the patch deletes the object. */
  readonly after: Field | undefined;
}

/** What the objects of one kustomize build share. */
export interface KustomizeBuild {
  /** In the order in which they were applied. */
  readonly patchings: readonly Patching[];
  /** Whether the name at `path` is made to follow an object of this build that is renamed. */
  followsRename(referrer: KubeObject, path: Path, named: KubeObject): boolean;
}

/** What renderers know about an object that its fields do not show. */
export interface Provenance {
  readonly renames?: readonly Rename[];
  /** It passed through kustomize, which turns annotation values into strings. */
  readonly kustomized?: boolean;
  /** Absent if the real kustomize built it. */
  readonly build?: KustomizeBuild;
  /** A `configMapGenerator` or `secretGenerator` made it. */
  readonly generated?: boolean;
  /** Text that Helm rendered earlier: standard input, or a document under a `# Source:` comment. */
  readonly prerendered?: boolean;
  /** It comes from a chart's `crds/` directory. */
  readonly chartCrd?: boolean;
  /** Only one of Helm's actions renders it. */
  readonly only?: 'install' | 'upgrade';
}

export function splitApiVersion(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf('/');
  return { group: slash < 0 ? '' : apiVersion.slice(0, slash), version: apiVersion.slice(slash + 1) };
}

/** V8 keeps one copy of each property name, and compares two of those at once. Rules compare kinds all the time. */
const interned = memoizeText((text) => Object.keys({ [text]: true })[0] ?? text);

const partsOf = memoizeText((apiVersion) => {
  const { group, version } = splitApiVersion(apiVersion);
  return { group: interned(group), version: interned(version) };
});

const NO_ENTRIES: Mapping = {};

/** One Kubernetes object. `name` is empty when it has only a `generateName`. */
export class KubeObject extends Field implements Reference {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  readonly provenance: Provenance;
  readonly #kindId: string;
  #title: string | undefined;

  constructor(content: Field, provenance: Provenance = {}) {
    super(content.value, content.origin);
    // A build makes several of these for each object, so they read plain values.
    const { apiVersion, kind, metadata } = isMapping(content.value) ? content.value : NO_ENTRIES;
    const { name, namespace } = isMapping(metadata) ? metadata : NO_ENTRIES;
    const { group, version } = partsOf(typeof apiVersion === 'string' ? apiVersion : '');
    this.group = group;
    this.version = version;
    this.kind = interned(typeof kind === 'string' ? kind : '');
    this.name = textOf(name) ?? '';
    this.namespace = interned(textOf(namespace) ?? '') || undefined;
    this.provenance = provenance;
    this.#kindId = idsInGroup(group)(this.kind);
  }

  /** It is a key of many tables, and a string that was made before is far quicker to look up than a new one. */
  static kindIdOf(of: GroupKind): string {
    return #kindId in of ? of.#kindId : idsInGroup(of.group)(of.kind);
  }

  /** For messages: `Job shop/migrate`. */
  get title(): string {
    this.#title ??= `${this.kind} ${qualifiedName({ namespace: this.namespace, name: this.#shownName })}`;
    return this.#title;
  }

  /** `Job migrate`. Without the namespace, one base gives one message wherever it is deployed. */
  get shortTitle(): string {
    return `${this.kind} ${this.#shownName}`;
  }

  get #shownName(): string {
    return this.name || (this.at('metadata', 'generateName').text() ?? '');
  }

  /** Its name ends in a generator's hash, and so changes with its content. */
  get isHashed(): boolean {
    return this.provenance.renames?.some(({ by }) => by === 'hash') ?? false;
  }

  is(group: string, ...kinds: string[]): boolean {
    return this.group === group && kinds.includes(this.kind);
  }

  annotation(key: string): Field {
    return this.at('metadata', 'annotations', key);
  }

  label(key: string): Field {
    return this.at('metadata', 'labels', key);
  }

  /** The same object with other content. */
  replaced(content: Field, provenance?: Provenance): KubeObject {
    return new KubeObject(content, provenance ? { ...this.provenance, ...provenance } : this.provenance);
  }

  with(path: Path, field: Field): KubeObject {
    return this.replaced(setIn(this, path, field));
  }
}

export const kindId = KubeObject.kindIdOf;

const idsInGroup = memoizeText((group) => memoizeText((kind) => `${group}/${kind}`));

export const referenceId = ({ group, kind, namespace, name }: Partial<Reference>): string =>
  `${group}/${kind}/${namespace ?? ''}/${name ?? ''}`;

/** For messages: `shop/web`. */
export const qualifiedName = ({ namespace, name }: Pick<Reference, 'namespace' | 'name'>): string =>
  namespace ? `${namespace}/${name}` : name;

/** A namespace that is missing, on either side, matches any: an overlay or the deployer may yet set it. */
export const namespacesMatch = (a: string | undefined, b: string | undefined): boolean => !a || !b || a === b;

/** As `namespacesMatch`, and one that is unknown matches any too. */
export const mayShareNamespace = (a: string | undefined, b: string | undefined): boolean =>
  namespacesMatch(a, b) || mayEqual(a, b);

export const isObject = (document: Field): boolean =>
  isMapping(document.value) && typeof document.value.apiVersion === 'string' && typeof document.value.kind === 'string';

/** The objects among `documents`, with lists unwrapped. Other documents are passed over. */
export function objectsIn(documents: readonly Field[], provenance?: Provenance): KubeObject[] {
  return documents.filter(isObject).flatMap((document) => {
    const items = document.at('items');
    const isList = document.at('kind').string()?.endsWith('List') && items.value !== undefined;
    return isList ? objectsIn(items.items(), provenance) : [new KubeObject(document, provenance)];
  });
}

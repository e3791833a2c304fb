import { type Field, isMapping, typeName } from '../../model/field.ts';
import { KubeObject, type Provenance } from '../../model/object.ts';
import type { Origin } from '../../model/origin.ts';
import { buildFailure } from '../../model/rendered.ts';
import { isClusterScoped } from './schema.ts';

/** The namespace that kustomize gives to cluster-scoped objects when it compares them. */
export const NO_NAMESPACE = '_non_namespaceable_';

export interface Identity {
  readonly kind: string;
  readonly name: string;
  /** `default` where none is written, or `NO_NAMESPACE`. */
  readonly namespace: string;
}

/** What a build remembers about an object. */
interface History {
  /** Oldest first. Patches and references still find the object by these. */
  readonly previous: readonly Identity[];
  readonly prefixes: readonly string[];
  readonly suffixes: readonly string[];
  /** The generator that asks for a hash in the name. */
  readonly hashedBy?: Origin | undefined;
  /** It was converted to JSON and back, so the way that its scalars were written no longer counts. */
  readonly reencoded?: boolean | undefined;
  /** The origins of the labels that are one node in several places. */
  readonly sharedLabels?: readonly Origin[] | undefined;
  /** A chart rendered it. */
  readonly inflated?: boolean | undefined;
}

export const NO_HISTORY: History = { previous: [], prefixes: [], suffixes: [] };

/** An object during a build. It never changes, so builds share it. */
export class Resource implements Identity {
  readonly object: KubeObject;
  readonly history: History;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
  #id: string | undefined;

  constructor(object: KubeObject, history = NO_HISTORY) {
    this.object = object;
    this.history = history;
    this.kind = object.kind;
    this.name = object.name;
    this.namespace = isClusterScoped(object) ? NO_NAMESPACE : (object.namespace ?? 'default');
  }

  /** No two resources of a build may share it. */
  get id(): string {
    this.#id ??= `${this.object.group}/${this.object.version}/${this.kind}/${this.namespace}/${this.name}`;
    return this.#id;
  }

  get original(): Identity {
    return this.history.previous[0] ?? this;
  }

  get identities(): readonly Identity[] {
    return [...this.history.previous, this];
  }

  /** Whether this has or had the identity of `other`. */
  answersTo(other: Resource): boolean {
    if (this.object.group !== other.object.group || this.object.version !== other.object.version) return false;
    return this.identities.some(
      ({ kind, name, namespace }) => kind === other.kind && name === other.name && namespace === other.namespace,
    );
  }

  with(content: Field, provenance?: Provenance): Resource {
    if (content.value === this.object.value && !provenance) return this;
    return new Resource(this.object.replaced(content, provenance), this.history);
  }

  noting(changes: Partial<History>): Resource {
    return new Resource(this.object, { ...this.history, ...changes });
  }

  /** Records the current identity, before a step that may change it. Follows kustomize's `StorePreviousId`. */
  remembered(): Resource {
    const { kind, name, namespace } = this;
    return this.noting({ previous: [...this.history.previous, { kind, name, namespace }] });
  }
}

export const resourceId = (object: KubeObject): string => new Resource(object).id;

/**
 * The resources among `documents`, with lists unwrapped as by kustomize's `inlineAnyEmbeddedLists`. Throws a `Failure`
 * at one that kustomize refuses.
 */
export function resourcesIn(documents: readonly Field[]): Resource[] {
  return documents.flatMap((document) => {
    if (!document.present || (isMapping(document.value) && !Object.keys(document.value).length)) return [];
    checkIdentity(document);
    const items = document.at('items');
    if (!isListKind(document) || items.value === undefined) return new Resource(new KubeObject(document));
    if (items.present && !Array.isArray(items.value)) throw buildFailure('the items of a List must be a list', items);
    return resourcesIn(items.items());
  });
}

const isListKind = (document: Field): boolean => document.at('kind').text()?.endsWith('List') ?? false;

export function checkIdentity(document: Field): void {
  if (!isMapping(document.value)) {
    throw buildFailure(`this document is ${typeName(document.value)}, not a Kubernetes object`, document);
  }
  const kind = document.at('kind').text();
  if (!kind) throw buildFailure('this document has no kind, so it is not a Kubernetes object', document);
  const metadata = document.at('metadata');
  if (metadata.at('name').text() || isListKind(document)) return;
  const generateName = metadata.at('generateName');
  if (!generateName.present) throw buildFailure(`this ${kind} has no metadata.name`, metadata);
  throw buildFailure(`this ${kind} has only a generateName, and kustomize needs a metadata.name`, generateName);
}

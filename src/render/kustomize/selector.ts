import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { buildFailure, Failure } from '../../model/rendered.ts';
import { Declined } from './declined.ts';
import { labelSelector } from './label-selector.ts';
import { isLiteral, patternTest } from './pattern.ts';
import { type Identity, Resource } from './resource.ts';

/** A `target`: anchored patterns for the parts of an identity, and selectors for labels and annotations. */
export class Selector {
  /** The one name that it can match, if there is only one. */
  readonly name: string | undefined;
  readonly #target: Field;
  readonly #tests: Record<'group' | 'version' | 'kind' | 'name' | 'namespace', (text: string) => boolean>;
  #metadata: ((object: Field) => boolean) | undefined;

  constructor(target: Field) {
    const name = target.at('name').text();
    this.name = name && isLiteral(name) ? name : undefined;
    this.#target = target;
    this.#tests = {
      group: anchored(target.at('group')),
      version: anchored(target.at('version')),
      kind: anchored(target.at('kind')),
      name: anchored(target.at('name')),
      namespace: anchored(target.at('namespace')),
    };
  }

  /**
   * Whether a patch selects it, by its first name and namespace or its current ones. Follows kustomize's
   * `resWrangler.Select`.
   */
  matches(resource: Resource): boolean {
    const { kind, name, namespace } = this.#tests;
    const { original } = resource;
    return (
      kind(resource.kind) &&
      (name(resource.name) || name(original.name)) &&
      (namespace(resource.namespace) || namespace(original.namespace)) &&
      this.#matchesApiVersion(resource) &&
      this.matchesMetadata(resource)
    );
  }

  /** Whether a replacement selects it, which takes any one identity that the resource has had. */
  matchesSomeIdentity(resource: Resource): boolean {
    const { kind, name, namespace } = this.#tests;
    const matches = (identity: Identity) => kind(identity.kind) && name(identity.name) && namespace(identity.namespace);
    return this.#matchesApiVersion(resource) && resource.identities.some(matches);
  }

  matchesMetadata({ object }: Resource): boolean {
    // kustomize parses these only once an object gets this far, so until then a malformed one is no failure.
    this.#metadata ??= metadataTest(this.#target);
    return this.#metadata(object);
  }

  #matchesApiVersion({ object }: Resource): boolean {
    return this.#tests.group(object.group) && this.#tests.version(object.version);
  }
}

/** Whether a patch's `target` selects a finished object, or `undefined` if the target cannot be understood. */
export function targetMatches(target: Field, object: KubeObject): boolean | undefined {
  try {
    return new Selector(target).matches(new Resource(object));
  } catch (error) {
    if (error instanceof Failure || error instanceof Declined) return undefined;
    throw error;
  }
}

function anchored(field: Field): (text: string) => boolean {
  const pattern = field.text();
  if (!pattern) return () => true;
  if (isLiteral(pattern)) return (text) => text === pattern;
  if (pattern.startsWith('*')) {
    throw buildFailure(`${pattern} is not a regular expression; write .${pattern} to match any start`, field);
  }
  return patternTest(pattern, field);
}

function metadataTest(target: Field): (object: Field) => boolean {
  const labels = labelSelector(target.at('labelSelector'));
  const annotations = labelSelector(target.at('annotationSelector'));
  return (object) => labels(object.at('metadata', 'labels')) && annotations(object.at('metadata', 'annotations'));
}

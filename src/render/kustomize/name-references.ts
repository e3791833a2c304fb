import { cachePer, getOrMake } from '../../base/collections.ts';
import { type Field, isMapping } from '../../model/field.ts';
import type { KustomizeBuild } from '../../model/object.ts';
import { buildFailure } from '../../model/rendered.ts';
import { causedBy, withEntries } from '../../model/write.ts';
import type { NameReference } from './default-config.ts';
import { changeAlong, mapItems, selects, type TypeFilter } from './field-specs.ts';
import { NO_NAMESPACE, type Resource } from './resource.ts';

/** One field of one object, and the objects that it could name. */
interface Search {
  readonly referrer: Resource;
  readonly reference: NameReference;
  readonly index: Index;
}

interface Index {
  readonly byPreviousName: ReadonlyMap<string, ReadonlySet<Resource>>;
  /** By the namespace that they were first in. */
  readonly byOriginalNamespace: ReadonlyMap<string, ReadonlySet<Resource>>;
}

const byTypeOfReferrer = cachePer<readonly NameReference[], string, NameReference[]>();

/**
 * Makes references follow the objects that were renamed or moved, as kustomize's `FixBackReferences` does. A reference
 * keeps its origin.
 */
export function followRenames(resources: readonly Resource[], references: readonly NameReference[]): Resource[] {
  let index: Index | undefined;
  return resources.map((referrer) => {
    const { object, original } = referrer;
    const { group, version } = object;
    const ofType = byTypeOfReferrer(references, `${group}/${version}/${original.kind}`, () =>
      references
        .filter(({ field }) => selects(field, { group, version, kind: original.kind }))
        .map((reference) => ({ ...reference, field: { ...reference.field, create: false } })),
    );
    let content: Field = object;
    for (const reference of ofType) {
      content = changeAlong(content, reference.field, (field) => {
        index ??= indexOf(resources);
        return follow(field, { referrer, reference, index });
      });
    }
    return referrer.with(content);
  });
}

/** Tells which fields `followRenames` changes. A spec may name the mapping that holds the `name`. */
export const renameTest =
  (references: readonly NameReference[]): KustomizeBuild['followsRename'] =>
  (referrer, path, named) => {
    const keys = path.filter((key) => typeof key === 'string').join('/');
    return references.some(({ field, target }) => {
      const followed = field.segments.join('/').replaceAll('[]', '');
      return [followed, `${followed}/name`].includes(keys) && selects(field, referrer) && selects(target, named);
    });
  };

function indexOf(resources: readonly Resource[]): Index {
  const byPreviousName = new Map<string, Set<Resource>>();
  const byOriginalNamespace = new Map<string, Set<Resource>>();
  const make = () => new Set<Resource>();
  for (const resource of resources) {
    for (const { name } of resource.history.previous) getOrMake(byPreviousName, name, make).add(resource);
    getOrMake(byOriginalNamespace, resource.original.namespace, make).add(resource);
  }
  return { byPreviousName, byOriginalNamespace };
}

function follow(field: Field, search: Search): Field {
  if (Array.isArray(field.value)) return mapItems(field, (item) => follow(item, search));
  if (isMapping(field.value)) return followNameAndNamespace(field, search);
  const target = choose(field, candidatesFor(field, search), search, ({ name }) => name);
  return target && target.name !== field.text() ? causedBy(field, target.name) : field;
}

function followNameAndNamespace(field: Field, search: Search): Field {
  const name = field.at('name');
  if (name.value === undefined) throw buildFailure('kustomize follows this reference, so it needs a name', field);
  const candidates = inNamespace(candidatesFor(name, search), field.at('namespace'), search);
  const target = choose(name, candidates, search, ({ object }) => `${object.namespace}/${object.name}`);
  if (!target) return field;
  const namespace = target.object.at('metadata', 'namespace');
  const moved = namespace.value && namespace.value !== field.at('namespace').value;
  return withEntries(field, [
    ['name', causedBy(name, target.name)],
    ...(moved ? [['namespace', namespace] as const] : []),
  ]);
}

/**
 * A namespace in a reference selects the objects that were first in it or, if there are none, those that are in it now.
 * Follows kustomize's `filterMapCandidatesByNamespace`.
 */
function inNamespace(candidates: Resource[], field: Field, { referrer, index }: Search): Resource[] {
  if (field.value === undefined || !candidates.length) return candidates;
  const namespace = field.text() ?? '';
  const wasInUse = [...(index.byOriginalNamespace.get(namespace) ?? [])].some((other) => isInReach(other, referrer));
  return candidates.filter((candidate) => (wasInUse ? candidate.original : candidate).namespace === namespace);
}

function candidatesFor(name: Field, { referrer, reference, index }: Search): Resource[] {
  const role = reference.field.path.endsWith('roleRef/name') ? roleOf(referrer.object) : undefined;
  return [...(index.byPreviousName.get(name.text() ?? '') ?? [])].filter(
    (candidate) =>
      onceWas(candidate, reference.target) &&
      (!role || onceWas(candidate, role)) &&
      isInReach(candidate, referrer, candidate.kind === 'ServiceAccount'),
  );
}

function roleOf(binding: Field): TypeFilter | undefined {
  const [group, kind] = [binding.at('roleRef', 'apiGroup').text(), binding.at('roleRef', 'kind').text()];
  return group === undefined || kind === undefined ? undefined : { group, version: '', kind };
}

const onceWas = ({ object: { group, version }, history }: Resource, type: TypeFilter): boolean =>
  history.previous.some(({ kind }) => selects(type, { group, version, kind }));

/** A reference stays in its namespace, but a RoleBinding also reaches those of its ServiceAccounts. */
function isInReach(candidate: Resource, referrer: Resource, viaSubjects = true): boolean {
  if (referrer.namespace === NO_NAMESPACE || [NO_NAMESPACE, referrer.namespace].includes(candidate.namespace))
    return true;
  const isThere = (subject: Field) =>
    subject.at('kind').value === 'ServiceAccount' &&
    subject.at('namespace').value === (candidate.object.namespace ?? '');
  return viaSubjects && referrer.kind === 'RoleBinding' && referrer.object.at('subjects').items().some(isThere);
}

/**
 * Of several candidates, the one that got the same prefixes and suffixes as the referrer. Follows the end of
 * kustomize's `selectReferral`.
 */
function choose(name: Field, candidates: Resource[], { referrer }: Search, keyOf: (target: Resource) => string) {
  let left = candidates;
  for (const lenient of [true, false]) {
    const agree = (a: readonly string[], b: readonly string[]) =>
      a.length && b.length ? endAlike(a, b) : lenient || a.length === b.length;
    if (left.length < 2) break;
    left = left.filter(
      ({ history }) =>
        agree(history.prefixes, referrer.history.prefixes) && agree(history.suffixes, referrer.history.suffixes),
    );
  }
  const [first] = left;
  const rival = first && left.find((other) => keyOf(other) !== keyOf(first));
  if (rival) throw buildFailure(`${name.text()} could mean ${first?.object.title} or ${rival.object.title}`, name);
  return first;
}

function endAlike(a: readonly string[], b: readonly string[]): boolean {
  const length = Math.min(a.length, b.length);
  return a.slice(-length).join() === b.slice(-length).join();
}

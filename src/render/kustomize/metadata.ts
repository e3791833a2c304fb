/** The transformers that change names, namespaces, labels and annotations. */
import { type Field, isMapping, typeName } from '../../model/field.ts';
import type { Rename } from '../../model/object.ts';
import { buildFailure } from '../../model/rendered.ts';
import { causedBy, removeIn, setIn, withEntries } from '../../model/write.ts';
import type { AsWritten } from './as-written.ts';
import type { Build } from './build.ts';
import { METADATA_LABELS } from './default-config.ts';
import {
  type Change,
  changeFields,
  type FieldSpec,
  fieldSpecsIn,
  mapItems,
  mergeSpecs,
  selects,
} from './field-specs.ts';
import { NO_NAMESPACE, type Resource } from './resource.ts';
import { Overwrites, sharing } from './shared-labels.ts';

const NEVER_RENAMED = ['CustomResourceDefinition', 'APIService', 'Namespace'];

/** Follows kustomize's `namespace.Filter`. `options` are those of a NamespaceTransformer. */
export function setNamespace(build: Build, namespace: Field, specs: readonly FieldSpec[], options?: Field): void {
  if (!namespace.value) return;
  const set: Change = (field) => (options?.at('unsetOnly').value && field.value ? field : scalar(field) && namespace);
  const subjects = options?.at('setRoleBindingSubjects').value;
  const moves = (subject: Field) =>
    subjects === 'allServiceAccounts'
      ? subject.at('kind').value === 'ServiceAccount'
      : subjects !== 'none' && subject.at('name').value === 'default';
  const setIfMoved: Change = (subject) =>
    moves(subject) ? setIn(subject, ['namespace'], set(subject.at('namespace'))) : subject;

  build.resources.update((resource) => {
    if (resource.history.inflated) return resource;
    const { object } = resource;
    const isBinding = object.kind === 'RoleBinding' || object.kind === 'ClusterRoleBinding';
    let content: Field = object;
    if (resource.namespace !== NO_NAMESPACE) {
      content = setIn(content, ['metadata', 'namespace'], set(object.at('metadata', 'namespace')));
    }
    if (isBinding && object.at('subjects').present) {
      content = setIn(content, ['subjects'], mapItems(object.at('subjects'), setIfMoved));
    }
    const applies = ({ path, kind }: FieldSpec) =>
      path !== 'metadata/namespace' &&
      (path !== 'metadata/name' || (!object.group && object.version === 'v1')) &&
      (path !== 'subjects/namespace' || !isBinding || !kind);
    return changeFields(resource.remembered().with(content), specs.filter(applies), set);
  });
  build.resources.checkUnique(namespace);
}

/**
 * Adds a prefix or suffix to names. A name keeps its origin, so that findings point at the line that names the object.
 */
export function addAffix(build: Build, by: 'prefix' | 'suffix', affix: Field, specs: readonly FieldSpec[]): void {
  const text = affix.text();
  if (!text) return;
  const change: Change = (field) => {
    const name = scalar(field).text() ?? '';
    return causedBy(field.present ? field : affix, by === 'prefix' ? text + name : name + text);
  };
  const list = by === 'prefix' ? 'prefixes' : 'suffixes';
  const apply = (resource: Resource, spec: FieldSpec) => {
    if (spec.path !== 'metadata/name' || !selects(spec, resource.object)) return changeFields(resource, [spec], change);
    const noted = resource.noting({ [list]: [...resource.history[list], text] });
    return renamed(noted, change(resource.object.at('metadata', 'name')), { by, at: affix.origin });
  };
  build.resources.update((resource) =>
    NEVER_RENAMED.includes(resource.original.kind) ? resource : specs.reduce(apply, resource),
  );
}

export function renamed(resource: Resource, name: Field, cause: Omit<Rename, 'from'>): Resource {
  const { object } = resource;
  const renames = [...(object.provenance.renames ?? []), { from: object.name, ...cause }];
  return resource.remembered().with(setIn(object, ['metadata', 'name'], name), { renames });
}

export function addPairs(
  build: Build,
  kind: 'labels' | 'annotations',
  pairs: Field,
  specs: readonly FieldSpec[],
): void {
  const entries = stringEntries(pairs);
  if (!entries.length) return;
  const values = entries.map(([, value]) => value);
  build.resources.update((resource) => {
    const overwrites = new Overwrites(resource);
    const over = (old: Field, value: Field) => (old.present ? overwrites.write(old, value) : value);
    let places = 0;
    const added = changeFields(resource, specs, (field) => {
      places++;
      if (!field.present) return withEntries(causedBy(pairs, {}), entries);
      if (isMapping(field.value))
        return withEntries(
          field,
          entries.map(([key, value]) => [key, over(field.at(key), value)]),
        );
      throw buildFailure(`kustomize adds entries here, so this must be a mapping, not ${typeName(field.value)}`, field);
    });
    // kustomize keeps its own notes in an object's annotations, and so writes those anew all the time.
    return overwrites.spread(kind === 'labels' && places > 1 ? sharing(added, values) : added);
  });
}

/** An entry of `labels`. */
export function addLabels(build: Build, entry: Field): void {
  const { specs } = build.config;
  const included = (flag: string, more: readonly FieldSpec[]) => (entry.at(flag).value ? more : []);
  const more = entry.at('includeSelectors').value
    ? specs.commonLabels
    : [
        ...included('includeTemplates', specs.templateLabels),
        ...included('includeVolumeClaimTemplates', specs.volumeClaimTemplateLabels),
        ...METADATA_LABELS,
      ];
  const places = mergeSpecs(fieldSpecsIn(entry.at('fields')), [...specs.labels, ...more], entry);
  addPairs(build, 'labels', entry.at('pairs'), places);
}

/** The entries of a mapping of strings in a kustomization, where null is the empty string. */
export const stringEntries = (pairs: Field): [string, Field][] =>
  pairs.entries().map(([key, value]) => [key, value.present ? value : causedBy(value, '')]);

/** `object` with each label or annotation as the text that it was written as. An empty mapping is removed. */
export function withStringValues(object: Field, key: 'labels' | 'annotations', written: AsWritten): Field {
  const mapping = object.at('metadata', key);
  if (mapping.value === undefined) return object;
  const entries = mapping.entries();
  if (!entries.length) return removeIn(object, ['metadata', key]);
  const changes = entries.flatMap(([name, field]) => {
    const text = written.text(field);
    return text === field.value ? [] : [[name, causedBy(field, text)] as const];
  });
  return changes.length ? setIn(object, ['metadata', key], withEntries(mapping, changes)) : object;
}

export function scalar(field: Field): Field {
  if (!field.present || typeof field.value !== 'object') return field;
  throw buildFailure(`kustomize changes this field, so it must be a scalar, not ${typeName(field.value)}`, field);
}

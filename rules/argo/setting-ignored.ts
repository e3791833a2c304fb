import { isDeepStrictEqual } from 'node:util';
import { load, YAMLException } from 'js-yaml';
import { type Struct, structsOf } from '../../src/analysis/argo/application-keys.ts';
import { applicationOption } from '../../src/analysis/argo/sync-options.ts';
import { nearest } from '../../src/analysis/spelling.ts';
import { isApplication, isEmptyValue } from '../../src/kube/argo-application.ts';
import { type Field, isMapping } from '../../src/model/field.ts';
import { dotted } from '../../src/model/field-path.ts';
import type { KubeObject } from '../../src/model/object.ts';
import type { Path } from '../../src/model/origin.ts';
import { defineRule, type Report } from '../../src/model/rule.ts';
import type { ArgoUnit } from '../../src/model/units/argo.ts';

const effect = 'the key is dropped or refused, depending on who applies the Application';

const messages = {
  source: {
    problem: 'source is not read, because the Application also has sources',
    fix: 'make it an entry of sources, or remove it',
  },
  values: {
    problem: 'values is not read, because valuesObject replaces it whole',
    effect: 'the chart is rendered without these values',
    fix: 'merge them into valuesObject',
  },
  namespaceMetadata: {
    problem: 'managedNamespaceMetadata is not read without CreateNamespace=true',
    effect: 'the namespace gets none of these labels and annotations',
    fix: 'add CreateNamespace=true to syncOptions',
  },
  misspelt: { problem: 'an Application has no {{key}}', effect, fix: 'rename it to {{meant}}' },
  misplaced: { problem: 'an Application has no {{key}}', effect, fix: 'move it to {{meant}}' },
  ofTheSet: {
    problem: 'preserveResourcesOnDeletion is a setting of an ApplicationSet, not of an Application',
    effect: 'the key is dropped or refused, and deleting a generated Application deletes its resources',
    fix: "move it to the ApplicationSet's own spec.syncPolicy",
  },
};

type Ignored = Pick<Report<keyof typeof messages>, 'message' | 'data' | 'level' | 'related'> & {
  readonly field: Field;
};

export default defineRule({
  id: 'argo/setting-ignored',
  level: 'warning',
  messages,
  *check(world) {
    for (const unit of world.units('argo')) {
      const object = unit.declaration;
      if (!object || !isApplication(object)) continue;
      for (const { field, ...words } of [...outranked(unit), ...unknownKeys(object)]) {
        if (!isBlank(field)) yield { ...words, at: field.keyOrigin, subject: field, unit, object };
      }
    }
  },
});

const isBlank = (field: Field): boolean =>
  !field.present ||
  isEmptyValue(field) ||
  (isMapping(field.value) && field.entries().every(([, child]) => isBlank(child)));

/** Whether `winner` says all that `value` does. */
function repeats(value: unknown, winner: unknown): boolean {
  if (!isMapping(value) || !isMapping(winner)) return isDeepStrictEqual(value, winner);
  return Object.entries(value).every(([key, item]) => repeats(item, winner[key]));
}

function* outranked(unit: ArgoUnit): Generator<Ignored> {
  const [source, sources] = [unit.spec.at('source'), unit.spec.at('sources')];
  if (sources.items().length && !sources.items().some((entry) => repeats(source.value, entry.value))) {
    const level = source.at('path').string() || source.at('chart').string() ? 'warning' : 'note';
    yield { message: 'source', field: source, level, related: [{ at: sources.keyOrigin, label: 'this wins' }] };
  }
  for (const helm of unit.sources.map(({ field }) => field.at('helm'))) {
    const [values, object] = [helm.at('values'), helm.at('valuesObject')];
    if (object.present && !repeats(parsed(values) ?? {}, object.value)) {
      yield { message: 'values', field: values, related: [{ at: object.keyOrigin, label: 'this wins' }] };
    }
  }
  if (!applicationOption(unit, 'CreateNamespace=true') && !unit.syncOptions.some((option) => option.unknown)) {
    yield { message: 'namespaceMetadata', field: unit.spec.at('syncPolicy', 'managedNamespaceMetadata') };
  }
}

/** Text that is not YAML stands for itself. */
function parsed(text: Field): unknown {
  try {
    return load(text.string() ?? '', { json: true });
  } catch (error) {
    if (error instanceof YAMLException) return text.value;
    throw error;
  }
}

function* unknownKeys(application: KubeObject): Generator<Ignored> {
  for (const struct of structsOf(application)) {
    for (const [key, field] of struct.field.entries()) {
      if (!struct.shape.fields?.has(key)) yield* unknownKey(application, struct, key, field);
    }
  }
}

function unknownKey(application: KubeObject, struct: Struct, key: string, field: Field): Ignored[] {
  if (key === 'preserveResourcesOnDeletion') return [{ message: 'ofTheSet', field }];
  const home = homeOf(key, struct);
  const spelling = home ? undefined : nearest(key, struct.shape.fields?.keys() ?? []);
  const meant = spelling ? [...struct.path, spelling] : home;
  if (!meant || repeats(field.value, application.at(...meant).value)) return [];
  const data = { key: dotted([...struct.path, key]), meant: spelling ?? dotted(meant) };
  return [{ message: home ? 'misplaced' : 'misspelt', data, field }];
}

/** Where `key` is known, one level below or above `struct`. */
function homeOf(key: string, { shape, path, parent }: Struct): Path | undefined {
  for (const [name, child] of shape.fields ?? []) {
    if (child.fields?.has(key)) return [...path, name, key];
    if (child.item?.fields?.has(key)) return [...path, name, 0, key];
  }
  return parent?.shape.fields?.has(key) ? [...parent.path, key] : undefined;
}

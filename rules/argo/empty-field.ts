import {
  type ArgoUnit,
  applicationsOf,
  atLeast,
  coverageOf,
  defineRule,
  dotted,
  type Edit,
  type Field,
  type Fix,
  groupBy,
  isApplication,
  isEmptyValue,
  isSamePlace,
  isTracked,
  type KubeObject,
  type Level,
  objectsOf,
  type Path,
} from '../../src/analysis/index.ts';
import { type EmptyField, emptyFieldsOf } from './empty-field/empty-fields.ts';

export default defineRule({
  id: 'argo/empty-field',
  level: 'warning',
  messages: {
    block: {
      problem: 'Argo CD removes the empty {{list fields}} from Application {{name}}',
      effect: 'each refresh does so, and its parent {{#if selfHeal}}syncs for ever{{else}}is OutOfSync for good{{/if}}',
      fix: 'remove {{#if several}}them{{else}}it{{/if}} from the manifest',
    },
    value: {
      problem: 'Argo CD {{#if mayBeKept}}before 3.4 {{/if}}drops the empty {{list fields}} from Application {{name}}',
      effect:
        'each sync of it does so, and its parent {{#if selfHeal}}syncs once more to put it back{{else}}is OutOfSync until it syncs again{{/if}}',
      fix: 'remove {{#if several}}them{{else}}it{{/if}} from the manifest{{#if automated}}; an emptied automated must stay as {}{{/if}}',
    },
  },
  objects: objectsOf(applicationsOf),
  *checkObject({ object, unit: parent }, world) {
    if (!isApplication(object) || !isTracked(object) || isCopyOf(parent, object)) return;
    const isCovered = (path: Path) => coverageOf(world, parent, object, path) !== 'none';
    const fields = emptyFieldsOf(object, parent).filter(
      (empty) => !isKept(empty, parent) && !valuesIn(empty.field, empty.path).every(({ path }) => isCovered(path)),
    );
    const worst =
      fields.find(({ isBlock }) => isBlock) ??
      fields.find((empty) => levelOf(empty, parent) === 'warning') ??
      fields[0];
    if (!worst) return;
    yield {
      message: worst.isBlock ? 'block' : 'value',
      data: {
        name: object.name,
        fields: fields.map(({ path }) => dotted(path.slice(1))),
        several: fields.length > 1,
        selfHeal: parent.automated?.selfHeal,
        automated: fields.some(isInAutomated),
        mayBeKept: fields.every(isInAutomated),
      },
      at: (valuesIn(worst.field, worst.path)[0] ?? worst).field.keyOrigin,
      level: levelOf(worst, parent),
      unit: parent,
      object,
      related: [{ at: parent.declaredAt, label: 'its parent' }],
      fix: fixFor(object, fields),
      // Applications are copied from each other, and it is their one parent that shows the drift.
      cause: { key: `${parent.label} ${worst.isBlock} ${worst.path.at(-1)}` },
    };
  },
});

const isCopyOf = ({ declaration }: ArgoUnit, object: KubeObject): boolean =>
  declaration?.name === object.name && (declaration.namespace ?? object.namespace) === object.namespace;

const isInAutomated = ({ holder }: EmptyField): boolean => holder.path.at(-1) === 'automated';

function isKept(empty: EmptyField, { version }: ArgoUnit): boolean {
  if (isInAutomated(empty)) return !version.assumed && atLeast(version, '3.4');
  return empty.path.at(-1) === 'jsonnet' && !atLeast(version, '3.4');
}

function levelOf(empty: EmptyField, { automated, version }: ArgoUnit): Level {
  const isMild = automated?.selfHeal || (isInAutomated(empty) && version.assumed);
  return isMild && !empty.isBlock ? 'note' : 'warning';
}

/** The empty values inside a block, else the field itself. */
function valuesIn(field: Field, path: Path): { field: Field; path: Path }[] {
  const inside = field.entries().filter(([, child]) => isEmptyValue(child) || child.entries().length);
  return inside.length ? inside.flatMap(([key, child]) => valuesIn(child, [...path, key])) : [{ field, path }];
}

/** In a template or a patch, an empty value may be there to override something. */
function fixFor(application: KubeObject, fields: readonly EmptyField[]): Fix | undefined {
  const { origin } = application;
  if (origin.kind !== 'yaml') return undefined;
  const isOwn = ({ field, path }: { field: Field; path: Path }) =>
    isSamePlace(field.origin, { ...origin, path: [...origin.path, ...path] });
  if (!fields.every(({ field, path }) => valuesIn(field, path).every(isOwn))) return undefined;
  const edits = [...groupBy(fields, ({ holder }) => holder)].flatMap(([{ field, kept }, removed]): Edit[] => {
    if (removed.length < field.entries().length) return removed.map((empty) => ({ remove: empty.field }));
    return [kept ? { set: field, to: {} } : { remove: field }];
  });
  return { safe: true, edits };
}

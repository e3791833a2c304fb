import {
  type ArgoUnit,
  applicationOption,
  defineRule,
  examine,
  type Field,
  isApplication,
  isDeepStrictEqual,
  isEmptyValue,
  isMapping,
  isOfTheSet,
  type KubeObject,
  parseEmbedded,
  type Report,
  UNKNOWN_FIELD_MESSAGES,
  unitsOf,
  unknownFieldReport,
  unlessFailing,
} from '../../src/analysis/index.ts';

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
  ...UNKNOWN_FIELD_MESSAGES,
  ofTheSet: {
    problem: 'preserveResourcesOnDeletion is a setting of an ApplicationSet, not of an Application',
    effect: 'the key is dropped or refused, and deleting a generated Application deletes its resources',
    fix: "move it to the ApplicationSet's own spec.syncPolicy",
  },
};

type Ignored = Pick<Report<keyof typeof messages>, 'message' | 'data' | 'level' | 'related' | 'fix'> & {
  readonly field: Field;
};

export default defineRule({
  id: 'argo/setting-ignored',
  level: 'warning',
  messages,
  units: unitsOf('argo'),
  *checkUnit(unit) {
    const object = unit.declaration;
    if (!object || !isApplication(object)) return;
    const unread = [...outranked(unit)].filter(({ field }) => !isBlank(field));
    for (const { field, ...words } of [...unread, ...unknownKeys(unit, object)])
      yield { ...words, at: field.keyOrigin, subject: field, unit, object };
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

/** As Helm would read it. Text that is not YAML is returned as it is. */
function parsed(text: Field): unknown {
  const documents = unlessFailing(() => parseEmbedded(text, 'kubectl'));
  return documents && documents.length < 2 ? documents[0]?.value : text.value;
}

function* unknownKeys(unit: ArgoUnit, application: KubeObject): Generator<Ignored> {
  const examined = examine({ object: application, cluster: unit.cluster, unit: unit.parent, isRoot: !unit.parent });
  if (!examined) return;
  for (const unknown of examined.unknownFields) {
    const { path, value, meant } = unknown;
    const field = application.at(...path);
    const { level, message, data, fix } = unknownFieldReport(examined, unknown);
    const isHarmless = isBlank(field) || (meant && repeats(value, application.at(...meant.path).value));
    if (level === 'error' || !isHarmless)
      yield { field, level, message: isOfTheSet(path) ? 'ofTheSet' : message, data, fix };
  }
}

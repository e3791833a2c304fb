import {
  type ArgoUnit,
  applicationOption,
  applicationsOf,
  compareText,
  defineRule,
  fileOf,
  groupBy,
  hasDoubt,
  isCrd,
  isDeepStrictEqual,
  isKustomization,
  isTracked,
  isUnknown,
  type KubeObject,
  type Report,
  referenceId,
  someTitles,
  targetId,
} from '../../src/analysis/index.ts';

/** When more Applications share an object, each is paired with the first only: fifty would make 1,225 pairs. */
const MOST_PAIRED = 5;

export default defineRule({
  id: 'argo/duplicate-resource',
  level: 'warning',
  messages: {
    shared: {
      problem: 'Applications {{first}} and {{second}} both track {{list objects}}',
      effect:
        '{{#if refused}}with FailOnSharedResource=true the sync is refused' +
        '{{else}}each sync takes ownership and makes the other OutOfSync, and a prune in one deletes for both{{/if}}',
      fix: '{{#if itself}}move the Application out of its own path, or name its file in directory.exclude{{else}}give each object one owner{{/if}}',
    },
    repeated: {
      problem: '{{object}} is rendered twice by one source, and the two differ',
      effect: 'Argo CD applies only the last, and shows a RepeatedResourceWarning',
      fix: 'remove or rename one of them',
    },
  },
  units: applicationsOf,
  *checkUnit(unit) {
    yield* repeated(unit);
  },
  *checkWorld(world) {
    const compared = applicationsOf(world).filter((unit) => !hasDoubt(unit, 'sources-assumed') && targetId(unit));
    for (const installation of groupBy(compared, (unit) => unit.cluster).values()) {
      for (const units of groupBy(installation, targetId).values()) if (units.length > 1) yield* shared(units);
    }
  },
});

const nameOf = (object: KubeObject) => object.at('metadata', 'name');

const isLater = (a: KubeObject, b: KubeObject): boolean => compareText(fileOf(a.origin), fileOf(b.origin)) >= 0;

function* repeated(unit: ArgoUnit): Generator<Report<'repeated'>> {
  // An overlay that is read as plain files repeats its base, and `argo/wrong-tool` reports that.
  if (unit.overridden.length && unit.objects.some(isKustomization)) return;
  for (const { object, by, sameSource } of unit.overridden) {
    if (!sameSource || isDeepStrictEqual(object.value, by.value)) continue;
    const [later, other] = isLater(by, object) ? [by, object] : [object, by];
    yield {
      message: 'repeated',
      data: { object: by.shortTitle },
      at: nameOf(later),
      unit,
      object: later,
      related: [{ at: nameOf(other), label: other === by ? 'this one is applied' : 'this one is dropped' }],
    };
  }
}

interface Copy {
  readonly unit: ArgoUnit;
  readonly object: KubeObject;
}

function* shared(units: readonly ArgoUnit[]): Generator<Report<'shared'>> {
  const copies = units.flatMap((unit) =>
    unit.objects.filter((object) => object.name && isTracked(object)).map((object) => ({ unit, object })),
  );
  const pairs = [...groupBy(copies, ({ object }) => referenceId(object))].flatMap(([id, rivals]) =>
    rivals.length > 1 && !isUnknown(id) ? pairsOf(rivals) : [],
  );
  for (const withOne of groupBy(pairs, ([first]) => first.unit).values()) {
    for (const between of groupBy(withOne, ([, second]) => second.unit).values()) {
      const [[first, second]] = between;
      const objects = between.map(([{ object }]) => object);
      yield isLater(second.object, first.object) ? clash(second, first, objects) : clash(first, second, objects);
    }
  }
}

function pairsOf(rivals: readonly Copy[]): (readonly [Copy, Copy])[] {
  return (rivals.length > MOST_PAIRED ? rivals.slice(0, 1) : rivals)
    .flatMap((first, index) => rivals.slice(index + 1).map((second) => [first, second] as const))
    .filter(([first, second]) => !areEqualCrds(first.object, second.object));
}

/** A CRD carries no mark of its owner, so equal copies do not disturb each other. */
const areEqualCrds = (a: KubeObject, b: KubeObject): boolean => isCrd(a) && isDeepStrictEqual(a.value, b.value);

const isOwnDeclaration = ({ unit, object }: Copy): boolean =>
  object.kind === 'Application' && object.name === unit.name;

function clash(later: Copy, other: Copy, objects: readonly KubeObject[]): Report<'shared'> {
  const units = [other.unit, later.unit];
  const [first, second] = units.map(({ name }) => name).sort(compareText);
  const refused = units.some((unit) => applicationOption(unit, 'FailOnSharedResource=true'));
  const isOneFile = fileOf(other.object.origin) === fileOf(later.object.origin);
  const itself = objects.length === 1 && [later, other].some(isOwnDeclaration);
  const parent = isOwnDeclaration(later) ? other : later;
  return {
    message: 'shared',
    data: { first, second, objects: someTitles(objects), refused, itself },
    // One habit of layout puts each of a parent's Applications inside its own path.
    cause: itself ? { key: parent.unit.label } : undefined,
    level: refused ? 'error' : 'warning',
    at: nameOf(later.object),
    ...later,
    related: [
      { at: isOneFile ? undefined : nameOf(other.object), label: 'the other copy' },
      ...units.map(({ declaredAt, label }) => ({ at: declaredAt, label })),
    ],
  };
}

import {
  type Audience,
  audienceOf,
  basename,
  type Call,
  coverageOf,
  defineRule,
  type Field,
  fileOf,
  fixedPartsOf,
  groupBy,
  helmHookOf,
  isJob,
  isPlain,
  isWorkload,
  type KubeObject,
  type Level,
  levelInChart,
  levels,
  namingCalls,
  needsOf,
  type Origin,
  originId,
  type Path,
  placeOfCall,
  type Report,
  type Unit,
  type World,
} from '../../src/analysis/index.ts';

const problem = '`{{call}}` gives {{field}} of {{object}} a new value on every render';
const supply = 'name an existing Secret, or pass the value in';
const guardOrSupply = `${supply}{{#if helm}}, or keep the installed value with \`lookup\`{{/if}}`;
const underArgo = '{{#if anyone}}under Argo CD, {{/if}}';

const messages = {
  name: {
    problem: '`{{call}}` gives this {{kind}} a new name on every render',
    effect: 'each {{#if argo}}sync{{else}}upgrade{{/if}} makes a new object, and the old one is deleted or left behind',
    fix: 'build the name from the release name, or from a hash of the content',
  },
  secret: {
    problem,
    effect:
      'each {{#if argo}}sync{{else}}upgrade{{/if}} writes a new secret, while whatever stored the first one, such as a database, keeps that',
    fix: guardOrSupply,
  },
  guarded: {
    problem: '`{{call}}` gives {{field}} of {{object}} a new value on every render that cannot see the cluster',
    effect: 'Helm keeps the installed value, but Argo CD has no `lookup` and never upgrades, so each sync replaces it',
    fix: supply,
  },
  certificate: {
    problem,
    effect:
      'each {{#if argo}}sync{{else}}upgrade{{/if}} replaces the key, and whatever trusted the old one must catch up',
    fix: `${guardOrSupply}; cert-manager can issue a certificate`,
  },
  other: {
    problem,
    effect: `${underArgo}the object shows as OutOfSync after each render, and each sync changes it`,
    fix: 'pass the value in, or derive it from what should cause a change, such as a checksum of the configuration',
  },
  ignored: {
    problem,
    effect: '`ignoreDifferences` hides the change, but each sync still writes the new value',
    fix: 'add the sync option RespectIgnoreDifferences=true',
  },
  lookup: {
    problem: '`lookup` finds nothing under Argo CD, which renders without the cluster',
    effect: 'the chart always behaves as if the object did not exist',
    fix: 'pass in what the chart looks up as a value',
  },
};

type MessageId = keyof typeof messages;
type Levels = Partial<Record<Audience, Level>>;

const LEVELS = {
  name: { argo: 'error', helm: 'note', anyone: 'warning' },
  secret: { argo: 'error', helm: 'warning', anyone: 'warning' },
  guarded: { argo: 'error', anyone: 'note' },
  certificate: { argo: 'warning', helm: 'note', anyone: 'note' },
  other: { argo: 'warning', anyone: 'note' },
} as const satisfies Record<string, Levels>;

/** A field, and one call that gives it a new value on every render. */
interface UnstableField {
  readonly call: Call;
  readonly object: KubeObject;
  readonly path: Path;
  readonly field: Field;
  readonly guarded: boolean;
}

export default defineRule({
  id: 'helm/unstable-output',
  level: 'warning',
  messages,
  *checkUnit(unit, world) {
    if (!unit.charts.length) return;
    const unstableFields = unstableFieldsIn(unit);
    for (const ofCall of groupBy(unstableFields, ({ call }) => call).values()) {
      const [worst] = ofCall.flatMap((each) => reportOn(world, unit, each) ?? []).sort(byWeight);
      if (worst) yield worst;
    }
    if (unstableFields.length || audienceOf(unit) !== 'argo') return;
    const [lookup] = unit.charts.flatMap((chart) => chart.unansweredLookup ?? []);
    if (lookup) yield { message: 'lookup', at: lookup.origin, unit, level: 'note' };
  },
});

function unstableFieldsIn(unit: Unit): UnstableField[] {
  const reported = new Set(namingCalls(unit).map(({ call }) => call));
  return unit.objects
    .filter((object) => object.derivation?.unstable && (isPlain(unit, object) || isNeededHookSecret(unit, object)))
    .flatMap((object) =>
      [...object.leaves([], mayVary)].flatMap(([path, field]) => {
        const { calls = [], guarded = false } = field.derivation?.unstable ?? {};
        if (isJob(object) && isName(path)) return [];
        return calls.filter((call) => !reported.has(call)).map((call) => ({ call, object, path, field, guarded }));
      }),
    );
}

const mayVary = ({ origin, derivation }: Field): boolean => origin.kind !== 'template' || !!derivation?.unstable;

function isNeededHookSecret(unit: Unit, object: KubeObject): boolean {
  if (!object.is('', 'Secret') || unit.treatment(object).role !== 'hook') return false;
  const runsAgain = unit.deployer === 'argo' || helmHookOf(object)?.events.some((event) => event.endsWith('-upgrade'));
  const workloads = runsAgain ? unit.objects.filter((other) => isWorkload(other) && isPlain(unit, other)) : [];
  return workloads.some((workload) => needsOf(unit, workload).some((need) => need.objects.includes(object)));
}

const isName = (path: Path): boolean => path.join('.') === 'metadata.name';

function categoryOf({ call, object, path, guarded }: UnstableField): keyof typeof LEVELS {
  if (isName(path)) return 'name';
  const isData = object.is('', 'Secret') && (path[0] === 'data' || path[0] === 'stringData');
  if (isData && /^(?:rand|uuid)/.test(call.name)) return guarded ? 'guarded' : 'secret';
  const isChecksum = path.includes('annotations');
  return call.name.startsWith('gen') && !isChecksum ? 'certificate' : 'other';
}

function reportOn(world: World, unit: Unit, unstable: UnstableField): Report<MessageId> | undefined {
  const { call, object, path, field, guarded } = unstable;
  const audience = audienceOf(unit);
  const category = categoryOf(unstable);
  const table: Levels = LEVELS[category];
  const holdsData = object.is('', 'PersistentVolumeClaim') || object.is('apps', 'StatefulSet');
  const level = category === 'name' && audience === 'helm' && holdsData ? 'warning' : table[audience];
  // The cluster keeps `stringData` as `data`.
  const paths = category === 'name' ? [] : [path, ...(path[0] === 'stringData' ? [path.with(0, 'data')] : [])];
  const coverage = unit.deployer === 'argo' ? paths.map((at) => coverageOf(world, unit, object, at)) : [];
  if (!level || (guarded && audience === 'helm') || coverage.includes('respected')) return undefined;
  const isIgnored = coverage.includes('ignored');
  const at = placeOfCall(call, field);
  // A name that changes on every render would make the message change too, so it is left out.
  const title = object.at('metadata', 'name').derivation?.unstable
    ? `a ${object.kind}`
    : `${object.kind} ${object.name}`;
  const audiences = { argo: audience === 'argo', helm: audience === 'helm', anyone: audience === 'anyone' };
  return {
    message: isIgnored ? 'ignored' : category,
    data: { call: call.name, field: path.join('.'), object: title, kind: object.kind, ...audiences },
    at,
    unit,
    object,
    subject: field,
    level: isIgnored || (audience === 'anyone' && isOthers(world, unit, at)) ? 'note' : level,
    // One setting, such as the name of an existing Secret, mends all the keys of a Secret.
    cause: category === 'secret' ? { key: originId(object.origin), label: path.join('.') } : undefined,
    related: [{ at: field, label: 'the field that changes' }],
  };
}

/** Whether the call is someone else's to guard. One in a packed dependency is shown at its entry in `Chart.yaml`. */
const isOthers = (world: World, unit: Unit, at: Origin): boolean =>
  basename(fileOf(at)) === 'Chart.yaml' || levelInChart(world, unit, unit.charts[0]?.directory) === 'note';

/**
 * Sorts the highest level first. Within a level, a field that `helm/selector-unstable` reports comes first, so that the
 * report of that rule supersedes this one.
 */
function byWeight(a: Report, b: Report): number {
  const isFixed = ({ object, subject }: Report) =>
    object &&
    subject &&
    fixedPartsOf(object).some((part) => originId(subject.origin).startsWith(originId(part.origin)));
  const weight = (report: Report) =>
    levels.indexOf(report.level ?? 'warning') * 4 + (isFixed(report) ? 0 : report.message === 'other' ? 2 : 1);
  return weight(a) - weight(b);
}

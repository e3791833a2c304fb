import {
  atMost,
  defineRule,
  describeUse,
  effect,
  type Field,
  fieldsAt,
  fileOf,
  isJob,
  isOpenChart,
  isUnder,
  type KubeObject,
  nearest,
  onlySlipOf,
  type Report,
  resolvePath,
  respelling,
  type Supply,
  settledKeysOf,
  subPathsOf,
  targetsOf,
  type Unit,
  volumesOf,
  type Want,
  wantsOf,
} from '../../src/analysis/index.ts';

const fix = '{{#if meant}}write {{meant}}{{else}}name a key that it has, or add the key{{/if}}';
const emptyMount =
  'the apply succeeds, and the container gets an empty directory in place of the file, or fails to start';

const messages = {
  key: { problem: '{{owner}} needs key {{key}} of {{kind}} {{name}}, which has only {{list keys}}', effect, fix },
  subPath: {
    problem: '{{owner}} mounts subPath {{key}} of {{kind}} {{name}}, which has only {{list keys}}',
    effect: emptyMount,
    fix,
  },
  item: {
    problem: '{{owner}} mounts subPath {{key}} of volume {{volume}}, whose items give only {{list paths}}',
    effect: emptyMount,
    fix: 'write the path of an item, or add an item with this path',
  },
};

type Fault = Report<keyof typeof messages>;

const MAX_LISTED = 6;

export default defineRule({
  id: 'k8s/key-missing',
  level: 'warning',
  messages,
  *checkUnit(unit) {
    const wants = wantsOf(unit);
    yield* wants.filter(({ keys }) => keys.length).flatMap(lackingKeys);
    const mounting = wants.filter(({ relation, entry }) => relation === 'volume' && entry.at('items').present);
    for (const object of new Set(mounting.map((want) => want.object))) yield* unlistedPaths(unit, object);
  },
});

function lackingKeys(want: Want): Fault[] {
  const { unit, object, entry, relation } = want;
  const targets = targetsOf(want);
  return want.keys.flatMap((at) => {
    const key = at.text() ?? '';
    const keys = key && !at.unknown ? settledKeysOf(want, targets, key) : undefined;
    if (!keys) return [];
    const listed = atMost(keys, MAX_LISTED);
    return {
      message: relation === 'volume' && !entry.at('items', 0).present ? 'subPath' : 'key',
      data: { ...describeUse(want), key, keys: listed, meant: relation !== 'certificate' && nearest(key, keys) },
      level: awaitsValue(unit, targets, key) ? 'note' : undefined,
      at,
      unit,
      object,
      subject: at,
      related: targets.map((target) => ({ at: target.at, label: `the ${target.kind}` })),
      fix: relation === 'certificate' ? undefined : respelling(at, key, onlySlipOf(key, keys), !isJob(object)),
      // One more key where the Secret or ConfigMap is written mends all that need it.
      cause: { key: [key, ...targets.map((target) => fileOf(target.object.origin))].join(' ') },
    } satisfies Fault;
  });
}

/** Whether a chart that nothing deploys writes the key once its user gives a value. */
const awaitsValue = (unit: Unit, targets: readonly Supply[], key: string): boolean =>
  isOpenChart(unit) &&
  targets.some(({ object }) => unit.cluster.world.repository.mentions(fileOf(object.origin), ` ${key}: {{`));

/** With `items`, a volume holds just their paths, whatever the keys are. */
function unlistedPaths(unit: Unit, object: KubeObject): Fault[] {
  return volumesOf(object).flatMap((mounted) => {
    const { volume } = mounted;
    const projected = fieldsAt(volume, 'projected', 'sources', '*').flatMap((source) => source.entries());
    const sources = [
      ...fieldsAt(volume, 'secret'),
      ...fieldsAt(volume, 'configMap'),
      ...projected.map(([, source]) => source),
    ];
    const given = sources.map((source) => fieldsAt(source, 'items', '*', 'path'));
    if (!given.length || given.some((paths) => !paths.length || paths.some((path) => path.unknown))) return [];
    const paths = given.flat().map(normalized);
    return subPathsOf(mounted)
      .filter((at) => !at.unknown && !paths.some((path) => isUnder(path, normalized(at))))
      .map((at) => ({
        message: 'item',
        data: { owner: object.shortTitle, key: at.text(), volume: volume.at('name').text(), paths },
        at,
        unit,
        object,
        subject: at,
        related: [{ at: volume.at('name'), label: 'the volume' }],
      }));
  });
}

const normalized = (path: Field): string => resolvePath('.', path.text() ?? '') ?? '';

import {
  creationPolicyOf,
  defineRule,
  groupBy,
  isOpenManifests,
  isSubmitted,
  isUnknown,
  type Report,
  SECRETS_GROUP,
  type Supply,
  supplyIndex,
  uniqueBy,
  writesAllKeys,
} from '../../src/analysis/index.ts';

const problem = '{{owner}} writes Secret {{name}}, and so does {{other}}';
const fix = 'give each its own target.name, or move all keys into one ExternalSecret';

export default defineRule({
  id: 'k8s/secret-double-owner',
  level: 'error',
  doubts: { 'open-input': 'warning' },
  messages: {
    owned: { problem, effect: 'only one can own it, so the other fails and its keys never arrive', fix },
    overwritten: { problem, effect: "each refresh replaces the other's keys", fix },
  },
  *checkWorld(world) {
    const writers = supplyIndex(world, { group: '', kind: 'Secret' }).all.filter(writesWhole);
    for (const inCluster of groupBy(writers, ({ cluster }) => cluster).values())
      for (const rivals of groupBy(inCluster, targetOf).values()) yield* conflictsAmong(rivals);
  },
});

function conflictsAmong(rivals: readonly Supply[]): Report<'owned' | 'overwritten'>[] {
  // The one that is named after the Secret is the original, and the others were copied from it.
  const isOriginal = ({ object, name }: Supply) => Number(object.name === name);
  const [first, ...others] = uniqueBy(rivals, ({ object }) => object.name).sort(
    (a, b) => isOriginal(b) - isOriginal(a),
  );
  if (!first) return [];
  return others.map(({ object, unit, name, at }) => {
    const owners = [first.object, object].filter((writer) => creationPolicyOf(writer) === 'Owner').length;
    return {
      message: owners ? 'owned' : 'overwritten',
      level: owners === 2 ? 'error' : 'warning',
      data: { owner: object.shortTitle, other: first.object.shortTitle, name },
      at,
      unit,
      object,
      related: [{ at: first.at, label: 'the other writer' }],
    };
  });
}

/**
 * Whether an ExternalSecret writes the whole Secret. Loose manifests in several files may be alternatives, and do not
 * count.
 */
const writesWhole = ({ object, unit }: Supply): boolean =>
  object.is(SECRETS_GROUP, 'ExternalSecret') &&
  writesAllKeys(object) &&
  unit !== undefined &&
  (!isOpenManifests(unit) || object.provenance.kustomized === true || unit.inputs.length === 1) &&
  isSubmitted(unit, object);

/** Where the namespace or the server is not known, only one unit's objects are sure to meet. */
function targetOf({ unit, namespace, name }: Supply): string {
  const server = unit ? unit.target().server : '';
  const isPlaced = namespace !== undefined && ![namespace, server, name].some(isUnknown);
  return [isPlaced ? server : unit?.label, namespace, name].join('\0');
}

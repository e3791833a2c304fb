import { serverOf } from '../../src/analysis/changes/pairs.ts';
import { SECRETS_GROUP } from '../../src/analysis/needs/references.ts';
import { indexOf, type Supply } from '../../src/analysis/needs/supplies.ts';
import { isOpenChart, isSubmitted } from '../../src/analysis/submitted.ts';
import { groupBy, uniqueBy } from '../../src/model/collections.ts';
import { defineRule } from '../../src/model/rule.ts';
import { isUnknown } from '../../src/model/unknown.ts';

const problem = '{{owner}} writes Secret {{name}}, and so does {{other}}';
const fix = 'give each its own target.name, or move all keys into one ExternalSecret';

export default defineRule({
  id: 'k8s/secret-double-owner',
  level: 'error',
  messages: {
    owned: { problem, effect: 'only one can own it, so the other fails and its keys never arrive', fix },
    overwritten: { problem, effect: "each refresh replaces the other's keys", fix },
  },
  *check(world) {
    for (const cluster of world.clusters) {
      const writers = indexOf(cluster).supplies({ group: '', kind: 'Secret' }).all.filter(writesWhole);
      for (const group of groupBy(writers, targetOf).values()) {
        // The one that is named after the Secret is the original, and the others were copied from it.
        const [first, ...others] = uniqueBy(group, ({ object }) => object.name).sort(
          (a, b) => Number(b.object.name === b.name) - Number(a.object.name === a.name),
        );
        if (!first) continue;
        for (const { object, unit, name, at } of others) {
          const isOwned = [first.object, object].some((writer) => policyOf(writer) === 'Owner');
          yield {
            message: isOwned ? 'owned' : 'overwritten',
            level: isOwned && !unit?.open ? 'error' : 'warning',
            data: { owner: object.shortTitle, other: first.object.shortTitle, name },
            at,
            unit,
            object,
            related: [{ at: first.at, label: 'the other writer' }],
          };
        }
      }
    }
  },
});

const policyOf = (writer: Supply['object']): string => writer.at('spec', 'target', 'creationPolicy').text() ?? 'Owner';

/** `Merge` adds keys to a Secret that is there, and `None` writes nothing. Loose manifests may be alternatives. */
const writesWhole = ({ object, unit }: Supply): boolean =>
  object.is(SECRETS_GROUP, 'ExternalSecret') &&
  ['Owner', 'Orphan'].includes(policyOf(object)) &&
  unit !== undefined &&
  (!unit.open || isOpenChart(unit) || object.provenance.kustomized === true || unit.inputs.length === 1) &&
  isSubmitted(unit, object);

/** Where the namespace or the server is not known, only one unit's objects are sure to meet. */
function targetOf({ unit, namespace, name }: Supply): string {
  const server = unit ? serverOf(unit) : '';
  const isPlaced = namespace !== undefined && ![namespace, server, name].some(isUnknown);
  return [isPlaced ? server : unit?.label, namespace, name].join('\0');
}

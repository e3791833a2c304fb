import { defineRule, describeUpdate, PRODUCT_NAMES, refusedUpdates, retentionOf } from '../../src/analysis/index.ts';

const problem = 'force deletes {{object}}, since it cannot be updated: {{change}}';
const fix = 'undo the change, and put force on the Jobs alone';

export default defineRule({
  id: 'k8s/force-deletes-data',
  level: 'error',
  needsBase: true,
  supersedes: ['flux/force-data-loss', 'argo/replace-unsafe'],
  messages: {
    claim: {
      problem,
      effect: '{{deployer}} makes the claim anew, empty; no annotation against pruning stops that',
      fix,
    },
    retained: {
      problem,
      effect: '{{deployer}} makes the claim anew, empty; the old volume is retained, and must be bound again by hand',
      fix,
    },
    definition: {
      problem,
      effect: '{{deployer}} makes the CRD anew, and every object of its kind is deleted with the old one',
      fix,
    },
  },
  load: refusedUpdates,
  *checkWorld(_world, updates) {
    for (const update of updates) {
      if (!update.force) continue;
      const { before, after } = update;
      const { data, related, ...places } = describeUpdate(update);
      const isClaim = after.object.kind === 'PersistentVolumeClaim';
      const isRetained = isClaim && retentionOf(before.object, before.unit.cluster) !== undefined;
      yield {
        ...places,
        message: isRetained ? 'retained' : isClaim ? 'claim' : 'definition',
        data: { ...data, deployer: PRODUCT_NAMES[after.unit.deployer] },
        level: isRetained ? 'warning' : 'error',
        related: [{ at: update.force.at, label: 'force is set here' }, ...related],
      };
    }
  },
});

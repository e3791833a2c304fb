import {
  actionOf,
  defineRule,
  eventsUnder,
  type HelmHook,
  hooksOf,
  isCrd,
  keepsNameOnUpgrade,
  type Level,
  releasesIn,
  runsOnce,
} from '../../src/analysis/index.ts';

const effect =
  'the next run meets it: Helm 3 fails with "already exists"{{#if runsOnce}}, and Helm 4 takes the old result without running it{{/if}}';
const fix = 'add before-hook-creation to the delete policy';

export default defineRule({
  id: 'helm/hook-leftover',
  level: 'warning',
  messages: {
    afterFailure: {
      problem: 'hook {{hook}} is left behind by a run that {{#unless onFailure}}fails or {{/unless}}is interrupted',
      effect,
      fix,
    },
    afterSuccess: { problem: 'hook {{hook}} is left behind by every run that succeeds', effect, fix },
  },
  units: releasesIn,
  *checkUnit(unit) {
    const upgrade = actionOf(unit, 'upgrade');
    if (!upgrade) return;
    for (const hook of hooksOf(unit)) {
      const { object, policy, policies } = hook;
      if (!policy || policies.includes('before-hook-creation') || !keepsNameOnUpgrade(object) || isCrd(object))
        continue;
      // Server-side apply updates anything else in place.
      if (upgrade.serverSide && !runsOnce(object)) continue;
      if (!eventsUnder(unit.release, hook).some((event) => /upgrade|rollback/.test(event))) continue;
      yield {
        message: policies.includes('hook-succeeded') ? 'afterFailure' : 'afterSuccess',
        data: {
          hook: `${object.kind} ${object.name}`,
          runsOnce: runsOnce(object),
          onFailure: policies.includes('hook-failed'),
        },
        level: levelOf(hook),
        at: policy,
        unit,
        object,
        fix: { safe: false, edits: [{ set: policy, to: ['before-hook-creation', ...policies].join(',') }] },
      };
    }
  },
});

function levelOf({ object, policies }: HelmHook): Level {
  if (object.at('spec', 'ttlSecondsAfterFinished').present) return 'note';
  if (!policies.includes('hook-succeeded')) return object.at('metadata', 'name').unknown ? 'warning' : 'error';
  return policies.includes('hook-failed') || !runsOnce(object) ? 'note' : 'warning';
}

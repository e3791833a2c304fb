import { defineRule, eventsUnder, helmHookOf, jobsOf, releasesIn } from '../../src/analysis/index.ts';

const SHORT = 30;
const POLL = 10;
const problem = 'hook Job {{job}} is deleted {{duration seconds}} after it ends, perhaps before its result is read';
const fix = 'raise ttlSecondsAfterFinished to 300; to clean up at once, use helm.sh/hook-delete-policy: hook-succeeded';

export default defineRule({
  id: 'helm/hook-ttl',
  level: 'note',
  doubts: { 'open-input': 'note' },
  messages: {
    watched: {
      problem,
      effect: 'Helm then waits out the timeout and fails, and the logs of a failed hook are lost',
      fix,
    },
    polled: { problem, effect: 'Flux takes a hook that has gone for a success, even one that failed', fix },
  },
  units: releasesIn,
  *checkUnit(unit) {
    const polled = unit.release.waiter === 'poller';
    for (const { object, ttl } of jobsOf(unit)) {
      const hook = helmHookOf(object);
      if (!ttl || ttl.seconds >= SHORT || !hook || !eventsUnder(unit.release, hook).length) continue;
      const isLikely = ttl.seconds === 0 || (polled && ttl.seconds < POLL);
      yield {
        message: polled ? 'polled' : 'watched',
        data: { job: object.name, seconds: ttl.seconds },
        level: isLikely ? 'warning' : 'note',
        at: ttl.field,
        unit,
        object,
        fix: { safe: true, edits: [{ set: ttl.field, to: 300 }] },
      };
    }
  },
});

import { actionOf, defineRule, hasDoubt, jobsOf, releasesIn } from '../../src/analysis/index.ts';

/** A Job's name becomes the value of a label on its pods. */
const MAX_LENGTH = 63;

const fix = 'truncate the prefix, then add the suffix; truncating the whole name cuts off the part that changes';

export default defineRule({
  id: 'helm/job-name-length',
  level: 'warning',
  messages: {
    revision: {
      problem: 'the name of Job {{job}} has {{now}} characters now and {{later}} at revision 100, but may have only 63',
      effect: 'once the revision is long enough, the API server refuses the Job and every upgrade fails',
      fix,
    },
    release: {
      problem:
        "this Job's name passes 63 characters {{#if longest}}when the release name has more than {{longest}}{{else}}with any release name{{/if}}",
      effect: 'Helm allows release names of 53 characters, and the API server then refuses the Job',
      fix,
    },
  },
  units: releasesIn,
  *checkUnit(unit) {
    const [chart] = unit.charts;
    if (!chart || (chart.standInRelease && !hasDoubt(unit, 'open-input'))) return;
    for (const { object, name, spec } of jobsOf(unit)) {
      if (name.unknown || spec('manualSelector').value === true) continue;
      const { atRevision100 = '', withLongRelease = '' } = chart.jobNames?.get(object.name) ?? {};
      const now = object.name.length;
      if (now <= MAX_LENGTH && atRevision100.length > MAX_LENGTH && actionOf(unit, 'upgrade')) {
        const data = { job: object.name, now, later: atRevision100.length };
        yield { message: 'revision', data, at: name, unit, object };
      } else if (withLongRelease.length > MAX_LENGTH) {
        const data = { longest: longestRelease(object.name, chart.release) };
        yield { message: 'release', data, at: name, unit, object, level: 'note' };
      }
    }
  },
});

function longestRelease(name: string, release: string): number {
  const rest = name.split(release);
  return Math.max(Math.floor((MAX_LENGTH - rest.join('').length) / (rest.length - 1)), 0);
}

import {
  atLeast,
  awaiting,
  defineRule,
  type Field,
  type Job,
  jobsOf,
  type ReleaseUnit,
  type Report,
  releasesIn,
  runningAsHook,
} from '../../src/analysis/index.ts';

const effect = 'when it fails, Helm waits out the whole timeout and reports only that';

export default defineRule({
  id: 'helm/failed-job-hangs',
  level: 'warning',
  messages: {
    version: {
      problem:
        '{{#if flux}}this Flux has Helm {{version}}, which{{else}}Helm {{version}}{{/if}} does not stop waiting when {{list jobs}} fails',
      effect,
      fix: 'use {{#if flux}}Flux 2.2{{else}}Helm {{fixedIn}}{{/if}} or later',
    },
    uncounted: {
      problem: "with {{cause}}, Job {{job}} fails before enough pods have failed for Helm's legacy waiter to notice",
      effect,
      fix: 'let it fail by backoffLimit with restartPolicy: Never, make it a hook, or use the watcher of Helm 4.1.1 or later',
    },
  },
  units: releasesIn,
  *checkUnit(unit) {
    if (!jobsOf(unit).length || unit.release.version.assumed) return;
    yield* byVersion(unit);
    if (unit.release.waiter !== 'legacy') return;
    for (const job of jobsOf(unit).filter((each) => awaiting(unit, each).length)) {
      const { object } = job;
      for (const [cause, at] of earlyEnds(job))
        yield {
          message: 'uncounted',
          data: { job: object.name, cause },
          level: 'note',
          at,
          subject: at,
          unit,
          object,
        };
    }
  },
});

function* byVersion(unit: ReleaseUnit): Generator<Report<'version'>> {
  const { version, waiter, actions } = unit.release;
  const fixedIn = waiter === 'watcher' ? '4.1.1' : '3.13';
  if (atLeast(version, fixedIn)) return;
  const jobs = jobsOf(unit).filter(
    (job) => awaiting(unit, job).length || (waiter === 'watcher' && runningAsHook(unit, job.object).length),
  );
  if (!jobs.length) return;
  const flux = unit.deployer === 'helm-controller';
  const flag = actions.find(({ waits }) => waits.value)?.waits.at;
  yield {
    message: 'version',
    data: { version: version.number, fixedIn, flux, jobs: jobs.map(({ object }) => `Job ${object.name}`) },
    at: version.shownAt ?? flag ?? unit.declaredAt,
    related: jobs.map(({ name }) => ({ at: name, label: 'Helm waits for it' })),
    unit,
    object: jobs[0]?.object,
  };
}

/** What can fail a Job while its count of failed pods is still within `backoffLimit`. */
function earlyEnds(job: Job): [string, Field][] {
  const limit = job.spec('backoffLimit');
  if (limit.present && !((limit.number() ?? 0) > 0)) return [];
  const restartPolicy = job.spec('template').at('spec', 'restartPolicy');
  const actions = job
    .spec('podFailurePolicy')
    .at('rules')
    .items()
    .map((rule) => rule.at('action'));
  const causes = {
    'restartPolicy: OnFailure': restartPolicy.value === 'OnFailure' ? restartPolicy : undefined,
    activeDeadlineSeconds: job.spec('activeDeadlineSeconds').ifPresent(),
    'a FailJob rule': actions.find(({ value }) => value === 'FailJob'),
  };
  return Object.entries(causes).flatMap(([cause, at]) => (at ? [[cause, at]] : []));
}

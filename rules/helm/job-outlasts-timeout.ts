import {
  awaiting,
  defineRule,
  type HelmAction,
  type Job,
  jobsOf,
  originId,
  type Report,
  releasesIn,
  runningAsHook,
  uniqueBy,
} from '../../src/analysis/index.ts';

const DEFAULT_BACKOFF_LIMIT = 6;

export default defineRule({
  id: 'helm/job-outlasts-timeout',
  level: 'warning',
  doubts: { 'flags-unseen': 'off', 'open-input': 'note', 'trial-install': 'note' },
  messages: {
    deadline: {
      problem: 'Job {{job}} may run for {{duration seconds}}, but Helm gives up after {{duration timeout}}',
      effect: 'Helm reports a bare timeout, and perhaps rolls back, while the Job goes on',
      fix: 'raise the timeout above {{duration seconds}}, or lower activeDeadlineSeconds',
    },
    backoff: {
      problem:
        'Job {{job}} pauses for {{duration seconds}} between its {{retries}} retries, but Helm gives up after {{duration timeout}}',
      effect: 'when it keeps failing, Helm reports a bare timeout instead of the failure, and the Job goes on',
      fix: 'lower backoffLimit, or raise the timeout above {{duration seconds}}',
    },
  },
  units: releasesIn,
  *checkUnit(unit) {
    for (const job of jobsOf(unit)) {
      const actions = [...awaiting(unit, job), ...runningAsHook(unit, job.object)];
      for (const { timeout } of uniqueBy(actions, ({ timeout }) => timeout.at && originId(timeout.at.origin))) {
        const report = pastDeadline(job, timeout) ?? pastBackoff(job, timeout);
        if (!report) continue;
        const cause = { key: `${report.message} ${originId(timeout.at?.origin ?? unit.declaredAt)}` };
        yield { ...report, data: { ...report.data, job: job.object.name }, unit, object: job.object, cause };
      }
    }
  },
});

function pastDeadline(job: Job, timeout: HelmAction['timeout']): Report<'deadline'> | undefined {
  const deadline = job.spec('activeDeadlineSeconds');
  const seconds = deadline.number();
  if (seconds === undefined || timeout.value === undefined || seconds <= timeout.value) return undefined;
  return {
    message: 'deadline',
    data: { seconds, timeout: timeout.value },
    at: timeout.at ?? deadline,
    related: [{ at: timeout.at && deadline, label: "the Job's deadline" }],
  };
}

function pastBackoff(job: Job, timeout: HelmAction['timeout']): Report<'backoff'> | undefined {
  const endsOtherwise = (['activeDeadlineSeconds', 'podFailurePolicy', 'backoffLimitPerIndex'] as const).some(
    (key) => job.spec(key).present,
  );
  if (endsOtherwise || job.spec('template').at('spec', 'restartPolicy').value !== 'Never') return undefined;
  const limit = job.spec('backoffLimit');
  const retries = limit.present ? limit.number() : DEFAULT_BACKOFF_LIMIT;
  if (retries === undefined || timeout.value === undefined || backoffOf(retries) < timeout.value) return undefined;
  const own = limit.ifPresent() ?? job.object.at('spec').keyOrigin;
  return {
    message: 'backoff',
    doubts: { 'open-input': 'off' },
    data: { retries, seconds: backoffOf(retries), timeout: timeout.value },
    level: 'note',
    at: timeout.at ?? own,
    related: [{ at: timeout.at && own, label: limit.present ? 'its retries' : 'backoffLimit is 6 by default' }],
  };
}

/** The pauses start at 10 s and double, until after six they stay at 10 minutes. */
const backoffOf = (retries: number): number => 10 * (2 ** Math.min(retries, 6) - 1) + 600 * Math.max(retries - 6, 0);

/** After the validation package of the `batch` group. */
import type {
  CronJob,
  CronJobSpec,
  Job,
  JobSpec,
  PodFailurePolicyOnExitCodesRequirement,
} from 'kubernetes-types/batch/v1.js';
import { isDnsSubdomain, MAX_LABEL } from '../names.ts';
import { isTimeZone, scheduleFault } from '../schedule.ts';
import { isEmptySelector, maySelect } from '../selector.ts';
import { containersIn } from './containers.ts';
import type { Faults } from './faults.ts';
import { QUALIFIED_NAME } from './formats.ts';
import { validateMetadataTypes, validatePodTypes } from './job-strings.ts';
import { validateSelector } from './metadata.ts';
import { validatePodTemplate } from './pods.ts';
import type { TypedField } from './typed-field.ts';

const COUNTS = [
  'ttlSecondsAfterFinished',
  'backoffLimit',
  'activeDeadlineSeconds',
  'parallelism',
  'completions',
] as const;

export function validateJob(faults: Faults, job: TypedField<Job>): void {
  const [name, spec] = [job.at('metadata', 'name'), job.at('spec')];
  validateJobSpec(faults, spec);
  validateMetadataTypes(faults, job.at('metadata'));
  validateIndexedName(faults, name, spec);
  validateJobSelector(faults, name, spec);
}

export function validateCronJob(faults: Faults, cronJob: TypedField<CronJob>): void {
  const job = cronJob.at('spec', 'jobTemplate');
  const [selector, manual] = [job.at('spec', 'selector'), job.at('spec', 'manualSelector')];
  validateJobSpec(faults, job.at('spec'));
  validateMetadataTypes(faults, cronJob.at('metadata'));
  // The server reads the labels of a Job template, but checks them only when it makes a Job.
  validateMetadataTypes(faults, job.at('metadata'));
  if (selector.present) faults.add('selectorInCronJob', selector, { detail: 'selector' });
  else if (manual.value === true) faults.add('selectorInCronJob', manual, { detail: 'manualSelector' });
  validateTiming(faults, cronJob.at('spec'));
}

function validateTiming(faults: Faults, cron: TypedField<CronJobSpec>): void {
  const [schedule, zone] = [cron.at('schedule'), cron.at('timeZone')];
  const detail = scheduleFault(schedule.text() ?? '');
  if (detail) faults.add('schedule', schedule, { detail });
  if (zone.present && !isTimeZone(zone.text() ?? '')) faults.add('timeZone', zone);
  for (const key of ['startingDeadlineSeconds', 'successfulJobsHistoryLimit', 'failedJobsHistoryLimit'] as const)
    faults.notNegative(cron.at(key));
}

function validateJobSpec(faults: Faults, spec: TypedField<JobSpec>): void {
  const template = spec.at('template');
  const [field, other] = [template.at('spec', 'restartPolicy'), spec.at('podFailurePolicy')];
  if (!field.text()) faults.add('restartMissing', field);
  else if (field.value !== 'Never' && field.value !== 'OnFailure') faults.add('restartRefused', field);
  else if (field.value === 'OnFailure' && other.present) faults.add('restartWithPolicy', field, { other });
  validatePodTemplate(faults, template);
  validatePodTypes(faults, template);
  validateCounts(faults, spec);
  validateFailurePolicy(faults, spec);
}

function validateIndexedName(faults: Faults, field: TypedField, spec: TypedField<JobSpec>): void {
  const completions = spec.at('completions').number() ?? 0;
  const name = field.string() ?? '';
  if (spec.at('completionMode').value !== 'Indexed' || completions <= 0) return;
  if (!isDnsSubdomain(name) || faults.list.some(({ kind }) => kind === 'nameLength')) return;
  const suffix = `-${completions - 1}`;
  const detail = name + suffix;
  if (name.includes('.')) faults.add('indexedName', field, { detail });
  else if (detail.length > MAX_LABEL) faults.add('indexedName', field, { detail, limit: MAX_LABEL - suffix.length });
}

function validateJobSelector(faults: Faults, name: TypedField, spec: TypedField<JobSpec>): void {
  const [selector, manual] = [spec.at('selector'), spec.at('manualSelector')];
  const labels = spec.at('template', 'metadata').at('labels');
  if (manual.unknown) return;
  if (manual.value === true) {
    validateSelector(faults, selector);
    if (!selector.present) faults.add('selectorMismatch', manual);
    else if (!maySelect(selector, labels)) faults.add('selectorMismatch', selector, { other: labels });
    return;
  }
  if (!isEmptySelector(selector)) faults.add('selectorNotManual', selector);
  for (const [key, field] of labels.entries()) {
    const bare = key.replace(/^batch\.kubernetes\.io\//, '');
    const namesAnother = bare === 'job-name' && field.text() !== (name.text() ?? '') && !name.unknown;
    if (field.present && (bare === 'controller-uid' || namesAnother))
      faults.add('reservedLabel', field, { detail: key });
  }
}

function validateCounts(faults: Faults, spec: TypedField<JobSpec>): void {
  for (const detail of COUNTS) {
    const field = spec.at(detail);
    if (field.number()) faults.notNegative(field);
    // Other text may be a placeholder.
    if (/^\d+[smh]?$/.test(field.string() ?? '')) faults.add('notNumber', field, { detail });
  }
  const [mode, perIndex, failed] = [
    spec.at('completionMode'),
    spec.at('backoffLimitPerIndex'),
    spec.at('maxFailedIndexes'),
  ];
  faults.notNegative(perIndex, failed);
  faults.filled(mode, spec.at('podReplacementPolicy'));
  if (failed.present) faults.require(perIndex, 'maxFailedIndexes', failed);
  if ((failed.number() ?? Number.NaN) > (spec.at('completions').number() ?? Number.NaN))
    faults.mustBe(failed, 'at most completions', spec.at('completions'));
  if (mode.value !== 'Indexed') {
    if (perIndex.present && !mode.unknown) faults.add('needsIndexed', perIndex);
  } else if (spec.at('parallelism').present && !spec.at('completions').present) faults.add('needsCompletions', mode);
}

/** After `validatePodFailurePolicyRule`. */
function validateFailurePolicy(faults: Faults, spec: TypedField<JobSpec>): void {
  const [policy, replacement] = [spec.at('podFailurePolicy'), spec.at('podReplacementPolicy')];
  if (!policy.present) return;
  if (replacement.value === 'TerminatingOrFailed') faults.mustBe(replacement, 'Failed with a podFailurePolicy', policy);
  const names = containersIn(spec.at('template', 'spec')).map((container) => container.at('name'));
  for (const rule of policy.at('rules').items()) {
    const [action, exit] = [rule.at('action'), rule.at('onExitCodes')];
    faults.filled(action, exit.at('operator'), exit.at('values'), exit.at('containerName'));
    faults.exactlyOne(rule, ['onExitCodes', 'onPodConditions']);
    if (action.value === 'FailIndex') faults.require(spec.at('backoffLimitPerIndex'), 'action FailIndex', action);
    if (names.length && names.every((name) => name.string() && !name.unknown))
      faults.among(
        exit.at('containerName'),
        names.map((name) => name.string() ?? ''),
      );
    validateExitCodes(faults, exit);
    for (const condition of rule.at('onPodConditions').items()) {
      faults.filledAs(condition.at('type'), QUALIFIED_NAME);
      faults.among(condition.at('status'), ['True', 'False', 'Unknown']);
    }
  }
}

function validateExitCodes(faults: Faults, exit: TypedField<PodFailurePolicyOnExitCodesRequirement>): void {
  const codes = exit.at('values').items();
  for (const [index, code] of codes.entries()) {
    const previous = codes[index - 1];
    if (code.value === 0 && exit.at('operator').value === 'In') faults.mustBe(code, 'other than 0 with operator In');
    if ((code.number() ?? Number.NaN) <= (previous?.number() ?? Number.NaN))
      faults.mustBe(code, 'above the code before it', previous);
  }
}

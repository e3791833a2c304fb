import type { Field } from '../model/field.ts';
import type { KubeObject } from '../model/object.ts';
import { isDnsSubdomain, isLabelValue, MAX_LABEL, MAX_NAME } from './names.ts';
import { containersOf, isJob } from './pods.ts';
import { parseQuantity } from './quantity.ts';
import { isTimeZone, scheduleFault } from './schedule.ts';
import { isEmptySelector, maySelect } from './selector.ts';

export type JobFaultKind =
  | 'restartMissing'
  | 'restartRefused'
  | 'restartWithPolicy'
  | 'nameSyntax'
  | 'nameLength'
  | 'indexedName'
  | 'selectorNotManual'
  | 'selectorMismatch'
  | 'selectorInCronJob'
  | 'reservedLabel'
  | 'notString'
  | 'labelLength'
  | 'labelSyntax'
  | 'repeatedContainer'
  | 'noImage'
  | 'noVolume'
  | 'twoValues'
  | 'requestAboveLimit'
  | 'negative'
  | 'notNumber'
  | 'needsIndexed'
  | 'needsCompletions'
  | 'schedule'
  | 'timeZone';

/** A reason for the API server to refuse a Job or CronJob. */
export interface JobFault {
  readonly kind: JobFaultKind;
  /** The value at fault, or the place of one that is missing. */
  readonly field: Field;
  /** What the field is, or what it conflicts with. */
  readonly detail?: string | undefined;
  /** The longest that the value may be. */
  readonly limit?: number;
  readonly other?: Field;
}

/** A CronJob's Jobs get a suffix of eleven characters. */
const MAX_CRON_JOB_NAME = 52;
const COUNTS = ['ttlSecondsAfterFinished', 'backoffLimit', 'activeDeadlineSeconds', 'parallelism', 'completions'];

/** Every fault of a `batch` Job or CronJob. A value that is unknown has none. */
export function faultsOfJob(object: KubeObject): JobFault[] {
  const job = isJob(object) ? object : object.at('spec', 'jobTemplate');
  const spec = job.at('spec');
  const pod = spec.at('template');
  if ([object.at('spec'), job, spec, pod, pod.at('spec')].some((part) => part.unknown)) return [];
  const faults = [
    ...restartFaults(spec),
    ...nameFaults(object, spec),
    ...(isJob(object) ? selectorFaults(object, spec) : cronFaults(object.at('spec'), spec)),
    ...[...new Set([object, job, pod])].flatMap((holder) => [
      ...metadataFaults(holder.at('metadata'), holder === object || holder === pod),
    ]),
    ...stringFaults(pod.at('spec', 'nodeSelector').entries(), 'nodeSelector'),
    ...containerFaults(containersOf(object), pod.at('spec', 'volumes')),
    ...countFaults(spec),
  ];
  return faults.filter(({ field, other }) => !field.unknown && !other?.unknown);
}

function* restartFaults(spec: Field): Generator<JobFault> {
  const pod = spec.at('template', 'spec');
  const field = pod.at('restartPolicy');
  const other = spec.at('podFailurePolicy');
  if (!field.text()) yield { kind: 'restartMissing', field };
  else if (field.value !== 'Never' && field.value !== 'OnFailure') yield { kind: 'restartRefused', field };
  else if (field.value === 'OnFailure' && other.present) yield { kind: 'restartWithPolicy', field, other };
}

function* nameFaults(object: KubeObject, spec: Field): Generator<JobFault> {
  const { name } = object;
  const field = object.at('metadata', 'name');
  const manual = spec.at('manualSelector');
  const limit = !isJob(object) ? MAX_CRON_JOB_NAME : manual.value === true || manual.unknown ? MAX_NAME : MAX_LABEL;
  const completions = spec.at('completions').number() ?? 0;
  const suffix =
    isJob(object) && spec.at('completionMode').value === 'Indexed' && completions > 0 ? `-${completions - 1}` : '';
  if (!name) return;
  if (!isDnsSubdomain(name)) yield { kind: 'nameSyntax', field };
  else if (name.length > limit) yield { kind: 'nameLength', field, limit };
  else if (suffix && name.includes('.')) yield { kind: 'indexedName', field, detail: name + suffix };
  else if (suffix && (name + suffix).length > MAX_LABEL)
    yield { kind: 'indexedName', field, detail: name + suffix, limit: MAX_LABEL - suffix.length };
}

function* selectorFaults(object: KubeObject, spec: Field): Generator<JobFault> {
  const selector = spec.at('selector');
  const manual = spec.at('manualSelector');
  const labels = spec.at('template', 'metadata', 'labels');
  if (manual.unknown) return;
  if (manual.value === true) {
    if (!selector.present) yield { kind: 'selectorMismatch', field: manual };
    else if (!maySelect(selector, labels)) yield { kind: 'selectorMismatch', field: selector, other: labels };
    return;
  }
  if (!isEmptySelector(selector)) yield { kind: 'selectorNotManual', field: selector };
  for (const [key, field] of labels.entries()) {
    const bare = key.replace(/^batch\.kubernetes\.io\//, '');
    const namesAnother = bare === 'job-name' && field.text() !== object.name && !object.at('metadata', 'name').unknown;
    if (field.present && (bare === 'controller-uid' || namesAnother))
      yield { kind: 'reservedLabel', field, detail: key };
  }
}

function* cronFaults(cron: Field, spec: Field): Generator<JobFault> {
  if (spec.at('selector').present) yield { kind: 'selectorInCronJob', field: spec.at('selector'), detail: 'selector' };
  else if (spec.at('manualSelector').value === true)
    yield { kind: 'selectorInCronJob', field: spec.at('manualSelector'), detail: 'manualSelector' };
  const detail = scheduleFault(cron.at('schedule').text() ?? '');
  if (detail) yield { kind: 'schedule', field: cron.at('schedule'), detail };
  const zone = cron.at('timeZone');
  if (zone.present && !isTimeZone(zone.text() ?? '')) yield { kind: 'timeZone', field: zone };
}

/** The server reads the labels of a CronJob's Job template, but checks them only when it makes a Job. */
function* metadataFaults(metadata: Field, isChecked: boolean): Generator<JobFault> {
  const labels = metadata.at('labels').entries();
  yield* stringFaults(labels, 'label');
  yield* stringFaults(metadata.at('annotations').entries(), 'annotation');
  for (const [detail, field] of isChecked ? labels : []) {
    const text = field.string() ?? '';
    if (!isLabelValue(text)) yield { kind: 'labelSyntax', field, detail };
    else if (text.length > MAX_LABEL) yield { kind: 'labelLength', field, detail, limit: MAX_LABEL };
  }
}

function* stringFaults(entries: Iterable<readonly [string | number, Field]>, role: string): Generator<JobFault> {
  for (const [key, field] of entries) {
    if (typeof field.value === 'number' || typeof field.value === 'boolean')
      yield { kind: 'notString', field, detail: `${role} ${key}` };
  }
}

function* containerFaults(containers: readonly Field[], volumes: Field): Generator<JobFault> {
  const names = containers.map((container) => container.at('name'));
  for (const [index, container] of containers.entries()) {
    const name = container.at('name');
    const other = names.slice(0, index).find((earlier) => name.present && earlier.value === name.value);
    if (other) yield { kind: 'repeatedContainer', field: name, other };
    const image = container.at('image');
    if (!container.unknown && (!image.present || image.value === ''))
      yield { kind: 'noImage', field: image, detail: name.text() };
    for (const list of ['command', 'args']) {
      const items = container.at(list).items();
      yield* stringFaults(
        items.map((item, position) => [position + 1, item]),
        `${list} item`,
      );
    }
    yield* environmentFaults(container.at('env').items());
    yield* mountFaults(container.at('volumeMounts').items(), volumes);
    yield* resourceFaults(container.at('resources'));
  }
}

function* environmentFaults(variables: readonly Field[]): Generator<JobFault> {
  for (const variable of variables) {
    const [detail, field, other] = [variable.at('name').text() ?? '', variable.at('value'), variable.at('valueFrom')];
    yield* stringFaults([[detail, field]], 'variable');
    if (field.text() && other.present) yield { kind: 'twoValues', field, detail, other };
  }
}

function* mountFaults(mounts: readonly Field[], volumes: Field): Generator<JobFault> {
  const names = volumes.items().map((volume) => volume.at('name'));
  if ([volumes, ...volumes.items(), ...names].some((part) => part.unknown)) return;
  for (const field of mounts.map((mount) => mount.at('name'))) {
    if (field.present && names.every((name) => name.text() !== field.text())) yield { kind: 'noVolume', field };
  }
}

function* resourceFaults(resources: Field): Generator<JobFault> {
  for (const [detail, field] of resources.at('requests').entries()) {
    const other = resources.at('limits', detail);
    const [request = 0, limit = Number.POSITIVE_INFINITY] = [field, other].map((amount) =>
      parseQuantity(amount.text()),
    );
    if (request > limit) yield { kind: 'requestAboveLimit', field, detail, other };
  }
}

function* countFaults(spec: Field): Generator<JobFault> {
  for (const detail of COUNTS) {
    const field = spec.at(detail);
    if ((field.number() ?? 0) < 0) yield { kind: 'negative', field, detail };
    // Other text may be a placeholder.
    if (/^\d+[smh]?$/.test(field.string() ?? '')) yield { kind: 'notNumber', field, detail };
  }
  const [mode, perIndex] = [spec.at('completionMode'), spec.at('backoffLimitPerIndex')];
  if (mode.value !== 'Indexed') {
    if (perIndex.present && !mode.unknown) yield { kind: 'needsIndexed', field: perIndex };
  } else if (spec.at('parallelism').present && !spec.at('completions').present)
    yield { kind: 'needsCompletions', field: mode };
}

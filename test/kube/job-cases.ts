import type { FaultKind } from '../../src/kube/validation/faults.ts';
import { sample } from './manifests.ts';

const named = (length: number) => `metadata.name: ${'a'.repeat(length)}`;
const INDEXED = 'spec.completionMode: Indexed, spec.completions: 11';
const MANUAL = 'spec.manualSelector: true, spec.selector: {matchLabels: {a: b}}, spec.template.metadata.labels: {a: b}';
const POLICY = 'spec.podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1]}}]}';
const schedules = (...texts: string[]) => texts.map((text) => `spec.schedule: "${text}"`);
const zones = (...names: string[]) => names.map((name) => `spec.timeZone: "${name}"`);

type Rows = Partial<Record<FaultKind | 'valid', string[]>>;

/** Edits of the smallest Job and CronJob, by the fault that they bring. See `sample`. */
const TABLE: Record<string, Rows> = {
  Job: {
    valid: [
      '',
      'POD.restartPolicy: OnFailure',
      POLICY,
      'POD.initContainers: [{name: proxy, image: a, restartPolicy: Always}]',
      named(63),
      'metadata.name: a.b',
      `${named(64)}, ${MANUAL}`,
      `${named(60)}, ${INDEXED}`,
      'spec.selector: {}',
      'spec.template.metadata.labels: {job-name: NAME}',
      `${MANUAL}, spec.template.metadata.labels.job-name: other`,
      `metadata.labels: {a: "", b: A_b.c, c: ${'a'.repeat(63)}}`,
      'MAIN.env: [{name: A, value: null}, {name: B, value: "", valueFrom: {fieldRef: {fieldPath: metadata.name}}}]',
      'MAIN.resources: {requests: {cpu: 1000m, memory: 1G}, limits: {cpu: 1, memory: 1Gi}}',
      'spec.ttlSecondsAfterFinished: 0, spec.backoffLimit: 0',
      'spec.completionMode: Indexed',
      `${INDEXED}, spec.backoffLimitPerIndex: 1`,
    ],
    restartMissing: ['POD.restartPolicy: DROP', 'POD.restartPolicy: null'],
    restartRefused: ['POD.restartPolicy: Always', 'POD.restartPolicy: never'],
    restartWithPolicy: [`POD.restartPolicy: OnFailure, ${POLICY}`],
    nameSyntax: ['metadata.name: Migrate', 'metadata.name: a_b', 'metadata.name: a-', 'metadata.name: a..b'],
    nameLength: [named(64)],
    indexedName: [`${named(61)}, ${INDEXED}`, `metadata.name: a.b, ${INDEXED}`],
    selectorNotManual: [`${MANUAL}, spec.manualSelector: false`, `${MANUAL}, spec.manualSelector: DROP`],
    selectorMismatch: [
      'spec.manualSelector: true',
      `${MANUAL}, spec.selector.matchLabels.a: c`,
      `${MANUAL}, spec.selector: {matchExpressions: [{key: a, operator: DoesNotExist}]}`,
    ],
    reservedLabel: [
      'controller-uid',
      'job-name',
      'batch.kubernetes.io/controller-uid',
      'batch.kubernetes.io/job-name',
    ].map((key) => `spec.template.metadata.labels: {${key}: other}`),
    notString: [
      'metadata.labels.a: 1',
      'metadata.annotations.a: true',
      'spec.template.metadata.labels.a: 1.5',
      'spec.template.metadata.annotations.a: 1',
      'MAIN.env: [{name: A, value: 5432}]',
      'MAIN.args: [a, 1]',
      'MAIN.command: [true]',
      'POD.nodeSelector.a: true',
    ],
    labelLength: [`metadata.labels.a: ${'a'.repeat(64)}`],
    labelSyntax: ['spec.template.metadata.labels.a: 1.0.0+abc', 'metadata.labels.a: a-'],
    repeatedContainer: ['POD.containers.1: {name: main, image: a}', 'POD.initContainers: [{name: main, image: a}]'],
    noImage: ['MAIN.image: ""', 'MAIN.image: DROP'],
    noVolume: ['MAIN.volumeMounts: [{name: a, mountPath: /a}]'],
    twoValues: ['MAIN.env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]'],
    requestAboveLimit: ['MAIN.resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}'],
    negative: ['ttlSecondsAfterFinished', 'backoffLimit', 'activeDeadlineSeconds', 'parallelism', 'completions'].map(
      (key) => `spec.${key}: -1`,
    ),
    notNumber: ['spec.ttlSecondsAfterFinished: "60"', 'spec.activeDeadlineSeconds: 5m'],
    needsIndexed: ['spec.backoffLimitPerIndex: 1'],
    needsCompletions: ['spec.completionMode: Indexed, spec.parallelism: 2'],
  },
  CronJob: {
    valid: [
      named(52),
      'spec.jobTemplate.spec.manualSelector: false',
      'spec.jobTemplate.spec.template.metadata.labels: {job-name: other}',
      'spec.jobTemplate.metadata.labels: {a: a+b}',
      ...schedules(
        '*/5 0-23/2 1,15 JAN-dec sun-6',
        '0 0 ? * 0',
        '5/10 * * * *',
        '@daily',
        '@every 1h30m',
        ' 0  3 * * * ',
        '0 0 31 2 *',
      ),
      ...zones('Europe/Berlin', 'Etc/UTC', 'UTC', 'Asia/Kolkata', 'US/Eastern', 'Etc/GMT+5', 'CET'),
    ],
    restartMissing: ['spec.jobTemplate.spec.template.spec.restartPolicy: DROP'],
    nameLength: [named(53)],
    notString: ['spec.jobTemplate.metadata.labels.a: 1'],
    selectorInCronJob: [
      'spec.jobTemplate.spec.selector: {matchLabels: {a: b}}',
      'spec.jobTemplate.spec.manualSelector: true',
    ],
    schedule: [
      'spec.schedule: DROP',
      ...schedules(
        '0 0 3 * * *',
        '0 3 * *',
        '0 3 * * 7',
        '60 * * * *',
        '0 24 * * *',
        '0 0 0 * *',
        '0 0 * 13 *',
        '*/0 * * * *',
        '5-1 * * * *',
      ),
      ...schedules('0 0 L * *', '0 0 * * monday', 'CRON_TZ=UTC 0 3 * * *', 'TZ=UTC 0 3 * * *', '@reboot', '@every day'),
    ],
    timeZone: zones('Europe/Atlantis', 'europe/berlin', 'Europe/berlin', 'Local', 'PST', '+01:00', ''),
  },
};

export const jobCases = Object.entries(TABLE)
  .flatMap(([kind, rows]) =>
    Object.entries(rows).flatMap(([fault, edits]) => edits.map((edit) => ({ kind, fault, edit }))),
  )
  .map(({ kind, fault, edit }) => ({
    title: `${kind} ${fault}: ${edit}`,
    faults: fault === 'valid' ? [] : [fault],
    object: sample(kind, 'job', edit),
  }));

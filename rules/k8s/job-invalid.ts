import {
  COMMON_MESSAGES,
  type CommonFaultKind,
  defineRule,
  isOfJob,
  isOwn,
  type JobFaultKind,
  type Message,
  podOf,
  refusalReport,
  refusalsIn,
  refused,
} from '../../src/analysis/index.ts';

const messages = {
  ...COMMON_MESSAGES,
  restartMissing: refused(
    'the pod of {{object}} has no restartPolicy, and the default, Always, is not allowed',
    'add restartPolicy: Never, or OnFailure',
  ),
  restartRefused: refused('the pod of {{object}} cannot have restartPolicy {{value}}', 'use Never or OnFailure'),
  restartWithPolicy: refused(
    '{{object}} has a podFailurePolicy, which needs restartPolicy Never',
    'restartPolicy: Never',
  ),
  indexedName: refused(
    '{{object}} is Indexed, and the host name of its last pod, {{detail}}, is not a DNS label',
    'use a name without dots that leaves room for the index within 63 characters',
  ),
  selectorNotManual: refused(
    '{{object}} has a selector without manualSelector: true',
    'remove the selector: Kubernetes makes one',
  ),
  selectorMismatch: refused(
    "{{object}} has manualSelector, but no selector that matches its pod's labels",
    'remove manualSelector and the selector, or give the pod the labels that it selects',
  ),
  selectorInCronJob: refused(
    'the Jobs of {{object}} cannot have a {{detail}}',
    'remove selector and manualSelector: Kubernetes makes a selector for each Job',
  ),
  reservedLabel: refused(
    'the pod of {{object}} has the label {{detail}}, which Kubernetes sets to another value',
    'remove the label',
  ),
  notString: refused(
    '{{detail}} of {{object}} is a {{type}}, and must be a string',
    'put it in quotes{{#if templated}}, or pipe it to quote{{/if}}',
  ),
  labelsDropped: {
    problem: '{{detail}} of {{object}} is a {{type}}, and must be a string',
    effect: 'Flux applies the {{kind}} without any of its own labels',
    fix: 'put it in quotes',
  },
  notNumber: refused(
    '{{detail}} of {{object}} is the string "{{value}}", and must be a number',
    'write it without quotes or a unit',
  ),
  needsIndexed: refused(
    '{{object}} has backoffLimitPerIndex, but is not Indexed',
    'add completionMode: Indexed, or use backoffLimit',
  ),
  needsCompletions: refused(
    '{{object}} is Indexed and has parallelism, but no completions',
    'set completions to the number of indexes',
  ),
  schedule: refused(
    'the schedule "{{value}}" of {{object}} {{detail}}',
    'write minute, hour, day, month and weekday, as in "15 3 * * 0" for Sundays',
  ),
  timeZone: refused(
    '{{object}} has the unknown time zone "{{value}}"',
    'use a name of the tz database in its exact case, such as Europe/Berlin or Etc/UTC',
  ),
} satisfies Record<CommonFaultKind | JobFaultKind | 'misnamed' | 'labelsDropped', Message>;

export default defineRule({
  id: 'k8s/job-invalid',
  level: 'error',
  supersedes: ['helm/job-name-length', 'k8s/schema', 'k8s/unknown-field'],
  messages,
  objects: refusalsIn,
  *checkObject(refusal, world) {
    if (!isOfJob(refusal)) return;
    const { unit, object, fault } = refusal;
    const report = refusalReport<CommonFaultKind | JobFaultKind>(world, refusal);
    if (fault.kind === 'restartMissing' && fault.field.value === undefined)
      yield { ...report, at: podOf(object)?.at('spec').keyOrigin ?? fault.field };
    else if (fault.kind === 'notString' && unit?.deployer === 'flux' && isOwn(fault, 'labels'))
      yield { ...report, message: 'labelsDropped', blocks: undefined };
    else yield report;
  },
});

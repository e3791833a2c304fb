import { blockedBy } from '../../src/analysis/flux/order.ts';
import { isAssertion, isOpenChart, isSubmitted } from '../../src/analysis/submitted.ts';
import { faultsOfJob, type JobFault, type JobFaultKind } from '../../src/kube/job-faults.ts';
import { containersOf, podOf } from '../../src/kube/pods.ts';
import { STAND_IN_RELEASE } from '../../src/model/chart.ts';
import type { KubeObject } from '../../src/model/object.ts';
import { fileOf, originId } from '../../src/model/origin.ts';
import { defineRule, type Message, type Report } from '../../src/model/rule.ts';
import type { Unit, World } from '../../src/model/world.ts';

/** Faults that a present field has for want of another. */
const OMISSIONS: readonly JobFaultKind[] = ['noVolume', 'needsIndexed', 'needsCompletions', 'selectorMismatch'];

const refused = (problem: string, fix: string): Message => ({
  problem,
  effect: 'the API server refuses the {{kind}}, so every apply fails',
  fix,
});

const messages = {
  restartMissing: refused(
    'the pod of {{job}} has no restartPolicy, and the default, Always, is not allowed',
    'add restartPolicy: Never, or OnFailure',
  ),
  restartRefused: refused('the pod of {{job}} cannot have restartPolicy {{value}}', 'use Never or OnFailure'),
  restartWithPolicy: refused('{{job}} has a podFailurePolicy, which needs restartPolicy Never', 'restartPolicy: Never'),
  nameSyntax: refused(
    'the name of {{job}} is not a lower-case DNS subdomain',
    'use only a-z, 0-9, "-" and ".", with a letter or digit at each end',
  ),
  nameLength: refused(
    'the name of {{job}} has {{length}} characters, and a {{kind}} may have {{limit}}',
    'shorten it by {{excess}}',
  ),
  indexedName: refused(
    '{{job}} is Indexed, and the host name of its last pod, {{detail}}, is not a DNS label',
    'use a name without dots that leaves room for the index within 63 characters',
  ),
  selectorNotManual: refused(
    '{{job}} has a selector without manualSelector: true',
    'remove the selector: Kubernetes makes one',
  ),
  selectorMismatch: refused(
    "{{job}} has manualSelector, but no selector that matches its pod's labels",
    'remove manualSelector and the selector, or give the pod the labels that it selects',
  ),
  selectorInCronJob: refused(
    'the Jobs of {{job}} cannot have a {{detail}}',
    'remove selector and manualSelector: Kubernetes makes a selector for each Job',
  ),
  reservedLabel: refused(
    'the pod of {{job}} has the label {{detail}}, which Kubernetes sets to another value',
    'remove the label',
  ),
  notString: refused(
    '{{detail}} of {{job}} is a {{type}}, and must be a string',
    'put it in quotes{{#if templated}}, or pipe it to quote{{/if}}',
  ),
  labelsDropped: {
    problem: '{{detail}} of {{job}} is a {{type}}, and must be a string',
    effect: 'Flux applies the {{kind}} without any of its own labels',
    fix: 'put it in quotes',
  },
  labelLength: refused(
    'label {{detail}} of {{job}} has {{length}} characters, and a label may have {{limit}}',
    'shorten it by {{excess}}',
  ),
  labelSyntax: refused(
    'label {{detail}} of {{job}} cannot have the value {{value}}',
    'use only letters, digits, "-", "_" and ".", with a letter or digit at each end',
  ),
  repeatedContainer: refused('{{job}} has two containers named {{value}}', 'rename one of them'),
  noImage: refused('container {{detail}} of {{job}} has no image', 'give it one'),
  noVolume: refused(
    '{{job}} mounts {{value}}, and has no volume of that name',
    "add it to the pod's volumes, or remove the mount",
  ),
  twoValues: refused('variable {{detail}} of {{job}} has both value and valueFrom', 'keep one of them'),
  requestAboveLimit: refused(
    '{{job}} requests {{value}} of {{detail}}, above its limit of {{other}}',
    'lower the request or raise the limit',
  ),
  negative: refused('{{detail}} of {{job}} is negative', 'use 0 or more, or leave it out'),
  notNumber: refused(
    '{{detail}} of {{job}} is the string "{{value}}", and must be a number',
    'write it without quotes or a unit',
  ),
  needsIndexed: refused(
    '{{job}} has backoffLimitPerIndex, but is not Indexed',
    'add completionMode: Indexed, or use backoffLimit',
  ),
  needsCompletions: refused(
    '{{job}} is Indexed and has parallelism, but no completions',
    'set completions to the number of indexes',
  ),
  schedule: refused(
    'the schedule "{{value}}" of {{job}} {{detail}}',
    'write minute, hour, day, month and weekday, as in "15 3 * * 0" for Sundays',
  ),
  timeZone: refused(
    '{{job}} has the unknown time zone "{{value}}"',
    'use a name of the tz database in its exact case, such as Europe/Berlin or Etc/UTC',
  ),
} satisfies Record<JobFaultKind | 'labelsDropped', Message>;

const OTHER_END: Partial<Record<JobFaultKind, string>> = {
  restartWithPolicy: 'the policy',
  selectorMismatch: "the pod's labels",
  repeatedContainer: 'the first of that name',
  twoValues: 'its other source',
  requestAboveLimit: 'the limit',
};

export default defineRule({
  id: 'k8s/job-invalid',
  level: 'error',
  supersedes: ['helm/job-name-length'],
  messages,
  *check(world) {
    for (const unit of world.units()) {
      for (const object of unit.objects) {
        if (!object.is('batch', 'Job', 'CronJob') || !isSubmitted(unit, object) || isFragment(unit, object)) continue;
        for (const fault of faultsOfJob(object))
          if (isCertain(unit, object, fault)) yield report(world, unit, object, fault);
      }
    }
  },
});

/** A patch that no kustomization names looks like a Job that lacks nearly everything. */
function isFragment(unit: Unit, object: KubeObject): boolean {
  return (
    unit.open &&
    !isOpenChart(unit) &&
    containersOf(object).every((container) => container.at('image').value === undefined)
  );
}

function isCertain(unit: Unit, object: KubeObject, { kind, field, limit }: JobFault): boolean {
  const text = field.string() ?? '';
  if ((!field.present || OMISSIONS.includes(kind)) && isAssertion(unit, object)) return false;
  // A pipeline fills these in. Under Flux, the rules on substitution say why one was left.
  if (/\$[{(A-Z]|\{\{|<\w[\w-]*>|__\w+__/.test(text) && unit.open && !isOpenChart(unit)) return false;
  if (text.includes('${') && unit.deployer === 'flux') return false;
  if (kind === 'notString' && object.provenance.kustomized && isOwn(object, 'annotations', { kind, field }))
    return false;
  const standIns = unit.charts.some((chart) => chart.standInRelease) ? text.split(STAND_IN_RELEASE).length - 1 : 0;
  return limit === undefined || text.length - standIns * (STAND_IN_RELEASE.length - 1) > limit;
}

const isOwn = (object: KubeObject, map: 'labels' | 'annotations', { field }: JobFault): boolean =>
  object
    .at('metadata', map)
    .entries()
    .some(([, own]) => originId(own.origin) === originId(field.origin));

const SETTING_OF: Partial<Record<JobFaultKind, RegExp>> = {
  restartMissing: /Values[\w.]{0,200}restartPolicy/i,
  noVolume: /Values[\w.]{0,200}volumes/i,
};

/** A value that a chart's user must give leaves a hole in a text when it is empty, or leaves a whole key out. */
function awaitsValue({ repository }: World, { kind, field }: JobFault): boolean {
  const setting = SETTING_OF[kind];
  if (setting?.test(repository.textOf(fileOf(field.origin)) ?? '')) return true;
  if (!field.present) return field.value === null || !setting;
  return /^$|^[-._]|[-._]$|\.[-.]|-\./.test(field.string() ?? '?');
}

function report(world: World, unit: Unit, object: KubeObject, fault: JobFault): Report<keyof typeof messages> {
  const { kind, field, other, detail, limit } = fault;
  const value = field.text() ?? '';
  const isDropped = kind === 'notString' && unit.deployer === 'flux' && isOwn(object, 'labels', fault);
  const renames = kind === 'nameLength' || kind === 'indexedName' ? (object.provenance.renames ?? []) : [];
  const isUnset = field.value === undefined && kind === 'restartMissing';
  return {
    message: isDropped ? 'labelsDropped' : kind,
    data: {
      job: object.shortTitle.trim(),
      kind: object.kind,
      value,
      type: typeof field.value,
      templated: field.origin.kind === 'template',
      other: other?.text(),
      detail: detail ?? '',
      limit,
      length: value.length,
      excess: value.length - (limit ?? 0),
    },
    at: isUnset
      ? (podOf(object)?.at('spec').keyOrigin ?? field)
      : typeof field.value === 'object' && field.value
        ? field.keyOrigin
        : field,
    unit,
    object,
    subject: field,
    level: isOpenChart(unit) && awaitsValue(world, fault) ? 'warning' : 'error',
    related: [
      { at: other, label: OTHER_END[kind] ?? '' },
      ...renames.map(({ at, by }) => ({ at, label: `adds a ${by}` })),
    ],
    blocks: isDropped ? undefined : blockedBy(unit, 'applied'),
    fix: kind === 'notString' ? { safe: true, edits: [{ quote: field }] } : undefined,
  };
}

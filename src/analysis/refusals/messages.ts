import type { CommonFaultKind } from '../../kube/validation/faults.ts';
import type { Message } from '../../model/rule.ts';

const effect =
  '{{#if ofPods}}the API server refuses the {{kind}} or its pods' +
  '{{else if onDelete}}the API server refuses the {{kind}}, a hook, so deleting the release fails' +
  '{{else if onCreate}}the API server refuses to create the {{kind}}' +
  '{{else if until}}before Kubernetes {{until}} the API server refuses the {{kind}}' +
  '{{else}}the API server refuses the {{kind}}, so every apply fails{{/if}}';

export const refused = (problem: string, fix: string): Message => ({ problem, effect, fix });

/** The messages that `refusalReport` fills for objects of any kind. */
export const COMMON_MESSAGES = {
  missing: refused(
    '{{#if empty}}{{name}} of {{object}} is empty{{else}}{{object}} has no {{name}}{{/if}}{{#if detail}}, and {{detail}} needs it{{/if}}',
    '{{#if empty}}give it a value{{else}}add it{{/if}}',
  ),
  format: refused('{{name}} of {{object}} is "{{value}}", which is not {{detail}}', '{{advice}}'),
  keyFormat: refused('{{holder}} of {{object}} has the key "{{key}}", which is not {{detail}}', '{{advice}}'),
  mustBe: { problem: '{{name}} of {{object}} is {{value}}, and must be {{detail}}', effect },
  repeated: refused('{{object}} has {{value}} twice as {{name}}', 'change or remove one of them'),
  noChoice: refused('{{name}} of {{object}} has none of {{detail}}', 'add one of them'),
  forbidden: refused('{{object}} cannot have {{name}} {{detail}}', 'remove it'),
  fileMode: refused(
    '{{name}} of {{object}} is {{value}} in decimal, and the highest mode is 0777, or 511',
    '{{#if octal}}write 0{{value}}, or {{octal}} in decimal{{else}}use a mode from 0 to 0777, without setuid, setgid or sticky bits{{/if}}',
  ),
  nameSyntax: refused(
    'the name of {{object}} is not a lower-case DNS subdomain',
    'use only a-z, 0-9, "-" and ".", with a letter or digit at each end',
  ),
  nameLength: refused(
    'the name of {{object}} has {{length}} characters, and a {{kind}} may have {{limit}}',
    'shorten it by {{excess}}',
  ),
  labelLength: refused(
    'label {{detail}} of {{object}} has {{length}} characters, and a label may have {{limit}}',
    'shorten it by {{excess}}',
  ),
  labelSyntax: refused(
    'label {{detail}} of {{object}} cannot have the value {{value}}',
    'use only letters, digits, "-", "_" and ".", with a letter or digit at each end',
  ),
  repeatedContainer: refused('{{object}} has two containers named {{value}}', 'rename one of them'),
  noImage: refused(
    'container {{detail}} of {{object}} has no image',
    '{{#if patched}}if this patch is meant for container {{other}}, use that name; else give it an image{{else}}give it one{{/if}}',
  ),
  noVolume: refused(
    '{{object}} mounts {{value}}, and has no volume of that name',
    "add it to the pod's volumes, or remove the mount",
  ),
  twoValues: refused('variable {{detail}} of {{object}} has both value and valueFrom', 'keep one of them'),
  requestAboveLimit: refused(
    '{{object}} requests {{value}} of {{detail}}, above its limit of {{other}}',
    'lower the request or raise the limit',
  ),
  negative: refused('{{detail}} of {{object}} is negative', 'use 0 or more, or leave it out'),
  misnamed: {
    problem: '{{object}} has no field {{written}}',
    effect: 'the field is dropped, and without {{meant}} the API server refuses the {{kind}}',
    fix: 'write it as {{meant}}',
  },
} satisfies Record<CommonFaultKind | 'misnamed', Message>;

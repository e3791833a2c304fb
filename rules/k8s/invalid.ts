import {
  COMMON_MESSAGES,
  type CommonFaultKind,
  defineRule,
  isOfJob,
  type Message,
  type OtherFaultKind,
  refusalReport,
  refusalsIn,
  refused,
} from '../../src/analysis/index.ts';
import { PASTED_MESSAGES, pastedOutcome } from './invalid/pasted.ts';

const messages = {
  ...COMMON_MESSAGES,
  podsNotSelected: refused(
    "the selector of {{object}} {{#if detail}}asks for {{detail}}, which its pods do not have{{else}}does not match its pods' labels{{/if}}",
    'give the pod template the labels that are selected: the selector of a {{kind}} that exists cannot change',
  ),
  tooLarge: refused(
    '{{object}} holds {{detail}} bytes, and a {{kind}} may hold 1 MiB',
    'split it, compress it, or keep the data in a volume',
  ),
  notJson: refused(
    '{{key}} of {{object}} is not a JSON object, and {{detail}} needs one',
    'give it the content of a Docker config.json, encoded once under data or not at all under stringData',
  ),
} satisfies Record<CommonFaultKind | OtherFaultKind | 'misnamed', Message>;

export default defineRule({
  id: 'k8s/invalid',
  level: 'error',
  supersedes: ['k8s/schema', 'k8s/unknown-field'],
  messages: { ...messages, ...PASTED_MESSAGES },
  objects: refusalsIn,
  *checkObject(refusal, world) {
    if (refusal.fault.kind === 'pasted') {
      const outcome = pastedOutcome(refusal);
      if (outcome) yield { ...refusalReport(world, refusal, outcome.level), ...outcome };
    } else if (!isOfJob(refusal)) yield refusalReport<CommonFaultKind | OtherFaultKind>(world, refusal);
  },
});

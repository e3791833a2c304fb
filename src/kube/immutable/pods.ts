import type { JobSpec } from 'kubernetes-types/batch/v1.js';
import type { Field } from '../../model/field.ts';
import { startsWith } from '../../model/field-path.ts';
import type { KubeObject } from '../../model/object.ts';
import { mayEqual } from '../../model/unknown.ts';
import type { Difference } from '../differences.ts';
import { type Check, changeOf, frozen, inSpec, refusal } from './refusal.ts';

const JOB_FIELDS = [
  'selector',
  'completionMode',
  'podFailurePolicy',
  'successPolicy',
  'backoffLimitPerIndex',
  'managedBy',
] satisfies (keyof JobSpec)[];

const FREE_WHILE_SUSPENDED = [
  'metadata.labels',
  'metadata.annotations',
  'spec.nodeSelector',
  'spec.affinity.nodeAffinity',
  'spec.tolerations',
  'spec.schedulingGates',
];

const jobTemplate: Check = (update) => {
  const free = update.before.at('spec', 'suspend').value === true ? FREE_WHILE_SUSPENDED : [];
  const differences = changeOf(update, 'spec.template');
  return refusal(
    'spec.template',
    differences.filter(({ path }) => !free.some((prefix) => startsWith(path.slice(2), prefix.split('.')))),
  );
};

const jobCompletions: Check = (update) => {
  const [before, after] = [update.before.at('spec'), update.after.at('spec')];
  const completions = after.at('completions').value;
  const isElastic =
    after.at('completionMode').value === 'Indexed' && completions === (after.at('parallelism').value ?? 1);
  const wasDefault = !before.at('completions').present && !before.at('parallelism').present;
  return isElastic || after.at('parallelism').unknown || (wasDefault && completions === 1)
    ? []
    : frozen('spec.completions')(update);
};

const podSpec: Check = (update) => {
  const tolerations = (pod: KubeObject) => pod.at('spec', 'tolerations').items();
  const isSame = (a: Field, b: Field) =>
    ['key', 'operator', 'value', 'effect'].every((key) => mayEqual(a.at(key).text() ?? '', b.at(key).text() ?? ''));
  const keepsTolerations = tolerations(update.before).every((old) =>
    tolerations(update.after).some((kept) => isSame(old, kept)),
  );
  const isFree = ({ path, after }: Difference) =>
    (path.length === 4 && path[3] === 'image' && path[1] !== 'volumes') ||
    path[1] === 'activeDeadlineSeconds' ||
    (path[1] === 'schedulingGates' && !after.present) ||
    (path[1] === 'tolerations' && keepsTolerations);
  return refusal(
    'spec',
    changeOf(update, 'spec').filter((difference) => !isFree(difference)),
  );
};

export const jobChecks = [jobTemplate, jobCompletions, frozen(...inSpec(JOB_FIELDS))];

export const podChecks = [podSpec];

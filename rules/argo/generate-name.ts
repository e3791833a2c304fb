import {
  type ArgoUnit,
  argoHookOf,
  defineRule,
  hasDoubt,
  isJob,
  type KubeObject,
  optionInForce,
  type Report,
  unitsOf,
} from '../../src/analysis/index.ts';

const MAX_JOB_NAME = 63;
const COMMIT = 7;
/** The length of the two dashes and the Unix time that Argo CD adds to the name of a hook. */
const STAMP = 12;

export default defineRule({
  id: 'argo/generate-name',
  level: 'error',
  messages: {
    tracked: {
      problem: '{{kind}} {{prefix}} has only generateName, and Argo CD makes up names only for hooks',
      effect:
        '{{#if replaced}}with Replace=true each sync creates another, and none ever matches Git' +
        '{{else}}kubectl apply refuses an object without a name, so the sync fails{{/if}}',
      fix: 'make it a hook, or give it a name',
    },
    tooLong: {
      problem: 'the {{phase}} hook Job {{prefix}} gets a name of {{length}} characters, and the limit is 63',
      effect: 'Argo CD appends the commit, the phase and the time, and the API server refuses the Job',
      fix: 'shorten generateName to {{room}} characters',
    },
    shared: {
      problem: 'two {{phase}} hooks of kind {{kind}} have the generateName {{prefix}}, so both get one name',
      effect: 'Argo CD appends the same commit, phase and time to each, so only one of them can exist',
      fix: 'give each hook its own prefix',
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit) {
    const taken = new Map<string, KubeObject>();
    for (const object of unit.objects) {
      if (object.name || object.provenance.kustomized) continue;
      const report = faultOf(unit, object, taken);
      if (report) yield { ...report, unit, object };
    }
  },
});

function faultOf(
  unit: ArgoUnit,
  object: KubeObject,
  taken: Map<string, KubeObject>,
): Report<'tracked' | 'tooLong' | 'shared'> | undefined {
  const at = object.at('metadata', 'generateName');
  const prefix = at.text();
  if (!prefix) return undefined;
  const { kind } = object;
  const hook = argoHookOf(object);
  if (!hook) {
    const replaced = optionInForce(unit, object, 'Replace=true') !== undefined;
    return {
      message: 'tracked',
      data: { kind, prefix, replaced },
      level: replaced ? 'warning' : 'error',
      doubts: { 'open-input': 'warning' },
      at,
    };
  }
  // The name holds a short commit id only for a single source in Git. For others, that part is shorter or missing.
  const hasCommit = !unit.spec.at('sources').items().length && !unit.spec.at('source', 'chart').text();
  for (const phase of [...hook.types.keys()].filter((type) => type.includes('Sync'))) {
    const suffix = (hasCommit ? COMMIT : 0) + phase.length + STAMP;
    const length = prefix.length + suffix;
    if (isJob(object) && !at.unknown && length > MAX_JOB_NAME) {
      const level = hasDoubt(unit, 'open-input') && length - COMMIT <= MAX_JOB_NAME ? 'warning' : 'error';
      return { message: 'tooLong', data: { phase, prefix, length, room: MAX_JOB_NAME - suffix }, level, at };
    }
    const key = [object.group, kind, object.namespace, prefix, phase].join('/');
    const first = taken.get(key)?.at('metadata', 'generateName');
    if (first)
      return { message: 'shared', data: { phase, kind, prefix }, at, related: [{ at: first, label: 'the other' }] };
    taken.set(key, object);
  }
  return undefined;
}

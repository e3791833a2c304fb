import {
  defineRule,
  entriesOf,
  type Field,
  type Fix,
  fileOf,
  HELM_DELETE_POLICIES,
  HELM_HOOK,
  type HelmHook,
  HOOK_POLICY,
  HOOK_WEIGHT,
  helmHookOf,
  hookEvents,
  isInteger,
  isJob,
  isOneOf,
  type KubeObject,
  nearest,
  type ReleaseUnit,
  type Report,
  releasesIn,
  runsHooks,
} from '../../src/analysis/index.ts';

type Fault = Report<'event' | 'helm2' | 'weightType' | 'weight' | 'policy' | 'key' | 'podTemplate'> & {
  readonly subject: Field;
};

const KEYS = [HELM_HOOK, HOOK_WEIGHT, HOOK_POLICY];
const HELM_2_EVENTS = ['crd-install', 'test-failure'];
const DROPPED = 'Helm leaves {{object}} out of the release with only a log line, and exits 0';
const ENTRY = '{{#if entry}}"{{entry}}"{{else}}an empty entry{{/if}}';
const CORRECT =
  '{{#if meant}}write {{meant}}{{else if entry}}use one of {{words}}{{else}}remove the empty entry, or the annotation{{/if}}';

export default defineRule({
  id: 'helm/hook-invalid',
  level: 'error',
  supersedes: ['helm/hook-leftover', 'k8s/job-invalid'],
  messages: {
    event: { problem: `${ENTRY} is not a hook event`, effect: DROPPED, fix: CORRECT },
    helm2: {
      problem: '"{{entry}}" is a hook event only in Helm 2',
      effect: DROPPED,
      fix: '{{#if crd}}move the CRD to crds/{{else}}use "test", with a pod that succeeds{{/if}}',
    },
    weightType: {
      problem: 'the hook weight of {{object}} is not a string, as every annotation must be',
      effect: 'Helm cannot decode the hook, and the release fails',
      fix: 'quote it',
    },
    weight: {
      problem: 'the hook weight "{{weight}}" is not an integer',
      effect: 'Helm runs {{object}} at weight 0',
      fix: 'write a whole number in quotes, such as "-5"',
    },
    policy: {
      problem: `${ENTRY} is not a hook delete policy`,
      effect:
        'Helm ignores it{{#unless recreated}}, and no longer applies the default before-hook-creation, so the next run meets the old {{object}}{{/unless}}',
      fix: CORRECT,
    },
    key: {
      problem: 'Helm does not know the annotation {{key}}',
      effect: 'it has no effect on {{object}}',
      fix: 'write {{meant}}',
    },
    podTemplate: {
      problem: 'helm.sh/hook is on the pod template of {{object}}, where Helm does not look',
      effect: 'the Job is applied as a plain object, together with the workloads',
      fix: "move the annotation to the Job's own metadata",
    },
  },
  units: releasesIn,
  *checkUnit(unit) {
    if (!runsHooks(unit.release)) return;
    for (const object of unit.objects) {
      for (const fault of faultsOf(unit, object))
        yield { ...fault, data: { ...fault.data, object: `${object.kind} ${object.name}` }, unit, object };
    }
  },
});

function faultsOf(unit: ReleaseUnit, object: KubeObject): Fault[] {
  const hook = helmHookOf(object);
  if (hook?.dropped) return badEvent(unit, hook);
  return [...badKeys(object), ...(hook ? [...badWeight(object), ...badPolicy(hook)] : misplaced(object))];
}

/** The first entry that is none of `words`, and a fix if each such entry is close to one. */
function misspelt(annotation: Field, words: readonly string[], ignored: readonly string[] = []) {
  const wrong = entriesOf(annotation).filter((entry) => !isOneOf([...words, ...ignored], entry));
  const [entry] = wrong;
  if (entry === undefined) return undefined;
  const corrected = entriesOf(annotation)
    .filter(Boolean)
    .map((each) => nearest(each, words, 3));
  const fix: Fix = { safe: false, edits: [{ set: annotation, to: corrected.join(',') }] };
  const data = { entry, meant: nearest(entry, words, 3) ?? '', words: words.join(', ') };
  return {
    at: annotation,
    subject: annotation,
    data,
    fix: corrected.length && corrected.every(Boolean) ? fix : undefined,
  };
}

function badEvent(unit: ReleaseUnit, { annotation, object }: HelmHook): Fault[] {
  const unknown = misspelt(annotation, hookEvents, HELM_2_EVENTS);
  // Nothing that is deployed misses a test.
  const isTest = /\/templates\/tests?\//.test(`/${fileOf(object.origin)}`);
  if (unknown) return [{ ...unknown, message: 'event', level: isTest ? 'warning' : 'error' }];
  const entry = entriesOf(annotation)
    .find((each) => isOneOf(HELM_2_EVENTS, each))
    ?.toLowerCase();
  const crd = entry === 'crd-install';
  if (crd && unit.objects.some((other) => other.provenance.chartCrd && other.name === object.name)) return [];
  return [{ message: 'helm2', data: { entry, crd }, level: 'warning', at: annotation, subject: annotation }];
}

function badWeight(object: KubeObject): Fault[] {
  const at = object.annotation(HOOK_WEIGHT);
  const weight = at.text() ?? '';
  if (at.present && at.string() === undefined) {
    const fix = isInteger(weight) ? { safe: true, edits: [{ quote: at }] } : undefined;
    return [{ message: 'weightType', at, subject: at, fix }];
  }
  if (at.value === undefined || at.unknown || isInteger(weight)) return [];
  return [{ message: 'weight', data: { weight }, level: 'warning', at, subject: at }];
}

function badPolicy({ policy, policies }: HelmHook): Fault[] {
  const unknown = policy && !policy.unknown ? misspelt(policy, HELM_DELETE_POLICIES) : undefined;
  if (!unknown) return [];
  const data = { ...unknown.data, recreated: policies.includes('before-hook-creation') };
  return [{ ...unknown, message: 'policy', data, level: policies.length ? 'warning' : 'error' }];
}

function badKeys(object: KubeObject): Fault[] {
  return object
    .at('metadata', 'annotations')
    .entries()
    .flatMap(([key, subject]) => {
      const meant = KEYS.includes(key) ? undefined : nearest(key, KEYS);
      if (!meant) return [];
      const at = subject.keyOrigin;
      // A hook runs again at each upgrade, and its policy deletes it.
      const safe = meant === HOOK_WEIGHT;
      const fix = object.annotation(meant).present ? undefined : { safe, edits: [{ replace: at, text: meant }] };
      return [{ message: 'key', data: { key, meant }, level: 'warning', at, subject, fix }];
    });
}

function misplaced(object: KubeObject): Fault[] {
  const subject = object.at('spec', 'template', 'metadata', 'annotations', HELM_HOOK);
  return isJob(object) && subject.present
    ? [{ message: 'podTemplate', level: 'warning', at: subject.keyOrigin, subject }]
    : [];
}

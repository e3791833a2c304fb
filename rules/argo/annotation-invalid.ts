import {
  ARGO_DELETE_POLICIES,
  ARGO_HOOK,
  argoHookOf,
  atLeast,
  DELETE_POLICY,
  defineRule,
  type Field,
  type Fix,
  HELM_DELETE_POLICY,
  HELM_HOOK,
  hasPolicy,
  helmHookWords,
  helmMeaning,
  hookTypes,
  isInteger,
  itemsOf,
  type KubeObject,
  type Level,
  mayDestroy,
  nearest,
  objectsOf,
  type Report,
  SYNC_OPTIONS,
  SYNC_WAVE,
  unitsOf,
  type Version,
  type World,
  waveOf,
} from '../../src/analysis/index.ts';
import { keyMeantBy, misplacedIn } from './annotation-invalid/annotations.ts';
import { refusalOfNull } from './annotation-invalid/tracking.ts';

const SINCE = new Map([
  ['PostDelete', '2.10'],
  ['PreDelete', '3.3'],
]);
const HOOK_EFFECT =
  '{{#if dropped}}{{object}} is never applied, and the Application still shows Synced' +
  '{{else}}Argo CD ignores it without a message{{/if}}';
const WRITE = '{{#if meant}}write {{meant}}{{else}}use {{choices}}{{/if}}';

export default defineRule({
  id: 'argo/annotation-invalid',
  level: 'error',
  supersedes: ['k8s/schema'],
  messages: {
    hook: { problem: '"{{word}}" is not a hook that Argo CD knows', effect: HOOK_EFFECT, fix: WRITE },
    tooNew: {
      problem: '{{word}} hooks came in Argo CD {{since}}, and this is {{version}}',
      effect: HOOK_EFFECT,
      fix: 'upgrade Argo CD, or do this work in another way',
    },
    policy: {
      problem: '"{{word}}" is not a hook delete policy that Argo CD knows',
      effect: 'Argo CD ignores it, which leaves {{object}} with {{list policies}}',
      fix: WRITE,
    },
    wave: {
      problem: 'the sync-wave "{{word}}" is not an integer',
      effect: 'Argo CD puts {{object}} in wave {{wave}}',
      fix: WRITE,
    },
    notString: {
      problem: 'the annotation {{key}} is {{type}}, and must be a string',
      effect: 'Argo CD cannot generate or apply the manifests, so the Application does not sync',
      fix: 'write it as a quoted string',
    },
    key: {
      problem: 'Argo CD does not know the annotation {{key}}',
      effect: 'it has no effect on {{object}}',
      fix: 'write {{meant}}',
    },
    place: {
      problem: '{{key}} is {{place}} of {{object}}, where Argo CD does not read it',
      fix: "move it to the object's own metadata.annotations",
    },
  },
  objects: objectsOf(unitsOf('argo')),
  *checkObject({ object, unit }, world) {
    for (const report of faultsOf(object, unit.version, world))
      yield { ...report, data: { ...report.data, object: object.shortTitle }, unit, object };
  },
});

type Fault = Report<'hook' | 'tooNew' | 'policy' | 'wave' | 'notString' | 'key' | 'place'>;

function* faultsOf(object: KubeObject, version: Version, world: World): Generator<Fault> {
  for (const [key, field] of object.at('metadata', 'annotations').entries()) {
    const meant = keyMeantBy(key);
    const level = refusalOf(object, field, version, world);
    if (level) yield { ...notString(key, field), level };
    else if (meant) yield wrongKey(object, key, field, meant);
    else if (field.unknown) continue;
    else if (key === SYNC_WAVE) yield* wrongWave(object, field);
    else if (key === ARGO_HOOK || key === HELM_HOOK) yield* wrongHooks(object, key, field, version);
    else if (key === DELETE_POLICY || key === HELM_DELETE_POLICY) yield* wrongPolicies(object, key, field);
  }
  for (const { key, field, place } of misplacedIn(object)) {
    const level = key === SYNC_WAVE ? 'note' : 'warning';
    yield { message: 'place', data: { key, place }, level, at: field.keyOrigin, subject: field };
  }
}

/** How sure it is that Argo CD refuses a value for not being a string. kustomize turns any into one. */
function refusalOf(object: KubeObject, { value }: Field, version: Version, world: World): Level | undefined {
  if (typeof value === 'string' || object.provenance.kustomized) return undefined;
  return value === null ? refusalOfNull(object, version, world) : 'error';
}

function notString(key: string, field: Field): Fault {
  const { value } = field;
  const compound = Array.isArray(value) ? 'a list' : 'a mapping';
  const type = typeof value === 'object' ? compound : `a ${typeof value}`;
  const fix =
    typeof value === 'number' || typeof value === 'boolean' ? { safe: true, edits: [{ quote: field }] } : undefined;
  return { message: 'notString', data: { key, type: value === null ? 'null' : type }, at: field, subject: field, fix };
}

function wrongKey(object: KubeObject, key: string, field: Field, meant: string): Fault {
  const right = object.annotation(meant);
  // A hook runs again at each sync, and its policy deletes it.
  const safe = meant === SYNC_WAVE || (meant === SYNC_OPTIONS && !mayDestroy(field.text() ?? ''));
  return {
    message: 'key',
    data: { key, meant },
    level: right.value === field.value ? 'note' : 'warning',
    at: field.keyOrigin,
    subject: field,
    fix: right.present ? undefined : { safe, edits: [{ replace: field.keyOrigin, text: meant }] },
  };
}

function* wrongWave(object: KubeObject, field: Field): Generator<Fault> {
  const word = field.text() ?? '';
  if (isInteger(word)) return;
  const { wave } = waveOf(object);
  const meant = word.trim() && Number.isSafeInteger(Number(word)) ? String(Number(word)) : undefined;
  yield {
    message: 'wave',
    data: { word, wave, meant: meant && `"${meant}"`, choices: 'a whole number, such as "1" or "-1"' },
    level: !word.trim() || Number(word) === wave ? 'note' : 'warning',
    at: field,
    subject: field,
    fix: meant === undefined ? undefined : { safe: false, edits: [{ set: field, to: meant }] },
  };
}

/** The items of an annotation that are not among `words`, each with the one that was probably meant. */
function unknownItems(field: Field, words: readonly string[]) {
  const items = itemsOf(field);
  return (items.length ? items : [''])
    .filter((word) => !words.includes(word))
    .map((word) => {
      const translated = words.find((known) => known === helmMeaning(word) || helmMeaning(known) === word);
      const meant = translated ?? nearest(word, words);
      const at = word ? field.within(word) : field.origin;
      const fix: Fix | undefined = meant ? { safe: false, edits: [{ replace: at, text: meant }] } : undefined;
      return { word, meant, meaning: meant && (helmMeaning(meant) ?? meant), at, subject: field, fix };
    });
}

function* wrongHooks(object: KubeObject, key: string, field: Field, version: Version): Generator<Fault> {
  const hook = argoHookOf(object);
  // Helm's annotation is not read once Argo CD's own gives a phase.
  if (!hook || (key === HELM_HOOK && hook.annotation.value !== field.value)) return;
  const isKnown = (type: string) => atLeast(version, SINCE.get(type) ?? '0');
  const given: string[] = [...hook.types.keys()].filter(isKnown);
  const dropped = given.length === 0;
  const words = key === ARGO_HOOK ? hookTypes : helmHookWords.hooks;
  for (const { word, meant, meaning, ...where } of unknownItems(field, words)) {
    const level = levelOfHook({ word, meant, meaning }, given);
    const choices =
      key === ARGO_HOOK ? 'PreSync, Sync, PostSync, SyncFail or Skip' : 'a Helm event such as pre-upgrade';
    yield { message: 'hook', data: { word, meant, choices, dropped }, level, ...where };
  }
  for (const word of key === ARGO_HOOK ? itemsOf(field).filter((item) => !isKnown(item)) : []) {
    const data = { word, since: SINCE.get(word), version: version.number, dropped };
    yield { message: 'tooNew', data, level: dropped ? 'error' : 'warning', at: field.within(word), subject: field };
  }
}

/** `given` are the object's valid hook values. */
function levelOfHook(
  { word, meant = '', meaning = '' }: Record<string, string | undefined>,
  given: readonly string[],
): Level {
  if (given.length) return !word || given.includes(meaning) ? 'note' : 'warning';
  // If a test, a rollback hook or `Skip` was meant, the object would not be applied with the right spelling either.
  return /^(Skip|test|.*-rollback)/.test(meant) ? 'note' : 'error';
}

function* wrongPolicies(object: KubeObject, key: string, field: Field): Generator<Fault> {
  const hook = argoHookOf(object);
  if (key === HELM_DELETE_POLICY && !hook?.types.size) return;
  const policies: string[] = ARGO_DELETE_POLICIES.filter((policy) => hook && hasPolicy(hook, policy));
  const words = key === DELETE_POLICY ? ARGO_DELETE_POLICIES : helmHookWords.policies;
  for (const { word, meant, meaning, ...where } of unknownItems(field, words)) {
    yield {
      message: 'policy',
      data: { word, meant, choices: words.join(', '), policies: policies.length ? policies : ['no policy'] },
      level: !word || policies.includes(meaning ?? '') ? 'note' : 'warning',
      ...where,
    };
  }
}

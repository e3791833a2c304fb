import {
  blockedBy,
  defineRule,
  doubtsOfVersion,
  isBuiltInGroup,
  isSubmitted,
  type KubeObject,
  memoize,
  type Report,
  type Unit,
  type Unserved,
  unservedIn,
  type Version,
  versionOf,
  type World,
} from '../../src/analysis/index.ts';

const effect = 'the apply fails with "no matches for kind"';

export default defineRule({
  id: 'k8s/api-version',
  level: 'error',
  doubts: { 'version-assumed': 'warning' },
  messages: {
    wrongGroup: {
      problem: '{{kind}} is in {{served}}, not {{written}}',
      effect,
      fix: 'apiVersion: {{served}}',
    },
    wrongVersion: {
      problem: 'Kubernetes {{target}} serves {{kind}} as {{served}}, not {{written}}',
      effect,
      fix: 'apiVersion: {{served}}{{#if assumed}}, or give the version of your cluster with --kube-version{{/if}}',
    },
    removed: {
      problem: '{{written}} {{kind}} was removed in Kubernetes {{release}}',
      effect: `on {{target}}{{#if assumed}}, which is assumed,{{/if}} ${effect}`,
      fix: '{{#if served}}move to {{served}}, whose fields may differ{{else}}remove it: the kind has no successor{{/if}}',
    },
    tooNew: {
      problem: '{{written}} {{kind}} needs Kubernetes {{release}}',
      effect: `on {{target}} ${effect}`,
      fix: '{{#if served}}use {{served}}, or {{/if}}upgrade the cluster and say so with --kube-version',
    },
    assumed: {
      problem: 'Kubernetes {{target}} is assumed, and it no longer serves the API versions of these objects',
      effect: `on that version ${effect}`,
      fix: 'give your version with --kube-version, or as versions.kube in .synclint.yaml; if it is {{target}}, update each object',
    },
  },
  checkObject: ({ object, unit }, world) =>
    isBuiltInGroup(object.group) ? faultsOf(unit, object, targetOf(world)) : [],
});

const targetOf = memoize((world: World) => versionOf('kube', world.givenVersions));

function* faultsOf(unit: Unit, object: KubeObject, version: Version): Generator<Report<Unserved['is'] | 'assumed'>> {
  const { number: target, assumed } = version;
  const at = object.at('apiVersion');
  const written = at.string() ?? '';
  const fault = unservedIn(target, written, object.kind);
  if (!fault || at.unknown || !isSubmitted(unit, object)) return;
  const { is, served, release } = fault;
  // Whoever writes a newer version has a newer cluster than the one that is assumed.
  if (assumed && is === 'tooNew') return;
  const label = `${written} ${object.kind}, removed in ${release}${served ? `; use ${served}` : ''}`;
  yield {
    message: is,
    data: { kind: object.kind, written, served, release, target, assumed },
    at,
    unit,
    object,
    restsOn: is === 'wrongGroup' ? [] : doubtsOfVersion(version),
    blocks: blockedBy(unit, 'applied'),
    cause: assumed && is === 'removed' ? { key: target, message: 'assumed', label } : undefined,
    // The fields of a beta version may differ from those of its successor.
    fix:
      is === 'wrongGroup' && !/alpha|beta/.test(written) ? { safe: true, edits: [{ set: at, to: served }] } : undefined,
  };
}

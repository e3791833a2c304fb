import {
  blockedBy,
  type DeployerName,
  defineRule,
  describeUpdate,
  doubtAbout,
  holdsData,
  isJob,
  type RefusedUpdate,
  refusedUpdates,
} from '../../src/analysis/index.ts';

/** A Job that lives no longer than this has most likely gone by the time of the next deployment. */
const SHORT_TTL = 3600;

const HELM_FAILURE = 'the upgrade fails, after Helm has changed other objects';

const FAILURES: Record<DeployerName, string> = {
  flux: "Flux's dry run fails on every retry, and no workload of the Kustomization is updated",
  argo: "Argo CD's sync fails",
  helm: HELM_FAILURE,
  'helm-controller': HELM_FAILURE,
  none: 'the API server refuses the update',
};

const RECREATE: Record<DeployerName, string | undefined> = {
  flux: 'annotate it with kustomize.toolkit.fluxcd.io/force: enabled',
  argo: 'annotate it with argocd.argoproj.io/sync-options: Force=true,Replace=true',
  helm: undefined,
  'helm-controller': undefined,
  none: undefined,
};

const HAS_HOOKS: Record<DeployerName, boolean> = {
  flux: false,
  argo: true,
  helm: true,
  'helm-controller': true,
  none: false,
};

const problem = '{{object}} cannot be updated: {{change}}{{#if more}}, with {{more}} more in {{field}}{{/if}}';
const effect = '{{#if doubt}}{{doubt}}, {{/if}}{{failure}}';

export default defineRule({
  id: 'k8s/immutable-change',
  level: 'error',
  needsBase: true,
  supersedes: ['flux/job-without-force', 'argo/job-immutable', 'helm/job-immutable'],
  messages: {
    job: {
      problem,
      effect: `{{#if expires}}unless the old Job has passed its TTL of {{duration ttl}}, {{/if}}${effect}`,
      fix: 'give the Job a new name{{#if recreate}}, or {{recreate}}{{/if}}{{#if hookable}}, or make it a hook{{/if}}',
    },
    versionLabel: {
      problem,
      effect,
      fix: 'keep versions out of the labels in {{field}}; to deploy this change, give the {{kind}} a new name',
    },
    storage: { problem, effect, fix: 'undo the change, or add a {{kind}} with a new name and move the data to it' },
    growth: {
      problem: '{{object}} cannot grow, since its class does not allow volume expansion: {{change}}',
      effect,
      fix: 'set allowVolumeExpansion: true on the StorageClass if its driver supports that, or move the data to a new claim',
    },
    claimTemplates: {
      problem,
      effect,
      fix: 'undo the change and edit the claims themselves, or first run kubectl delete statefulset {{name}} --cascade=orphan',
    },
    other: {
      problem,
      effect,
      fix: 'undo the change, or give the {{kind}} a new name{{#if recreate}}, or {{recreate}} to have it deleted and made anew{{/if}}',
    },
  },
  load: refusedUpdates,
  *checkWorld(_world, updates) {
    for (const update of updates.filter(({ force }) => !force)) {
      const { unit, object } = update.after;
      const { data, ...places } = describeUpdate(update);
      const doubt = doubtAbout(unit);
      const ttl = isJob(object) ? update.before.object.at('spec', 'ttlSecondsAfterFinished').number() : undefined;
      const expires = ttl !== undefined;
      const ways = {
        recreate: RECREATE[unit.deployer],
        hookable: HAS_HOOKS[unit.deployer],
      };
      yield {
        ...places,
        message: messageFor(update),
        data: { ...data, ...ways, name: object.name, failure: FAILURES[unit.deployer], doubt, expires, ttl },
        level: expires && ttl <= SHORT_TTL ? 'note' : expires || doubt ? 'warning' : 'error',
        blocks: blockedBy(unit, 'applied'),
      };
    }
  },
});

function messageFor({ after: { object }, field, differences, growth }: RefusedUpdate) {
  if (growth) return 'growth';
  if (holdsData(object) || object.kind === 'PersistentVolume') return 'storage';
  const isVersionLabel = ({ path }: RefusedUpdate['difference']) =>
    /^(labels|matchLabels)$/.test(String(path.at(-2))) && /chart|version/i.test(String(path.at(-1)));
  if (differences.every(isVersionLabel)) return 'versionLabel';
  if (isJob(object)) return 'job';
  return field === 'spec.volumeClaimTemplates' ? 'claimTemplates' : 'other';
}

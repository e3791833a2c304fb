import {
  type ArgoUnit,
  applicationsOf,
  applyMethodOf,
  coverageOf,
  defineRule,
  isTracked,
  itemsOf,
  memoize,
  optionInForce,
  type World,
} from '../../src/analysis/index.ts';

/** What the API server adds to each claim template. */
const ADDED = Object.entries({ apiVersion: 'v1', kind: 'PersistentVolumeClaim' });

/** The key of `argocd-cmd-params-cm`, the controller's variable or its flag, however a file sets it. */
const TURNED_ON = /(?:diff\W+server\W+side|SERVER_SIDE_DIFF)\W+(?:value\W+)?true|--server-side-diff-enabled(?!=false)/;

export default defineRule({
  id: 'argo/claim-template-drift',
  level: 'warning',
  messages: {
    drift: {
      problem: 'a claim template of {{workload}} lacks {{list keys}}, which the API server adds',
      effect:
        'under ServerSideApply=true the Application stays OutOfSync{{#if heals}}, and selfHeal syncs it again and again{{/if}}',
      fix: 'write apiVersion: v1 and kind: PersistentVolumeClaim, or give the Application the compare option ServerSideDiff=true',
    },
  },
  units: applicationsOf,
  *checkUnit(unit, world) {
    for (const object of unit.objects) {
      if (!object.is('apps', 'StatefulSet') || !isTracked(object) || applyMethodOf(unit, object) !== 'server-side')
        continue;
      for (const [index, template] of object.at('spec', 'volumeClaimTemplates').items().entries()) {
        const isCompared = (key: string) =>
          coverageOf(world, unit, object, ['spec', 'volumeClaimTemplates', index, key]) === 'none';
        const missing = ADDED.filter(([key]) => !template.at(key).present && isCompared(key));
        if (!missing.length || template.unknown || diffsOnServer(world, unit)) continue;
        yield {
          message: 'drift',
          data: { workload: object.shortTitle, keys: missing.map(([key]) => key), heals: unit.automated?.selfHeal },
          at: template,
          unit,
          object,
          related: [{ at: optionInForce(unit, object, 'ServerSideApply=true'), label: 'server-side apply' }],
          // One compare option on the Application mends all its StatefulSets.
          cause: { key: unit.label },
          fix: { safe: true, edits: missing.map(([key, to]) => ({ set: template.at(key), to })) },
        };
      }
    }
  },
});

/** Follows `CompareAppState`: the Application's own choice comes before the installation's. */
function diffsOnServer(world: World, { declaration }: ArgoUnit): boolean {
  const annotation = declaration?.annotation('argocd.argoproj.io/compare-options');
  const options = annotation ? itemsOf(annotation) : [];
  if (options.includes('ServerSideDiff=false')) return false;
  return annotation?.unknown || options.includes('ServerSideDiff=true') || isTurnedOnAnywhere(world);
}

const isTurnedOnAnywhere = memoize(({ repository }: World): boolean =>
  repository.files.some(
    (file) => /\.(ya?ml|json|tf|sh|env|gotmpl)$/.test(file) && repository.mentions(file, TURNED_ON),
  ),
);

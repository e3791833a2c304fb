import { defineRule, GUESSES, isCrd, type KubeObject, unitsOf } from '../../src/analysis/index.ts';

const MAX_RELATED = 5;

const isClaim = (object: KubeObject) => object.is('', 'PersistentVolumeClaim');

const isCache = (object: KubeObject) => isClaim(object) && GUESSES.cacheClaim.test(object.name);

const problem = 'force: true lets Flux delete {{object}}{{#if more}} and {{more}} more like it{{/if}}';
const fix = 'remove force, and annotate only the Jobs kustomize.toolkit.fluxcd.io/force: enabled';

export default defineRule({
  id: 'flux/force-data-loss',
  level: 'warning',
  messages: {
    claim: {
      problem,
      effect:
        'after an edit that the API server refuses, such as a new storage class, Flux replaces the claim with an empty one',
      fix,
    },
    definition: {
      problem,
      effect:
        'after an edit that the API server refuses, Flux replaces the CRD, which deletes every object of its kind',
      fix,
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    if (!unit.force.value || !unit.force.at) return;
    const updated = unit.objects.filter((object) => unit.treatment(object).role === 'tracked');
    const exposed = [...updated.filter(isClaim), ...updated.filter(isCrd)];
    const [first] = exposed;
    if (!first) return;
    yield {
      message: isClaim(first) ? 'claim' : 'definition',
      data: { object: first.title, more: exposed.length - 1 },
      level: exposed.every(isCache) ? 'note' : undefined,
      at: unit.force.at,
      unit,
      object: exposed.length === 1 ? first : unit.declaration,
      // Each cluster has its own copy of a Kustomization.
      cause: { key: `${unit.label} ${first.title}` },
      related: exposed
        .slice(0, MAX_RELATED)
        .map((object) => ({ at: object.at('kind'), label: `${object.name} can be deleted` })),
    };
  },
});

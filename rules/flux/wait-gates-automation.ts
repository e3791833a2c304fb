import {
  awaitedBy,
  blockedBy,
  defineRule,
  dependentsOf,
  HELM_GROUP,
  IMAGE_GROUP,
  isWorkload,
  unitsOf,
} from '../../src/analysis/index.ts';

export default defineRule({
  id: 'flux/wait-gates-automation',
  level: 'warning',
  messages: {
    gates: {
      problem:
        'wait: true also waits for {{automation}}, so image automation decides whether {{#if app}}{{app}} counts as Ready{{else}}the dependents can start{{/if}}',
      effect:
        'one failed {{#if pushes}}registry scan or Git push{{else}}registry scan{{/if}} fails the Kustomization, though all that it runs is healthy',
      fix: 'move the image automation to a Kustomization of its own, or replace wait by healthChecks',
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    if (!unit.wait.at || !unit.wait.value) return;
    const awaited = awaitedBy(unit);
    const pusher = awaited.find((object) => object.is(IMAGE_GROUP, 'ImageUpdateAutomation'));
    const automation = pusher ?? awaited.find((object) => object.is(IMAGE_GROUP, 'ImageRepository', 'ImagePolicy'));
    if (!automation) return;
    const app = awaited.find((object) => isWorkload(object) || object.is(HELM_GROUP, 'HelmRelease'));
    const hasDependents = dependentsOf(unit).some(({ custom }) => !custom);
    if (!app && !hasDependents) return;
    yield {
      message: 'gates',
      level: pusher || hasDependents ? 'warning' : 'note',
      data: {
        automation: automation.title,
        app: app?.title,
        pushes: Boolean(pusher),
      },
      at: unit.wait.at,
      unit,
      object: unit.declaration,
      related: [{ at: automation.at('kind'), label: 'this is awaited too' }],
      blocks: blockedBy(unit),
    };
  },
});

import { appliedIn, applierOf, defineRule, fieldsAt, isMapping, podOf } from '../../src/analysis/index.ts';

export default defineRule({
  id: 'k8s/empty-pull-secret',
  level: 'warning',
  messages: {
    empty: {
      problem: '{{object}} has an entry without a name under imagePullSecrets',
      effect:
        'it is created, but under {{applier}} the next update fails with "does not contain declared merge key: name"',
      fix: 'give the name of a Secret, or leave the entry out',
    },
  },
  objects: appliedIn,
  *checkObject(applied) {
    const { unit, object } = applied;
    const pod = podOf(object);
    if (!pod || !unit) return;
    for (const entry of fieldsAt(pod, 'spec', 'imagePullSecrets', '*')) {
      if (!isMapping(entry.value) || entry.at('name').value) continue;
      const applier = applierOf(applied);
      const { role, recreated } = unit.treatment(object);
      // Only a patch that the client works out has to match the entry by its name.
      if (applier.isServerSide !== false || role !== 'tracked' || recreated) return;
      const at = entry.at('name').ifPresent() ?? entry;
      yield { message: 'empty', data: { object: object.shortTitle, applier: applier.name }, at, unit, object };
    }
  },
});

import {
  appliedBy,
  atLeast,
  blockedBy,
  defineRule,
  doubtsOfVersion,
  installationOf,
  unitsOf,
} from '../../src/analysis/index.ts';

export default defineRule({
  id: 'flux/rbac-name',
  level: 'error',
  doubts: { 'version-assumed': 'warning' },
  messages: {
    underscore: {
      problem: 'Flux {{version}} cannot keep {{object}} in its inventory, since the name has an underscore',
      effect: 'the Kustomization fails with "too many fields within", and neither prunes nor becomes Ready',
      fix: 'write a dash in its place, or upgrade to Flux 2.9',
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    const { version } = installationOf(unit.home);
    if (atLeast(version, '2.9')) return;
    for (const object of appliedBy(unit)) {
      if (object.group !== 'rbac.authorization.k8s.io') continue;
      const at = object.at('metadata', 'name');
      // Flux reads two underscores as a colon.
      if (at.unknown || !object.name.replaceAll('__', '').includes('_')) continue;
      yield {
        message: 'underscore',
        data: { object: object.shortTitle, version: version.number },
        at,
        unit,
        object,
        restsOn: doubtsOfVersion(version),
        related: [{ at: version.shownAt, label: 'this shows the version of Flux' }],
        blocks: blockedBy(unit),
      };
    }
  },
});

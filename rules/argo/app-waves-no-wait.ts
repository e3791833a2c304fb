import {
  applicationsOf,
  appliesTo,
  defineRule,
  groupBy,
  isApplication,
  isTracked,
  type KubeObject,
  repositorySettings,
  waveOf,
} from '../../src/analysis/index.ts';

export default defineRule({
  id: 'argo/app-waves-no-wait',
  level: 'note',
  messages: {
    noHealth: {
      problem: 'Application {{last}} is in a later wave than {{first}}, but does not wait for it',
      effect: 'Argo CD has no health check for Applications, so each wave passes as soon as they are created',
      fix: 'add resource.customizations.health.argoproj.io_Application to argocd-cm',
    },
    generated: {
      problem: 'ApplicationSet {{set}} gives its Applications different waves, which nothing reads',
      effect: 'waves order the objects of a sync, and a set creates its Applications all at once, without one',
      fix: "order them with the set's RollingSync strategy",
    },
  },
  units: applicationsOf,
  *checkUnit(unit, world) {
    const span = spanOf(unit.objects.filter(isApplication).filter(isTracked));
    if (!span || appliesTo(repositorySettings(world).health, span.last)) return;
    const { first, last, at } = span;
    const related = [{ at: first.at('metadata', 'name'), label: 'it is not waited for' }];
    yield { message: 'noHealth', data: { first: first.name, last: last.name }, at, unit, object: last, related };
  },
  *checkWorld(world) {
    for (const [set, units] of groupBy(applicationsOf(world), (unit) => unit.set)) {
      if (!set || set.at('spec', 'strategy', 'type').value === 'RollingSync') continue;
      const span = spanOf(units.flatMap((unit) => unit.declaration ?? []));
      const unit = units.find(({ declaration }) => declaration === span?.last);
      if (span)
        yield { message: 'generated', data: { set: set.name }, level: 'warning', at: span.at, unit, object: set };
    }
  },
});

/** The earliest and the latest Application, if their waves differ. */
function spanOf(applications: readonly KubeObject[]) {
  const sorted = applications
    .map((object) => ({ object, ...waveOf(object) }))
    .filter(({ wave }) => !Number.isNaN(wave))
    .sort((a, b) => a.wave - b.wave);
  const [first, last] = [sorted[0], sorted.at(-1)];
  const at = sorted.findLast(({ waveAt }) => waveAt)?.waveAt;
  return first && last && at && first.wave < last.wave ? { first: first.object, last: last.object, at } : undefined;
}

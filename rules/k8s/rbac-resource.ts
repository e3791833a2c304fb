import {
  catalogueOf,
  deadEntriesIn,
  defineRule,
  grants,
  isSubmitted,
  levelInChart,
  objectsOfKind,
  onlySlipOf,
  respelling,
  uniqueBy,
} from '../../src/analysis/index.ts';

const effect = 'the API server accepts the {{kind}}, and this entry grants nothing';

export default defineRule({
  id: 'k8s/rbac-resource',
  level: 'warning',
  messages: {
    group: {
      problem: '{{role}} names the API group {{written}}, which does not exist',
      effect,
      fix: 'write "{{group}}"',
    },
    resource: {
      problem: '{{role}} names the resource {{written}}, which does not exist',
      effect,
      fix: 'write {{resource}}: RBAC knows a resource only by its exact plural, in lower case',
    },
    otherGroup: {
      problem: '{{role}} names {{written}} in a rule without its API group, "{{group}}"',
      effect,
      fix: 'list it in a rule with apiGroups: ["{{group}}"]',
    },
  },
  objects: objectsOfKind('rbac.authorization.k8s.io', 'Role', 'ClusterRole'),
  *checkObject({ object, unit }, world) {
    if (!isSubmitted(unit, object)) return;
    const rules = object.at('rules').items();
    const dead = rules.flatMap((rule) =>
      uniqueBy(
        deadEntriesIn(catalogueOf(world), rule).filter((entry) => !rules.some((other) => grants(other, entry))),
        ({ at }) => at,
      ),
    );
    if (!dead.length) return;
    const level = levelInChart(world, unit, unit.charts[0]?.directory);
    for (const { is, at, group, resource } of dead) {
      const data = { role: object.shortTitle, kind: object.kind, written: at.text(), group, resource };
      const meant = is === 'otherGroup' ? undefined : onlySlipOf(at.text() ?? '', [is === 'group' ? group : resource]);
      // The correction grants a right that nobody has had, such as a shell in every pod.
      yield { message: is, data, level, at, unit, object, subject: at, fix: respelling(at, at.text(), meant, false) };
    }
  },
});

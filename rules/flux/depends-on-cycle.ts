import { blockedBy, defineRule, type Wait } from '../../src/analysis/index.ts';
import { cyclesAmong } from './depends-on-cycle/cycles.ts';

const fix =
  '{{#if waits}}drop one of these dependencies, or replace the wait of {{waits}} by healthChecks{{else}}drop one of these dependencies{{/if}}';

export default defineRule({
  id: 'flux/depends-on-cycle',
  level: 'error',
  messages: {
    itself: {
      problem: '{{name}} depends on itself',
      effect: 'it waits for its own Ready condition, so a fresh cluster never applies it',
      fix: 'remove this entry; if it means one of the same name elsewhere, add that namespace',
    },
    cycle: {
      problem: 'these wait for each other: {{steps}}',
      effect: 'none of them becomes Ready on a fresh cluster, and a running one can stall at the next commit',
      fix,
    },
    onFreshCluster: {
      problem: 'on a fresh cluster these wait for each other: {{steps}}',
      effect: 'a cluster that already has all of them goes on working, but a new one never comes up',
      fix,
    },
  },
  *checkWorld(world) {
    for (const cycle of cyclesAmong(world.units('flux', 'helm-controller'))) {
      const [{ event, at }] = cycle;
      const { unit } = event;
      const waits = cycle.filter(({ because }) => because !== 'self');
      const onlyFresh = waits.some(({ because }) => because === 'parent');
      const members = new Set<unknown>(waits.map((wait) => wait.event.unit));
      yield {
        message: onlyFresh ? 'onFreshCluster' : waits.length === 1 ? 'itself' : 'cycle',
        level: onlyFresh ? 'warning' : 'error',
        data: {
          name: unit.name,
          steps: waits.map(describe).join('; '),
          waits: waits.find(({ because }) => because === 'wait')?.event.unit.name,
        },
        at: at?.at('name') ?? unit.declaredAt,
        unit,
        object: unit.declaration,
        subject: at,
        related: waits.slice(1).map((wait) => ({ at: placeOf(wait), label: describe(wait) })),
        blocks: blockedBy(unit, event.stage).filter((other) => !members.has(other)),
      };
    }
  },
});

const VERBS = {
  dependsOn: 'depends on',
  wait: 'waits for',
  healthChecks: 'checks the health of',
  parent: 'is applied by',
  self: 'is',
};

function describe({ event: { unit }, after: { unit: other }, because }: Wait): string {
  const alike = unit !== other && unit.name === other.name;
  return alike ? `${unit.label} ${VERBS[because]} ${other.label}` : `${unit.name} ${VERBS[because]} ${other.name}`;
}

const placeOf = ({ at, event }: Wait) => at?.at('name').ifPresent() ?? at ?? event.unit.declaredAt;

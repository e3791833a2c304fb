import {
  actionOf,
  atLeast,
  childPath,
  defineRule,
  invocationOf,
  type ReleaseUnit,
  releasesIn,
  type World,
} from '../../src/analysis/index.ts';

const effect = 'a changed default is ignored without a word, and a new nested one fails with a nil pointer';
const fix =
  '{{#if flag}}write --reset-then-reuse-values (Helm 3.14 and later){{else}}remove it, and write down every value that should last{{/if}}';

export default defineRule({
  id: 'helm/reuse-values',
  level: 'warning',
  doubts: { 'flags-unseen': 'off', 'trial-install': 'note' },
  messages: {
    local: {
      problem: 'upgrades keep the defaults of the installed chart, so edits to {{file}} are never deployed',
      effect,
      fix,
    },
    remote: {
      problem: 'upgrades take the newest version of the chart, but keep the defaults of the installed one',
      effect,
      fix,
    },
  },
  units: releasesIn,
  *checkUnit(unit, world) {
    const { value, at } = actionOf(unit, 'upgrade')?.reusesValues ?? {};
    const invocation = invocationOf(unit);
    if (!value || !at) return;
    const { chart, version } = unit.release;
    const file = ignoredDefaults(world, unit);
    if (!file && (chart.is !== 'remote' || chart.pinned)) return;
    const flag = invocation?.tool === 'helm';
    const edits = [{ replace: at.origin, text: '--reset-then-reuse-values' }];
    yield {
      message: file ? 'local' : 'remote',
      data: { file, flag },
      level: file ? 'warning' : 'note',
      at,
      unit,
      object: unit.declaration,
      fix: flag && atLeast(version, '3.14') ? { safe: false, edits } : undefined,
    };
  },
});

/** The `values.yaml` of a local chart, unless it is empty or is passed as values anyway. */
function ignoredDefaults(world: World, unit: ReleaseUnit): string | undefined {
  const { chart } = unit.release;
  if (chart.is !== 'local') return undefined;
  const file = childPath(chart.path, 'values.yaml');
  const hasKeys = /^[ \t]*(?!---|\{\})[^\s#]/m.test(world.repository.textOf(file) ?? '');
  return hasKeys && !invocationOf(unit)?.valueFiles.includes(file) ? file : undefined;
}

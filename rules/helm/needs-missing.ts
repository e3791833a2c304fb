import {
  defineRule,
  differByOneWord,
  nearest,
  onlySlipOf,
  qualifiedName,
  type Report,
  respelling,
  type UnmetNeed,
  unitsOf,
  type World,
} from '../../src/analysis/index.ts';

const effect = 'helmfile stops with "depend(s) on an undefined release", and deploys nothing from this file';

export default defineRule({
  id: 'helm/needs-missing',
  level: 'error',
  messages: {
    nearMiss: { problem: 'needs names release {{need}}, but there is only {{meant}}', effect, fix: 'write {{meant}}' },
    absent: {
      problem: 'needs names release {{need}}, which this helmfile does not have',
      effect,
      fix: 'correct the name, or remove the entry: needs does not reach into other helmfiles',
    },
  },
  units: unitsOf('helm'),
  *checkUnit(unit, world) {
    for (const need of unit.invocation?.unmetNeeds ?? []) {
      const fault = faultOf(world, need);
      if (fault) yield { ...fault, unit, subject: need.at };
    }
  },
});

function faultOf({ repository }: World, need: UnmetNeed): Report<'nearMiss' | 'absent'> | undefined {
  const { name, at, others, files } = need;
  const names = others.map((other) => other.name);
  const similar = nearest(name, names, name.length < 6 ? 1 : 2) ?? names.find((other) => differByOneWord(name, other));
  const meant = others.find((other) => other.name === similar);
  // Other values could take another branch of a template, and so declare the release.
  const texts = files.map((file) => repository.textOf(file) ?? '');
  const branches = texts.some((text) => /\{\{-?\s*(?:if|range|with|include|tpl|readFile)\b/.test(text));
  if (branches && !meant) return undefined;
  if (branches && similar !== name && texts.some((text) => text.includes(`name: ${name}\n`))) return undefined;
  const data = {
    need: qualifiedName(need),
    meant: meant && (meant.namespace || !need.namespace ? qualifiedName(meant) : `/${meant.name}`),
  };
  const only = onlySlipOf(name, names);
  const written = at.text() ?? '';
  return {
    message: meant ? 'nearMiss' : 'absent',
    data,
    level: branches ? 'warning' : 'error',
    at,
    related: [{ at: meant?.at, label: 'the release that it probably means' }],
    fix:
      only === meant?.name
        ? respelling(at, written, only && written.slice(0, -name.length) + only, !branches)
        : undefined,
  };
}

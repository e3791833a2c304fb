import {
  activeChecksOf,
  blockedBy,
  cannotExist,
  defineRule,
  type Edit,
  type FluxUnit,
  type HealthCheck,
  type MeantKind,
  meantKind,
  type Report,
  unitsOf,
} from '../../src/analysis/index.ts';

const effect =
  'the Kustomization looks for it until {{#if timeout}}its {{duration timeout}} timeout{{else}}its timeout{{/if}}, fails, and tries again for ever';
const fix = '{{#if apiVersion}}apiVersion: {{apiVersion}}, {{/if}}kind: {{kind}}';

const messages = {
  group: {
    problem: '{{kind}} is in {{apiVersion}}, not {{written}}, so this health check can never pass',
    effect,
    fix: 'apiVersion: {{apiVersion}}',
  },
  omitted: {
    problem: 'a health check without apiVersion is looked up in apps/v1, but {{kind}} is in {{apiVersion}}',
    effect,
    fix: 'add apiVersion: {{apiVersion}}',
  },
  kind: { problem: 'the kind is {{kind}}, not {{written}}, so this health check can never pass', effect, fix },
  lowerCase: {
    problem: 'the kind is {{kind}}, not {{written}}',
    effect: 'Flux finds the object, but judges it without the status reader that it has for a {{kind}}',
    fix,
  },
  impossible: {
    problem: '{{written}} has no kind {{kind}}, so this health check can never pass',
    effect,
    fix: 'write the apiVersion and kind that the object itself has',
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'flux/health-check-api-version',
  level: 'error',
  supersedes: ['flux/health-check-target'],
  messages,
  units: unitsOf('flux'),
  *checkUnit(unit) {
    for (const check of activeChecksOf(unit)) {
      const meant = meantKind(unit, check);
      const fault = meant ? mistaken(unit, check, meant) : impossible(check);
      if (!fault) continue;
      yield {
        ...fault,
        data: { ...fault.data, timeout: unit.timeout.value },
        unit,
        object: unit.declaration,
        subject: check.entry,
        blocks: fault.message === 'lowerCase' ? undefined : blockedBy(unit),
      };
    }
  },
});

function mistaken(unit: FluxUnit, check: HealthCheck, { group, kind, apiVersion, object }: MeantKind): Fault {
  const written = { apiVersion: check.entry.at('apiVersion'), kind: check.entry.at('kind') };
  const edits: Edit[] = [];
  if (group !== check.group) edits.push({ set: written.apiVersion, to: apiVersion });
  if (kind !== check.kind) edits.push({ set: written.kind, to: kind });
  const common = {
    related: [{ at: object?.at('apiVersion'), label: `the ${kind} that it means` }],
    fix: { safe: true, edits },
  };

  if (kind !== check.kind) {
    const resolves = group === check.group && check.kind === kind.toLowerCase();
    const data = { kind, written: check.kind, apiVersion: group !== check.group && apiVersion };
    return {
      ...common,
      message: resolves ? 'lowerCase' : 'kind',
      level: resolves ? 'warning' : 'error',
      data,
      at: written.kind,
    };
  }
  if (!written.apiVersion.text())
    return { ...common, message: 'omitted', data: { kind, apiVersion }, at: written.kind };
  // When both groups have that kind, a remote chart may make the one that is named.
  const mayBeUnseen = unit.cluster.scopeOf(check.group, kind) && unit.cluster.find(check).is === 'unknown';
  const data = { kind, apiVersion, written: written.apiVersion.text() };
  return { ...common, message: 'group', level: mayBeUnseen ? 'warning' : 'error', data, at: written.apiVersion };
}

function impossible(check: HealthCheck): Fault | undefined {
  if (!cannotExist(check)) return undefined;
  const written = check.entry.at('apiVersion').text() || 'apps/v1, the default apiVersion,';
  return { message: 'impossible', data: { kind: check.kind, written }, at: check.entry.at('kind') };
}

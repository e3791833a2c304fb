import {
  activeChecksOf,
  assessesHealth,
  awaitedBy,
  blockedBy,
  defineRule,
  dependentsOf,
  type Field,
  type FluxUnit,
  formatDuration,
  HELM_GROUP,
  isJob,
  KUSTOMIZE_GROUP,
  type KubeObject,
  parseDuration,
  unitNamed,
  unitsOf,
} from '../../src/analysis/index.ts';

const SHORT = 120;
const USUAL = 300;
/** Seconds for the other controller to notice the change, before its own timeout starts to run. */
const MARGIN = 60;
const SLOW_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'Job', 'HelmRelease'];

const effect =
  'a slow but sound rollout fails the Kustomization and raises an alert{{#if retry}}, and its dependents wait {{duration retry}} for the retry{{/if}}';
const fix = 'timeout: {{duration enough}}';

interface Limit {
  readonly object: KubeObject;
  readonly at: Field;
  readonly seconds: number;
}

export default defineRule({
  id: 'flux/timeout-too-short',
  level: 'note',
  messages: {
    belowInner: {
      problem:
        'the Kustomization gives up after {{duration timeout}}{{#if derived}}, which follows from its interval{{/if}}, but {{awaited}} may take {{duration inner}}',
      effect,
      fix,
    },
    fromInterval: {
      problem: 'with no timeout, this interval leaves {{awaited}} only {{duration timeout}} to become healthy',
      effect,
      fix,
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    const timeout = unit.timeout.value;
    const at = unit.timeout.at ?? unit.interval.at;
    if (timeout === undefined || !at || !assessesHealth(unit)) return;
    const derived = !unit.timeout.at;
    const [inner] = awaitedBy(unit)
      .flatMap((object) => limitsOn(unit, object))
      .filter(({ seconds }) => seconds > timeout)
      .sort((a, b) => b.seconds - a.seconds);
    const awaited = inner?.object ?? (derived && timeout < SHORT ? slowObjectOf(unit) : undefined);
    if (!awaited) return;
    const retry = dependentsOf(unit).some(({ custom }) => !custom) ? unit.retryInterval.value : undefined;
    const enough = inner ? Math.ceil(inner.seconds) + MARGIN : USUAL;
    yield {
      message: inner ? 'belowInner' : 'fromInterval',
      data: { timeout, derived, awaited: `${awaited.kind} ${awaited.name}`, inner: inner?.seconds, retry, enough },
      at,
      unit,
      object: unit.declaration,
      related: [{ at: inner?.at, label: 'the longer limit' }],
      blocks: blockedBy(unit),
      fix: { safe: false, edits: [{ set: unit.spec.at('timeout'), to: formatDuration(enough) }] },
    };
  },
});

const slowObjectOf = (unit: FluxUnit) =>
  [...awaitedBy(unit), ...activeChecksOf(unit)].find(({ kind }) => SLOW_KINDS.includes(kind));

/** Only limits that someone wrote: a default says nothing about how long the work takes. */
function limitsOn(unit: FluxUnit, object: KubeObject): Limit[] {
  const limit = (at: Field, seconds = parseDuration(at.string())) =>
    seconds === undefined ? [] : [{ object, at, seconds }];
  const spec = object.at('spec');
  if (isJob(object)) return limit(spec.at('activeDeadlineSeconds'), spec.at('activeDeadlineSeconds').number());
  if (object.is(HELM_GROUP, 'HelmRelease'))
    return [spec, spec.at('install'), spec.at('upgrade')].flatMap((settings) => limit(settings.at('timeout')));
  const child = object.is(KUSTOMIZE_GROUP, 'Kustomization') ? unitNamed(unit.cluster, object) : undefined;
  return child?.deployer === 'flux' && assessesHealth(child) ? limit(spec.at('timeout')) : [];
}

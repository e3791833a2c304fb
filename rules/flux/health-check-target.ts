import {
  activeChecksOf,
  appliedBy,
  blockedBy,
  type Cluster,
  childrenOf,
  correctionFor,
  defineRule,
  type Edit,
  type FluxUnit,
  type HealthCheck,
  installationOf,
  isBuiltInGroup,
  isFluxGroup,
  isInFullView,
  isNamespacedOperatorKind,
  knownScope,
  linesOf,
  mayResolve,
  meantBy,
  memoize,
  type NearMiss,
  nearMisses,
  qualifiedName,
  type Report,
  unitsOf,
  type World,
} from '../../src/analysis/index.ts';

const FLUX_ITSELF = /-controller$|^source-watcher$|^flux-operator$/;

const effect = 'Flux waits for an object that never comes, and the Kustomization fails at every timeout';

const messages = {
  noNamespace: {
    problem: 'the health check for {{kind}} {{name}} has no namespace, and Flux gives it no default',
    effect: 'the check fails at once, so the Kustomization is never Ready',
    fix: '{{#if namespace}}add namespace: {{namespace}}{{else}}add the namespace of the {{kind}}{{/if}}',
  },
  nearMiss: {
    problem: 'this health check waits for {{kind}} {{name}}, but what is applied is {{meant}}',
    effect,
    fix: '{{key}}: {{value}}',
  },
  absent: {
    problem: 'this health check waits for {{kind}} {{name}}, which nothing in the cluster creates',
    effect,
    fix: 'correct the name, or remove the entry',
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'flux/health-check-target',
  level: 'error',
  messages,
  units: unitsOf('flux'),
  *checkUnit(unit, world) {
    for (const check of activeChecksOf(unit)) {
      const fault = faultOf(unit, check);
      if (!fault) continue;
      const fix = fault.fix && soundLines(world).has(check.entry) ? undefined : fault.fix;
      yield { ...fault, fix, unit, object: unit.declaration, subject: check.entry, blocks: blockedBy(unit) };
    }
  },
});

/** A fix must leave alone an entry that is right for another unit which shares its line. */
const soundLines = memoize((world: World) =>
  linesOf(
    world
      .units('flux')
      .flatMap((unit) => activeChecksOf(unit).flatMap((check) => (faultOf(unit, check) ? [] : check.entry))),
  ),
);

function faultOf(unit: FluxUnit, check: HealthCheck): Fault | undefined {
  const scope = unit.cluster.scopeOf(check.group, check.kind);
  const isNamespaced = scope ? scope === 'namespaced' : isNamespacedOperatorKind(check);
  if (isNamespaced && !check.namespace) return withoutNamespace(unit, check);
  // kustomize stamps a namespace on cluster-scoped objects too, where it means nothing.
  const reference = isNamespaced ? check : { ...check, namespace: undefined };
  if (mayResolve(unit.cluster, reference)) return undefined;
  const [miss, ...others] = nearMisses(reference, [unit, ...releasesOf(unit)].flatMap(appliedBy));
  if (miss) return misnamed(unit, check, miss, others.length === 0);
  if (!isCertainlyAbsent(unit, check)) return undefined;
  return { message: 'absent', data: { kind: check.kind, name: qualifiedName(check) }, at: check.entry.at('name') };
}

const releasesOf = (unit: FluxUnit) => childrenOf(unit).filter((child) => child.deployer === 'helm-controller');

function withoutNamespace(unit: FluxUnit, check: HealthCheck): Fault {
  const isNamed = ({ name, kind }: { name: string; kind: string }) => name === check.name && kind === check.kind;
  const own = [unit, ...releasesOf(unit)].flatMap(appliedBy).filter(isNamed);
  const [only, ...others] = own.length ? own : unit.cluster.all(check.group, check.kind).filter(isNamed);
  const written = others.length ? undefined : only?.at('metadata', 'namespace');
  const namespace = written?.text();
  return {
    message: 'noNamespace',
    data: { kind: check.kind, name: check.name, namespace },
    at: check.entry.at('name'),
    related: [{ at: written?.ifPresent(), label: `the namespace of the ${check.kind}` }],
    fix:
      namespace && !written?.unknown
        ? { safe: true, edits: [{ set: check.entry.at('namespace'), to: namespace }] }
        : undefined,
  };
}

function misnamed(unit: FluxUnit, check: HealthCheck, miss: NearMiss, isOnly: boolean): Fault {
  const { key, value } = correctionFor(miss);
  const edits: Edit[] = [{ set: check.entry.at(key), to: value }];
  if (miss.object.group !== check.group)
    edits.push({ set: check.entry.at('apiVersion'), to: miss.object.at('apiVersion').value });
  const staysRight = !miss.object.isHashed;
  return {
    message: 'nearMiss',
    data: { kind: check.kind, name: qualifiedName(check), meant: miss.object.title, key, value },
    at: check.entry.at(key),
    level: unit.cluster.closed && releasesOf(unit).every(isInFullView) ? 'error' : 'warning',
    related: [
      meantBy(miss),
      ...(miss.object.provenance.renames ?? []).map(({ at, by }) => ({ at, label: `this adds a ${by}` })),
    ],
    fix: isOnly && staysRight ? { safe: true, edits } : undefined,
  };
}

function isCertainlyAbsent({ cluster }: FluxUnit, { group, kind, namespace, name }: HealthCheck): boolean {
  const runsPods = (group === 'batch' && kind === 'Job') || (group === 'apps' && knownScope(group, kind) !== undefined);
  if (!runsPods || namespace?.startsWith('kube-') || !showsEveryWorkload(cluster)) return false;
  return namespace !== installationOf(cluster).namespace || !FLUX_ITSELF.test(name);
}

/** A remote chart or an operator can make workloads of any name. */
const showsEveryWorkload = memoize(
  (cluster: Cluster): boolean =>
    cluster.closed &&
    cluster.units.every(isInFullView) &&
    cluster.objects.every(({ group }) => isBuiltInGroup(group) || isFluxGroup(group)),
);

import {
  blockedBy,
  correctionFor,
  type Dependency,
  defineRule,
  dependenciesOf,
  findAll,
  hasDoubt,
  hasEntryPoint,
  howHidden,
  type KubeObject,
  linesOf,
  mayResolve,
  meantBy,
  memoize,
  nameFix,
  onlySlipOf,
  peersOf,
  qualifiedName,
  type Report,
  respelling,
  unitsOf,
  unresolved,
  type World,
} from '../../src/analysis/index.ts';
import { commentedOut, type Trace, traceOf } from './depends-on-missing/traces.ts';

const effect = 'Flux reports "dependency not found" every 30s, at the level info, and applies nothing';

const messages = {
  absent: {
    problem: 'dependsOn names {{kind}} {{name}}, which nothing in the cluster creates',
    effect,
    fix: 'correct the name, or remove the entry',
  },
  nearMiss: {
    problem: 'dependsOn names {{kind}} {{name}}, but there is only {{meant}}',
    effect,
    fix: '{{key}}: {{value}}',
  },
  commented: {
    problem: 'dependsOn names {{kind}} {{name}}, which is commented out',
    effect,
    fix: 'bring it back, or remove the entry',
  },
  unapplied: {
    problem: 'dependsOn names {{kind}} {{name}}, whose file nothing in this cluster applies',
    effect,
    fix: 'list that file under resources, or remove the entry',
  },
  removed: {
    problem: 'dependsOn names {{kind}} {{name}}, which this change removes',
    effect,
    fix: 'name what takes its place, or remove the entry',
  },
  otherKind: {
    problem: 'a {{kind}} can depend only on another {{kind}}, and {{name}} is a {{value}}',
    effect,
    fix: '{{#if release}}name a HelmRelease, or put the dependsOn on the Kustomization that applies this one{{else}}name a Kustomization that applies the HelmRelease and waits for it{{#if owner}}; {{owner}} applies it{{/if}}{{/if}}',
  },
  slash: {
    problem: 'Flux does not split {{name}} into a namespace and a name, so it finds no such {{kind}}',
    effect,
    fix: 'name: {{bare}}, namespace: {{namespace}}',
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'flux/depends-on-missing',
  level: 'error',
  messages,
  units: unitsOf('flux', 'helm-controller'),
  *checkUnit(unit, world) {
    for (const dependency of dependenciesOf(unit)) {
      const fault = faultOf(dependency, world);
      if (!fault) continue;
      const { entry } = dependency;
      const fix = fault.fix && soundLines(world).has(entry) ? undefined : fault.fix;
      const cause = { key: [fault.message, unit.home.name, dependency.kind, qualifiedName(dependency)].join(' ') };
      const blocks = blockedBy(unit, 'applied');
      yield { ...fault, fix, cause, unit, object: unit.declaration, subject: entry, blocks };
    }
  },
});

const faultOf = (dependency: Dependency, world: World): Fault | undefined =>
  dependency.name.includes('/') ? slashed(dependency) : missing(dependency, world);

/** A fix must leave alone an entry that is right for another unit which shares its line. */
const soundLines = memoize((world: World) =>
  linesOf(
    world
      .units('flux', 'helm-controller')
      .flatMap(dependenciesOf)
      .flatMap((dependency) => (faultOf(dependency, world) ? [] : dependency.entry)),
  ),
);

function slashed(dependency: Dependency): Fault {
  const { entry, kind, name, dependent } = dependency;
  const [namespace = '', bare = ''] = name.split('/').slice(-2);
  const edits = [
    { set: entry.at('name'), to: bare },
    { set: entry.at('namespace'), to: namespace },
  ];
  const resolves = !entry.at('name').unknown && mayResolve(dependent.home, { ...dependency, namespace, name: bare });
  return {
    message: 'slash',
    data: { kind, name, namespace, bare },
    at: entry.at('name'),
    fix: resolves ? { safe: true, edits } : undefined,
  };
}

function missing(dependency: Dependency, { base }: World): Fault | undefined {
  const { entry, kind, dependent } = dependency;
  const outcome = dependency.unit ? undefined : unresolved(dependent.home, dependency, dependent.declaration);
  if (!outcome) return inSpiteOfGaps(dependency, base);
  const { level } = outcome;
  const ofKind = outcome.misses.filter(({ differs }) => differs !== 'kind');
  // A Kustomization and the HelmRelease in it usually share a name, so the other kind is the last cause to suspect.
  const trace = ofKind.length ? undefined : traceOf(dependency, base);
  const misses = ofKind.length || trace ? ofKind : outcome.misses;
  const [miss] = misses;
  if (!miss) return traced(dependency, trace, level);
  const owner = dependent.home.ownerOf(miss.object);
  if (miss.differs === 'kind' && level !== 'error' && !showsOtherKind(dependency, miss.object))
    return inSpiteOfGaps(dependency, base);

  const { key, value } = correctionFor(miss);
  const isMoved = key === 'namespace';
  const isPlain = !miss.object.at('metadata', 'namespace').unknown;
  return {
    message: key === 'kind' ? 'otherKind' : 'nearMiss',
    level,
    data: {
      kind,
      name: qualifiedName(dependency),
      meant: miss.object.title,
      key,
      value,
      owner: owner?.label,
      release: kind === 'HelmRelease',
    },
    at: (isMoved && entry.at(key).ifPresent()) || entry.at('name'),
    related: misses.map(meantBy),
    fix:
      isMoved && isPlain && misses.length === 1
        ? { safe: true, edits: [{ set: entry.at(key), to: value }] }
        : nameFix(entry.at('name'), misses),
  };
}

/** Whatever applies a HelmRelease from out of view may well be a Kustomization of the same name. */
const showsOtherKind = ({ dependent, kind }: Dependency, object: KubeObject): boolean =>
  kind === 'HelmRelease' || peersOf(dependent.home).some((cluster) => cluster.ownerOf(object));

const LABELS = {
  commented: 'commented out here',
  unapplied: 'nothing in this cluster applies this',
  renamed: 'it probably means this one',
};

const relatedTo = (trace: Trace | undefined): Fault['related'] =>
  trace && trace.is !== 'removed' ? [{ at: trace.at, label: LABELS[trace.is] }] : undefined;

/**
 * Looks for a fault although part of the cluster is out of view. That excuses only a name which that part could
 * plausibly hold.
 */
function inSpiteOfGaps(dependency: Dependency, base: World | undefined): Fault | undefined {
  const { home } = dependency.dependent;
  if (dependency.unit?.home === home) return undefined;
  if (!mayResolve(home, dependency)) {
    const hidden = hasEntryPoint(home) ? howHidden(home, dependency) : 'possible';
    const trace = hidden === 'likely' ? undefined : traceOf(dependency, base);
    return trace || hidden === 'no' ? traced(dependency, trace, 'warning') : undefined;
  }
  // A file that is commented out of its kustomization still becomes a root, in a retired cluster.
  const found = hasDoubt(home, 'retired') ? [] : findAll(home, dependency);
  const trace =
    found.length && found.every(({ cluster }) => hasDoubt(cluster, 'retired')) ? commentedOut(dependency) : undefined;
  return trace && traced(dependency, trace, 'warning');
}

function traced(dependency: Dependency, trace: Trace | undefined, level: 'error' | 'warning'): Fault {
  const { kind, name, entry } = dependency;
  const meant = trace?.meant;
  return {
    message: trace?.is === 'renamed' ? 'nearMiss' : (trace?.is ?? 'absent'),
    level,
    data: { kind, name: qualifiedName(dependency), meant: meant?.title, key: 'name', value: meant?.name },
    at: entry.at('name'),
    related: relatedTo(trace),
    // What could not be seen may hold the name as it is written.
    fix: respelling(entry.at('name'), name, meant && onlySlipOf(name, [meant.name]), level === 'error'),
  };
}

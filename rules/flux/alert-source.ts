import {
  type Alert,
  alertsIn,
  candidatesFor,
  correctionFor,
  defineRule,
  type EventSource,
  fileOf,
  hasDoubt,
  installationOf,
  isGenerated,
  linesOf,
  mayResolve,
  mayShareNamespace,
  mayWatchUnseen,
  meantBy,
  memoize,
  nameFix,
  peersOf,
  qualifiedName,
  type Report,
  unresolved,
  type World,
  watches,
} from '../../src/analysis/index.ts';

const effect = 'the events are discarded, and the Alert shows no error';

const messages = {
  namespacePattern: {
    problem: 'the namespace of an event source is compared as it is, so {{pattern}} matches none',
    effect,
    fix: 'write one entry for each namespace',
  },
  namePattern: {
    problem: 'only the whole name * is a wildcard, so {{pattern}} matches nothing',
    effect,
    fix: "write one entry for each name, or use name: '*' with matchLabels",
  },
  crossNamespace: {
    problem: 'the controller runs with --no-cross-namespace-refs, so an Alert in {{own}} cannot watch {{namespace}}',
    effect,
    fix: 'put an Alert and its Provider in {{namespace}}',
  },
  absent: {
    problem: 'this Alert watches {{kind}} {{name}}, which nothing in the cluster creates',
    effect: 'the entry matches no event, and the Alert shows no error',
    fix: 'correct the name, or remove the entry',
  },
  nearMiss: {
    problem: 'this Alert watches {{kind}} {{name}}, but there is only {{meant}}',
    effect,
    fix: '{{key}}: {{value}}',
  },
  watchesNone: {
    problem:
      'this entry watches only {{where}}, which has no {{kind}}{{#if labelled}} with these labels{{/if}}, and no Alert watches {{unwatched}}',
    effect,
    fix: '{{#if namespaces}}add one entry for each namespace: {{list namespaces}}{{else}}correct matchLabels{{/if}}',
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'flux/alert-source',
  level: 'warning',
  messages,
  objects: alertsIn,
  *checkObject(alert, world) {
    for (const { source, dead } of checkedSourcesOf(alert)) {
      if (!dead || liveLines(world).has(source.entry)) continue;
      const fault = dead === 'empty' ? overlooking(alert, source) : dead;
      if (!fault) continue;
      // The Alerts of one file are usually copies of each other, and each names a namespace once for each kind.
      const cause = { key: [fault.message, fileOf(source.entry.origin), source.namespace, source.name].join(' ') };
      yield { ...fault, cause, unit: alert.unit, object: alert.object, subject: source.entry };
    }
  },
});

const checkedSourcesOf = memoize((alert: Alert) =>
  alert.sources.map((source) => ({ source, dead: refused(alert, source) ?? unmatched(alert, source) })),
);

/** An entry that several clusters share is sound if it matches something in one of them. */
const liveLines = memoize((world: World) =>
  linesOf(
    alertsIn(world)
      .flatMap(checkedSourcesOf)
      .flatMap(({ source, dead }) => (dead ? [] : source.entry)),
  ),
);

/** The fault of a source that can match no event, whatever the cluster holds. */
function refused({ object, cluster }: Alert, { entry, namespace, name }: EventSource): Fault | undefined {
  if (namespace?.includes('*'))
    return { message: 'namespacePattern', data: { pattern: namespace }, at: entry.at('namespace') };
  if (name !== '*' && name.includes('*'))
    return { message: 'namePattern', data: { pattern: name }, at: entry.at('name') };
  const lockdown =
    !mayShareNamespace(namespace, object.namespace) &&
    installationOf(cluster).flag('notification-controller', 'no-cross-namespace-refs');
  if (!lockdown) return undefined;
  const related = [{ at: lockdown.at, label: 'the flag is set here' }];
  return { message: 'crossNamespace', data: { own: object.namespace, namespace }, at: entry.at('namespace'), related };
}

/** A wildcard that matches nothing is `empty`, which is a fault only while something else goes unwatched. */
function unmatched(alert: Alert, source: EventSource): Fault | 'empty' | undefined {
  const { entry, group, kind, name } = source;
  if (
    !group ||
    !name ||
    kind === 'HelmChart' ||
    hasDoubt(alert.unit, 'open-input') ||
    isGenerated(alert.cluster, source)
  )
    return undefined;
  if (name === '*') {
    const matches = candidatesFor(alert, source).some((object) => watches(source, object));
    const watchesBootstrap = () =>
      !entry.at('matchLabels').present && mayResolve(alert.cluster, { ...source, name: 'flux-system' });
    return matches || watchesBootstrap() ? undefined : 'empty';
  }
  const outcome = unresolved(alert.cluster, source);
  if (!outcome) return undefined;
  const [miss] = outcome.misses;
  const named = { kind, name: qualifiedName(source) };
  if (!miss) return { message: 'absent', data: named, at: entry.at('name') };
  const { key, value } = correctionFor(miss);
  return {
    message: 'nearMiss',
    level: alert.sources.some((other) => watches(other, miss.object)) ? 'note' : 'warning',
    data: { ...named, meant: miss.object.title, key, value },
    at: (key === 'namespace' && entry.at(key).ifPresent()) || entry.at('name'),
    related: outcome.misses.map(meantBy),
    fix: nameFix(entry.at('name'), outcome.misses),
  };
}

function overlooking(alert: Alert, source: EventSource): Fault | undefined {
  if (mayWatchUnseen(alert, source)) return undefined;
  const peers = peersOf(alert.cluster);
  const sources = alertsIn(alert.cluster.world).flatMap((other) =>
    peers.includes(other.cluster) ? other.sources : [],
  );
  const unwatched = candidatesFor(alert, source).filter((object) => !sources.some((other) => watches(other, object)));
  const [first] = unwatched;
  if (!first) return undefined;
  const namespaces = new Set(
    unwatched.flatMap(({ namespace }) => (namespace && namespace !== source.namespace ? namespace : [])),
  );
  return {
    message: 'watchesNone',
    level: isSpare(alert, source) ? 'note' : 'warning',
    data: {
      kind: source.kind,
      where: source.namespace ?? 'its own namespace',
      labelled: source.entry.at('matchLabels').present,
      unwatched: `${qualifiedName(first)}${unwatched.length > 1 ? ` or ${unwatched.length - 1} more` : ''}`,
      namespaces: [...namespaces].sort(),
    },
    at: source.entry.at('kind'),
    related: [{ at: first.at('metadata', 'name'), label: 'no Alert watches this' }],
  };
}

/** An Alert that lists the cluster's namespaces one by one may well list one that has nothing of a kind yet. */
function isSpare(alert: Alert, source: EventSource): boolean {
  const { entry, kind, namespace = '' } = source;
  const isLive = (other: EventSource) => candidatesFor(alert, other).some((object) => watches(other, object));
  return (
    entry.at('namespace').present &&
    !entry.at('matchLabels').present &&
    namespace !== alert.object.namespace &&
    alert.cluster.find({ group: '', kind: 'Namespace', name: namespace }).is === 'found' &&
    alert.sources.some((other) => other.kind === kind && isLive(other))
  );
}

import {
  blockedBy,
  controllerOf,
  correctionFor,
  defineRule,
  describeEvidence,
  type Evidence,
  evidenceAgainst,
  flatMap,
  hasDoubt,
  hasEntryPoint,
  type Input,
  installationOf,
  isGenerated,
  isReplicated,
  isSuppliedByHand,
  type KubeObject,
  type Level,
  type Link,
  linksIn,
  type MessageData,
  mayBeCloned,
  mayEqual,
  mayResolve,
  mayShareNamespace,
  meantBy,
  type NearMiss,
  nameFix,
  onlySlipOf,
  qualifiedName,
  type Report,
  requiredInputsOf,
  respelling,
  respeltName,
  SOURCE_GROUP,
  type Supply,
  settledKeysOf,
  targetsOf,
  traceOf,
  unresolved,
  type World,
} from '../../src/analysis/index.ts';

const effect = '{{#if alert}}the Alert drops every event{{else}}the {{referrer}} never becomes Ready{{/if}}';

const messages = {
  absent: {
    problem: '{{key}} names {{kind}} {{name}}, which nothing in the cluster creates',
    effect,
    fix: 'correct the name, or add the {{kind}}',
  },
  nearMiss: {
    problem: '{{key}} names {{kind}} {{name}}, but there is only {{meant}}',
    effect,
    fix: '{{#if local}}create it in {{local}}, since {{key}} cannot leave its own namespace{{else}}{{wrong}}: {{value}}{{/if}}',
  },
  hashed: {
    problem: '{{key}} names {{kind}} {{name}}, but kustomize adds a hash to that name and does not update {{key}}',
    effect,
    fix: 'add a nameReference for {{key}} under configurations, or set disableNameSuffixHash on the generator',
  },
  bootstrap: {
    problem: '{{key}} names {{kind}} {{name}}, but the source that Flux is bootstrapped with is in flux-system',
    effect,
    fix: 'namespace: flux-system',
  },
  noKey: {
    problem: '{{kind}} {{name}} has no key {{valuesKey}}{{#if keys}}, only {{list keys}}{{/if}}',
    effect,
    fix: 'set valuesKey to a key that it has, or add the key',
  },
  unapplied: {
    problem: '{{key}} names {{kind}} {{name}}, which is written in {{file}}, but nothing applies that file',
    effect,
    fix: 'list the file in its kustomization',
  },
  removed: {
    problem: '{{key}} names {{kind}} {{name}}, but this change takes it away: it came from {{file}}',
    effect,
    fix: 'keep the {{kind}}, or change this reference too',
  },
  crossNamespace: {
    problem:
      '{{controller}} runs with --no-cross-namespace-refs, so a {{referrer}} in {{own}} cannot use {{kind}} {{name}}',
    effect,
    fix: 'add a {{kind}} to {{own}}, and name that',
  },
  gate: {
    problem: '{{key}} names {{kind}} {{name}}, but the ExternalArtifact feature gate of {{controller}} is off',
    effect,
    fix: 'give {{controller}} --feature-gates=ExternalArtifact=true; installing the source-watcher component does that',
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'flux/ref-missing',
  level: 'error',
  messages,
  objects: referencesIn,
  *checkObject({ link, object, unit }, world) {
    const fault = forbidden(link) ?? gated(link) ?? missing(world, link) ?? lackingKey(link);
    if (!fault || (['nearMiss', 'absent', 'unapplied'].includes(fault.message) && isSuppliedByHand(world, link)))
      return;

    const named = {
      key: link.key,
      kind: link.kind,
      name: qualifiedName(link),
      referrer: object.kind,
      alert: object.kind === 'Alert',
    };
    // Any other referrer holds up its Kustomization only if that waits for it.
    const blocks = unit?.declaration === object ? blockedBy(unit, 'applied') : undefined;
    const cause = {
      key: [fault.message, link.from.cluster.name, named.kind, named.name, fault.data?.valuesKey].join(' '),
    };
    yield { ...fault, data: { ...named, ...fault.data }, cause, unit, object, subject: link.entry, blocks };
  },
});

/** Each reference of a Flux object, with the object that makes it. */
function referencesIn(world: World) {
  const inputs = flatMap(world.units('flux', 'helm-controller'), requiredInputsOf);
  return [...linksIn(world), ...inputs].map((link) => ({ link, object: link.from.object, unit: link.from.unit }));
}

function forbidden(link: Link): Fault | undefined {
  const { cluster, object } = link.from;
  const controller = controllerOf(link);
  if (!controller || mayShareNamespace(link.namespace, object.namespace)) return undefined;
  const flag = installationOf(cluster).flag(controller, 'no-cross-namespace-refs');
  if (!flag) return undefined;
  const related = [{ at: flag.at, label: 'the flag is set here' }];
  return {
    message: 'crossNamespace',
    data: { controller, own: object.namespace },
    at: link.entry.at('namespace'),
    related,
  };
}

function gated(link: Link): Fault | undefined {
  const { cluster, object } = link.from;
  const controller = controllerOf(link);
  if (link.kind !== 'ExternalArtifact' || !['Kustomization', 'HelmRelease'].includes(object.kind)) return undefined;
  // A shard has a controller of its own, with its own flags.
  if (!controller || object.label('sharding.fluxcd.io/key').present) return undefined;
  const gate = installationOf(cluster).closedGate(controller, 'ExternalArtifact');
  return (
    gate && {
      message: 'gate',
      data: { controller },
      level: gate.certain ? undefined : 'warning',
      at: link.entry.at('kind'),
      related: [{ at: gate.at, label: "the controller's flags come from here" }],
    }
  );
}

function missing(world: World, link: Link | Input): Fault | undefined {
  const { cluster, unit } = link.from;
  if (hasDoubt(unit, 'open-input') || mayResolve(cluster, link) || isGenerated(cluster, link)) return undefined;
  const outcome = unresolved(cluster, link, link.from.object);
  const [miss] = outcome?.misses ?? [];
  if (outcome && miss) {
    if (outcome.misses.some((each) => mayStillResolve(link, each))) return undefined;
    return { ...misnamed(link, miss, outcome.level), fix: nameFix(link.entry.at('name'), outcome.misses) };
  }
  const trace = traced(world, link);
  // A source may have been made by hand, as the bootstrap source is.
  if (outcome)
    return {
      message: 'absent',
      ...trace,
      level: link.group === SOURCE_GROUP ? 'warning' : outcome.level,
      at: link.entry.at('name'),
    };
  const meansBootstrap = !hasEntryPoint(cluster) && link.kind === 'GitRepository' && link.name === 'flux-system';
  return meansBootstrap ? { message: 'bootstrap', level: 'warning', at: namespaceOrName(link) } : trace;
}

function mayStillResolve(link: Link, { object, differs }: NearMiss): boolean {
  // kustomize updates a reference to a renamed object only if both are in one namespace. An overlay that is out of view
  // may yet give the reference that namespace.
  if (differs === 'rename' && link.namespace === undefined && object.namespace !== undefined) return true;
  return isReplicated(object) || (differs === 'namespace' && mayBeCloned(link.from.cluster, object));
}

const namespaceOrName = ({ entry }: Link) => entry.at('namespace').ifPresent() ?? entry.at('name');

function misnamed(link: Link, miss: NearMiss, level: Level): Fault {
  const { key: wrong, value } = correctionFor(miss);
  const hashed = miss.differs === 'rename' && miss.object.isHashed;
  const staysLocal = !link.group || link.kind === 'Provider' || link.from.object.kind === 'HelmChart';
  return {
    message: hashed ? 'hashed' : 'nearMiss',
    level,
    data: { meant: miss.object.title, wrong, value, local: wrong === 'namespace' && staysLocal && link.namespace },
    at: wrong === 'namespace' ? namespaceOrName(link) : link.entry.at('name'),
    related: [meantBy(miss)],
  };
}

/** Looks for causes that a near miss does not cover: a name with a word too many, a file left out, a target removed. */
function traced(world: World, link: Link | Input): Fault | undefined {
  const { cluster } = link.from;
  const evidence = 'relation' in link ? evidenceAgainst(world, link) : traceOf(world, cluster, link);
  if (!evidence) return undefined;
  const { data, related } = describeEvidence(evidence);
  const isGone = evidence.is === 'unapplied' || evidence.is === 'removed';
  const meant = isGone ? {} : nearMissData(link, evidence);
  return {
    message: isGone ? evidence.is : 'nearMiss',
    level: 'warning',
    data: { ...data, ...meant },
    at: link.entry.at('name'),
    related,
    fix:
      evidence.is === 'spelling' && 'relation' in link
        ? respelling(link.entry.at('name'), link.name, respeltName(link))
        : undefined,
  };
}

function nearMissData(link: Link, { is, supply }: Extract<Evidence, { supply: Supply }>): MessageData {
  const wrong = is === 'kind' ? is : 'name';
  const meant = `${supply.kind} ${qualifiedName(supply)}`;
  return { meant, wrong, value: supply[wrong], local: is === 'namespace' && link.namespace };
}

function lackingKey(link: Link | Input): Fault | undefined {
  const at = 'keys' in link ? link.keys[0] : undefined;
  if (!('keys' in link) || !at || at.unknown) return undefined;
  const valuesKey = at.text() ?? '';
  const lookup = link.cluster.find(link);
  const targets = lookup.is === 'found' ? [] : targetsOf(link);
  const holders = lookup.is === 'found' ? [lookup.object] : targets.map(({ object }) => object);
  const keys =
    lookup.is === 'found' ? keysWithout(valuesKey, link, lookup.object) : settledKeysOf(link, targets, valuesKey);
  const related = holders.map((holder) => ({ at: holder.at('metadata', 'name'), label: `the ${holder.kind}` }));
  const level = lookup.is === 'found' ? 'error' : 'warning';
  return (
    keys && {
      message: 'noKey',
      level,
      data: { valuesKey, keys },
      at,
      related,
      fix: respelling(at, valuesKey, onlySlipOf(valuesKey, keys)),
    }
  );
}

/** The keys that helm-controller reads in a manifest, if `wanted` is not among them and nothing adds it later. */
function keysWithout(wanted: string, link: Input, object: KubeObject): string[] | undefined {
  const role = link.cluster.ownerOf(object)?.treatment(object).role;
  const mayBeFilledLater = () =>
    role === 'create-only' || role === 'skipped' || isGenerated(link.cluster, link) || isReplicated(object);
  const keys = ['data', 'stringData'].flatMap((section) => object.at(section).entries()).map(([key]) => key);
  return keys.some((key) => mayEqual(key, wanted)) || mayBeFilledLater() ? undefined : keys;
}

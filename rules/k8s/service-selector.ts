import {
  backendsOf,
  containsWords,
  defineRule,
  finalServicesOf,
  hasDoubt,
  isLongRunning,
  isSlip,
  isTarget,
  mayBeLabelledLater,
  maySelect,
  maySelectUnseenPods,
  mayServeHiddenPods,
  mayShareNamespace,
  portsOf,
  type Report,
  type Service,
  STAND_IN_RELEASE,
  servicesSelecting,
  targetPortOf,
  type Unit,
  unmetBy,
  type Workload,
  type World,
  workloadsIn,
  workloadsNear,
} from '../../src/analysis/index.ts';

const effect = 'the apply succeeds, and the Service has no endpoints';

const messages = {
  value: {
    problem: 'Service {{name}} selects {{key}}: {{wanted}}, but the pods of {{workload}} have {{key}}: {{actual}}',
    effect,
    fix: '{{key}}: {{actual}}',
  },
  label: {
    problem: 'Service {{name}} selects {{key}}: {{wanted}}, but the pods of {{workload}} have no such label',
    effect,
    fix: '{{#if similar}}select by {{similar}}{{else}}take it out of the selector{{/if}}, or add it to the pod template',
  },
  namespace: {
    problem: 'Service {{name}} is in namespace {{namespace}}, but the pods that it selects are in {{other}}',
    effect,
    fix: 'put it in the namespace of {{workload}}: a Service selects only pods of its own',
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'k8s/service-selector',
  level: 'warning',
  messages,
  *checkUnit(unit, world) {
    for (const service of finalServicesOf(unit)) {
      if (backendsOf(unit, service).length || mayServeHiddenPods(unit, service)) continue;
      const fault = inOtherNamespace(unit, service) ?? withOtherLabels(unit, service);
      if (fault && !maySelectUnseenPods(unit, service) && !hasPodsElsewhere(world, unit, service))
        yield { ...fault, unit, object: service.object };
    }
  },
});

/**
 * Whether another unit has pods that the Service selects. Two helm commands, or two directories of manifests, may go to
 * one cluster. A unit with a Service of the same name is another overlay of one base, and does not.
 */
function hasPodsElsewhere(world: World, unit: Unit, service: Service): boolean {
  const hasOwnService = (other: Unit) =>
    other.objects.some((object) => object.is('', 'Service') && object.name === service.object.name);
  return world
    .units()
    .filter((other) =>
      hasDoubt(unit, 'open-input') ? other !== unit : !hasDoubt(other, 'open-input') && other.cluster !== unit.cluster,
    )
    .some((other) => workloadsIn(other.objects).some((each) => maySelect(service, each)) && !hasOwnService(other));
}

function inOtherNamespace(unit: Unit, service: Service): Fault | undefined {
  const { name, namespace } = service.object;
  const standIn = hasDoubt(unit, 'open-input') ? unit.charts[0]?.namespace : undefined;
  const candidates = workloadsIn(unit.objects).filter((each) => !unmetBy(service, each).length);
  const meant = candidates.find((each) => !servicesSelecting(unit, each).length)?.object;
  if (!meant || [namespace, meant.namespace].includes(standIn)) return undefined;
  return {
    message: 'namespace',
    data: { name, namespace, other: meant.namespace, workload: meant.shortTitle },
    at: service.object.at('metadata', 'namespace'),
    related: [{ at: meant.at('metadata', 'namespace'), label: `the namespace of ${meant.shortTitle}` }],
  };
}

function withOtherLabels(unit: Unit, service: Service): Fault | undefined {
  const meant = likeliestMeant(unit, service);
  if (!meant) return undefined;
  const { labels, object } = meant;
  const unmet = unmetBy(service, meant).filter(([key, wanted]) => {
    const actual = labels.at(key).text();
    if (actual === undefined) return !mayBeLabelledLater(unit, key);
    // The real name of the release could make the two equal.
    return actual.includes(STAND_IN_RELEASE) === wanted.text()?.includes(STAND_IN_RELEASE);
  });
  const [key, wanted] = unmet[0] ?? [];
  if (!key || !wanted) return undefined;
  const actual = labels.at(key).ifPresent();
  const isFree = (other: string) => !service.selector.some(([selected]) => selected === other);
  const [similar, label] = labels.entries().find(([other, { value }]) => value === wanted.value && isFree(other)) ?? [];
  return {
    message: actual ? 'value' : 'label',
    data: {
      name: service.object.name,
      workload: object.shortTitle,
      key,
      wanted: wanted.text(),
      actual: actual?.text(),
      similar,
    },
    at: wanted,
    related: [{ at: actual ?? label ?? (labels.present ? labels.keyOrigin : object), label: "the pods' labels" }],
  };
}

/** The workload with the most signs of being the one that the Service was written for, if it has enough. */
function likeliestMeant(unit: Unit, service: Service): Workload | undefined {
  const own = workloadsIn(unit.objects).filter(isLongRunning);
  const ranked = workloadsNear(unit, service.object.namespace)
    .filter((each) => isLongRunning(each) && mayShareNamespace(each.object.namespace, service.object.namespace))
    .map((workload) => {
      const isOwn = own.some(({ object }) => object === workload.object);
      const signs = likeness(service, workload) + Number(isOwn && own.length === 1);
      return {
        workload,
        signs: signs && signs + Number(!servicesSelecting(unit, workload).length) * 2 - Number(!isOwn),
      };
    });
  const [best] = ranked.sort((a, b) => b.signs - a.signs);
  return best && best.signs >= ENOUGH_SIGNS ? best.workload : undefined;
}

const ENOUGH_SIGNS = 4;

function likeness(service: Service, workload: Workload): number {
  const { name } = service.object;
  const { object, labels, containers } = workload;
  const unmet = unmetBy(service, workload).map(
    ([key, wanted]) => [wanted.text() ?? '', labels.at(key).text()] as const,
  );
  const areAkin = (a: string, b: string) => containsWords(a, b) || containsWords(b, a);
  const fitsPort = portsOf(containers).some((each) => service.ports.some((port) => isTarget(each, targetPortOf(port))));
  const isMisspelt = unmet.every(
    ([wanted, actual = '']) => isSlip(wanted, actual) || wanted.toLowerCase() === actual.toLowerCase(),
  );
  const isClose = unmet.every(([wanted, actual]) =>
    actual ? areAkin(wanted, actual) : labels.entries().some(([, { value }]) => value === wanted),
  );
  const mostlyMatches = unmet.length === 1 && service.selector.length > 1;
  return (
    (name === object.name ? 2 : Number(areAkin(name, object.name))) +
    (isMisspelt ? 3 : Number(isClose || mostlyMatches)) +
    Number(fitsPort)
  );
}

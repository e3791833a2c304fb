import {
  backendsOf,
  callsTo,
  defineRule,
  type Field,
  finalServicesOf,
  finalWorkloadsOf,
  hasUnknownPorts,
  isFinal,
  isJob,
  isLongRunning,
  isTarget,
  isWorkload,
  mayLackPartsOfPods,
  maySelect,
  mayServeHiddenPods,
  memoize,
  nearest,
  onlySlipOf,
  portNameIn,
  portsOf,
  protocolOf,
  type Report,
  respelling,
  type Service,
  servicesSelecting,
  targetPortOf,
  type Unit,
  type Workload,
  workloadsNear,
} from '../../src/analysis/index.ts';

const effect = 'the apply succeeds, and this port of the Service leads nowhere';
const only = '{{#if names}}, only {{list names}}{{/if}}';
const fix = '{{#if meant}}write {{meant}}{{else}}write the number of the port{{/if}}, or give a port the name {{port}}';

const messages = {
  name: {
    problem: `Service {{service}} targets port {{port}}, but {{workload}} has none of that name${only}`,
    effect,
    fix,
  },
  protocol: {
    problem: 'Service {{service}} targets port {{port}} over {{protocol}}, but {{workload}} declares it for {{other}}',
    effect,
    fix: 'give both the same protocol',
  },
  number: {
    problem: 'Service {{service}} targets port {{port}}, but {{workload}} is probed on {{meant}} and declares no other',
    effect: 'the apply succeeds, and connections are refused unless the program listens on both',
    fix: 'targetPort: {{meant}}',
  },
  handler: {
    problem: `the {{handler}} of container {{container}} calls port {{port}}, but the container has none of that name${only}`,
    effect: 'the kubelet cannot run it{{#if gates}}, so the pod is never Ready{{/if}}',
    fix,
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'k8s/port-missing',
  level: 'warning',
  messages,
  *checkUnit(unit) {
    for (const workload of finalWorkloadsOf(unit).filter(callsPortByName)) yield* inHandlers(unit, workload);
    for (const service of finalServicesOf(unit).filter((each) => !mayServeHiddenPods(unit, each))) {
      const backends = backendsOf(unit, service);
      for (const port of service.ports) {
        const fault = byName(unit, service, port, backends) ?? byNumber(unit, service, port, backends);
        if (fault) yield { ...fault, unit, object: service.object, subject: port };
      }
    }
  },
});

function choicesAmong(ports: readonly Field[], name: string) {
  const names = [...new Set(ports.flatMap((port) => port.at('name').text() ?? []))];
  return { port: name, names, meant: names.length === 1 ? names[0] : nearest(name, names) };
}

const callsPortByName = memoize(({ containers }: Workload) =>
  containers.flatMap(callsTo).some(({ port }) => portNameIn(port)),
);

function* inHandlers(unit: Unit, { object, containers }: Workload): Generator<Fault> {
  for (const container of containers) {
    const ports = portsOf([container]);
    for (const { handler, port } of callsTo(container)) {
      const name = portNameIn(port);
      if (!name || ports.some((each) => isTarget(each, port)) || hasUnknownPorts(container)) continue;
      if (mayLackPartsOfPods(unit)) continue;
      const gates = handler === 'readinessProbe' || handler === 'startupProbe';
      yield {
        message: 'handler',
        data: { handler, gates, container: container.at('name').text(), ...choicesAmong(ports, name) },
        level: gates && isWorkload(object) ? 'error' : 'warning',
        doubts: { 'open-input': 'warning' },
        at: port,
        unit,
        object,
        subject: port,
        related: [{ at: ports[0], label: "the container's ports" }],
        fix: respelling(port, name, onlySlipOf(name, choicesAmong(ports, name).names), !isJob(object)),
      };
    }
  }
}

function byName(unit: Unit, service: Service, port: Field, backends: readonly Workload[]): Fault | undefined {
  const target = targetPortOf(port);
  const name = portNameIn(target);
  const first = backends.find(isLongRunning);
  const serves = ({ containers }: Workload) =>
    portsOf(containers).some((each) => isTarget(each, target) && protocolOf(each) === protocolOf(port));
  if (!name || !first || port.at('protocol').unknown || backends.some(serves)) return undefined;
  const all = workloadsNear(unit, service.object.namespace).filter((each) => maySelect(service, each));
  if (all.some((each) => serves(each) || !showsAllPorts(unit, each))) return undefined;

  const ports = backends.flatMap(({ containers }) => portsOf(containers));
  const names = { service: service.object.name, workload: first.object.shortTitle };
  const namesake = ports.find((each) => isTarget(each, target));
  if (namesake) {
    const data = { ...names, port: name, protocol: protocolOf(port), other: protocolOf(namesake) };
    return { message: 'protocol', data, at: target, related: [{ at: namesake, label: "the container's port" }] };
  }
  const unused = ports.filter((each) => !service.ports.some((other) => isTarget(each, targetPortOf(other))));
  if (!unused.length && mayGainSidecar(first)) return undefined;
  return {
    message: 'name',
    data: { ...names, ...choicesAmong(ports, name), meant: choicesAmong(unused, name).meant },
    // Charts often list a port whose container or feature is switched off, and nobody calls it.
    level: unused.length || ports.length === 0 || !unit.charts.length ? 'warning' : 'note',
    at: target,
    related: [{ at: unused[0] ?? first.object.at('metadata', 'name'), label: `the ports of ${names.workload}` }],
    fix: respelling(target, name, onlySlipOf(name, choicesAmong(ports, name).names)),
  };
}

const showsAllPorts = (unit: Unit, { object, containers }: Workload): boolean =>
  isFinal(unit.cluster.ownerOf(object) ?? unit, object) && !containers.some(hasUnknownPorts);

const mayGainSidecar = ({ pod }: Workload): boolean =>
  ['annotations', 'labels'].some((map) =>
    pod
      .at('metadata', map)
      .entries()
      .some(([key]) => /inject|sidecar|dapr/.test(key)),
  );

/** A port need not be declared, so a number is wrong only if all that is written points to one other port. */
function byNumber(unit: Unit, service: Service, port: Field, backends: readonly Workload[]): Fault | undefined {
  const target = targetPortOf(port);
  const [workload] = backends;
  if (!workload || backends.length > 1 || service.ports.length > 1 || !target.number()) return undefined;
  const [container, ...sidecars] = workload.pod.at('spec', 'containers').items();
  const [declared, ...others] = portsOf(workload.containers);
  const meant = declared?.at('containerPort').number();
  if (!container || !declared || !meant || meant === target.value || others.length || sidecars.length) return undefined;
  const calls = callsTo(container);
  if (!calls.length || !calls.every((call) => isTarget(declared, call.port))) return undefined;
  if (/health|metric|prom|admin|probe|status|manage/.test(declared.at('name').text() ?? '')) return undefined;
  const isHeadless = service.object.at('spec', 'clusterIP').value === 'None';
  if (isHeadless || mayGainSidecar(workload) || servicesSelecting(unit, workload).length > 1) return undefined;
  const mention = new RegExp(`(?<!\\d)${target.value}(?!\\d)`);
  const settings = [workload.pod, ...unit.objects.filter((object) => object.is('', 'ConfigMap'))];
  if (!showsAllPorts(unit, workload) || settings.some(({ value }) => mention.test(JSON.stringify(value))))
    return undefined;
  return {
    message: 'number',
    data: { service: service.object.name, workload: workload.object.shortTitle, port: target.number(), meant },
    at: target,
    related: [{ at: declared.at('containerPort'), label: "the container's port" }],
  };
}

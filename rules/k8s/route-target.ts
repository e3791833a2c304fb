import {
  defineRule,
  describeUse,
  effect,
  type Field,
  fieldsAt,
  mayBeAltered,
  mayEqual,
  mayShareNamespace,
  type Report,
  type Supply,
  targetsOf,
  type Want,
  wantsOf,
} from '../../src/analysis/index.ts';

const messages = {
  port: {
    problem: '{{owner}} sends requests to port {{wanted}} of Service {{name}}, which has only {{list offered}}',
    effect,
    fix: 'name a port of the Service, by its port or its name',
  },
  targetPort: {
    problem:
      '{{owner}} sends requests to port {{wanted}} of Service {{name}}, which is its targetPort and not its port',
    effect:
      '{{#if tolerated}}ingress-nginx accepts that, and other controllers do not{{else}}the apply succeeds, and {{consequence}}{{/if}}',
    fix: 'write {{meant}}',
  },
  listener: {
    problem: '{{owner}} asks for listener {{wanted}} of Gateway {{name}}, which has only {{list offered}}',
    effect,
    fix: 'name a listener that it has, or add the listener',
  },
  closed: {
    problem: '{{owner}} is in namespace {{own}}, but Gateway {{name}} takes such routes only from {{namespace}}',
    effect,
    fix: "set the listener's allowedRoutes.namespaces.from to All or Selector",
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'k8s/route-target',
  level: 'warning',
  messages,
  *checkUnit(unit) {
    for (const want of wantsOf(unit)) {
      const faultOf = want.kind === 'Service' ? portFault : want.kind === 'Gateway' ? listenerFault : undefined;
      if (!faultOf) continue;
      const targets = targetsOf(want);
      const faults = targets.map((target) =>
        target.unit && mayBeAltered(target.unit) ? undefined : faultOf(want, target),
      );
      const [fault] = faults;
      if (!fault || !faults.every(Boolean)) continue;
      const related = targets.map(({ at, kind }) => ({ at, label: `the ${kind}` }));
      const data = { ...describeUse(want), ...fault.data };
      yield { ...fault, data, related, unit: want.unit, object: want.object, subject: want.entry };
    }
  },
});

const holds = (key: string, wanted: Field) => (entry: Field) => mayEqual(entry.at(key).text(), wanted.text());

/** `80 (http)`. */
const describePort = (port: Field): string =>
  [port.at('port').text(), port.at('name').present ? `(${port.at('name').text()})` : ''].join(' ').trim();

function portFault({ entry, object }: Want, service: Supply): Fault | undefined {
  const written = entry.at('port');
  const name = written.at('name');
  const at = name.text() ? name : object.kind === 'Ingress' ? written.at('number') : written;
  const spec = service.object.at('spec');
  const ports = spec.at('ports').items();
  if (!at.text() || !ports.length || spec.at('type').value === 'ExternalName') return undefined;
  if (ports.some(holds(at === name ? 'name' : 'port', at))) return undefined;
  const behind = ports.find(holds('targetPort', at));
  if (!behind) return { message: 'port', data: { wanted: at.text(), offered: ports.map(describePort) }, at };
  const controller = object.at('spec', 'ingressClassName').text() ?? '';
  const tolerated = /nginx/.test([controller, JSON.stringify(object.at('metadata', 'annotations').value)].join());
  const meant = at === name ? `number: ${behind.at('port').text()}` : behind.at('port').text();
  return {
    message: 'targetPort',
    level: tolerated ? 'note' : undefined,
    data: { wanted: at.text(), tolerated, meant },
    at,
  };
}

function listenerFault({ entry, object, at }: Want, gateway: Supply): Fault | undefined {
  let listeners = fieldsAt(gateway.object, 'spec', 'listeners', '*');
  if (!listeners.length) return undefined;
  for (const [written, key] of [
    [entry.at('sectionName'), 'name'],
    [entry.at('port'), 'port'],
  ] as const) {
    const chosen = written.text() ? listeners.filter(holds(key, written)) : listeners;
    if (!chosen.length)
      return {
        message: 'listener',
        data: { wanted: written.text(), offered: listeners.map(describePort) },
        at: written,
      };
    listeners = chosen;
  }
  const isClosed = (listener: Field) =>
    (listener.at('allowedRoutes', 'namespaces', 'from').text() ?? 'Same') === 'Same';
  const isShutOut = !mayShareNamespace(object.namespace, gateway.namespace) && listeners.every(isClosed);
  return isShutOut ? { message: 'closed', data: { own: object.namespace }, at } : undefined;
}

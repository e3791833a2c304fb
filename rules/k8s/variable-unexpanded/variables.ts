/** The kubelet's expansion of `$(NAME)`, after `makeEnvironmentVariables` and `expansion.Expand` in Kubernetes. */

import {
  type Field,
  hasDoubt,
  isUnknown,
  type KubeObject,
  mayShareNamespace,
  objectsAround,
  type Unit,
} from '../../../src/analysis/index.ts';

/** A `$(NAME)` that no entry of `env` before it defines. */
export interface Unbound {
  readonly name: string;
  /** The whole value or argument. */
  readonly field: Field;
  readonly offset: number;
  /** The variable whose value holds it, unless it is in the command. */
  readonly owner: string | undefined;
}

/** `$$` is an escaped `$`. A name with other characters is meant for another program, as Tekton's are. */
const REFERENCE = /\$\$|\$\(([A-Za-z_]\w*)\)/g;

export function unboundIn(container: Field): Unbound[] {
  const defined = new Set<string | undefined>();
  const unbound: Unbound[] = [];
  const scan = (field: Field, owner?: string) => {
    const text = field.string();
    if (!text?.includes('$(')) return;
    for (const { 1: name, index: offset } of text.matchAll(REFERENCE))
      if (name && !defined.has(name) && !isUnknown(name)) unbound.push({ name, field, offset, owner });
  };
  for (const variable of container.at('env').items()) {
    const name = variable.at('name').text();
    if (variable.unknown || isUnknown(name)) return unbound;
    scan(variable.at('value'), name);
    defined.add(name);
  }
  if (container.at('env').unknown) return [];
  for (const key of ['command', 'args']) for (const argument of container.at(key).items()) scan(argument);
  return unbound;
}

/** The variables that `envFrom` gives, each with its key, and whether those are all. */
export function importsOf(unit: Unit, pod: KubeObject, container: Field): { keys: Map<string, Field>; whole: boolean } {
  const keys = new Map<string, Field>();
  let whole = !container.at('envFrom').unknown;
  for (const source of container.at('envFrom').items()) {
    const kind = source.at('secretRef').present ? 'Secret' : 'ConfigMap';
    const name = source.at(kind === 'Secret' ? 'secretRef' : 'configMapRef', 'name').text();
    const found = objectsAround(unit).filter(
      (object) => object.name === name && object.is('', kind) && mayShareNamespace(object.namespace, pod.namespace),
    );
    const maps = found.flatMap((object) => [object.at('data'), object.at('stringData')]);
    const entries = maps.flatMap((map) => map.entries());
    for (const [key, field] of entries) keys.set((source.at('prefix').text() ?? '') + key, field);
    // An empty Secret or ConfigMap is there to be filled later, and a chart's user may add keys through values.
    whole &&= entries.length > 0 && !maps.some((map) => map.unknown) && !hasDoubt(unit, 'open-input');
  }
  return { keys, whole: whole && ![...keys.keys()].some(isUnknown) };
}

/** What admission webhooks add for cloud identity, tracing and proxies. */
const INJECTED = /^(?:AWS|AZURE|GOOGLE|OTEL|DD|DT|NEW_RELIC|DAPR|ISTIO|LINKERD2?|VAULT)_|^(?:HTTPS?|NO)_PROXY$/i;

/** Whether the cluster may define a variable: the kubelet does for each Service of the namespace. */
export function mayComeFromCluster(unit: Unit, name: string): boolean {
  if (INJECTED.test(name) || /_SERVICE_(?:HOST$|PORT)|_PORT_\d+_(?:TCP|UDP|SCTP)|^KUBERNETES_PORT$/.test(name))
    return true;
  const service = /^(\w+)_PORT$/.exec(name)?.[1]?.toLowerCase().replaceAll('_', '-');
  return (
    service !== undefined && objectsAround(unit).some((object) => object.name === service && object.is('', 'Service'))
  );
}

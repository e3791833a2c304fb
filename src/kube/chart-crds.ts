import type { Field } from '../model/field.ts';

/** The custom resource definitions that a well-known remote chart installs. */
interface ChartCrds {
  readonly groups: readonly string[];
  /** They lie in a `crds/` directory, which a deployer can be told to skip. */
  readonly inCrdsDirectory?: boolean;
  /** Values that turn them on or off. */
  readonly switches?: readonly string[];
  readonly offByDefault?: boolean;
}

const CHARTS = new Map<string, ChartCrds>([
  ['cert-manager', { groups: ['cert-manager.io'], switches: ['crds.enabled', 'installCRDs'], offByDefault: true }],
  ['cloudnative-pg', { groups: ['postgresql.cnpg.io'], switches: ['crds.create'] }],
  [
    'external-secrets',
    { groups: ['external-secrets.io', 'generators.external-secrets.io'], switches: ['installCRDs'] },
  ],
  ['keda', { groups: ['keda.sh'], switches: ['crds.install'] }],
  ['kube-prometheus-stack', { groups: ['monitoring.coreos.com'], switches: ['crds.enabled'], inCrdsDirectory: true }],
  ['kyverno', { groups: ['kyverno.io'], switches: ['crds.install'] }],
  ['metallb', { groups: ['metallb.io'], switches: ['crds.enabled'] }],
  ['prometheus-operator-crds', { groups: ['monitoring.coreos.com'] }],
  ['traefik', { groups: ['traefik.io'], inCrdsDirectory: true }],
]);

export const isKnownChart = (chart: string | undefined): boolean => CHARTS.has(chart ?? '');

/** The API groups that a chart defines with these values. None for a chart that is not known. */
export function groupsDefinedBy(chart: string | undefined, values: Field, skipsCrds = false): readonly string[] {
  const crds = CHARTS.get(chart ?? '');
  if (!crds || (skipsCrds && crds.inCrdsDirectory)) return [];
  const switches = (crds.switches ?? []).map((path) => values.at(...path.split('.'))).filter((field) => field.present);
  const on = switches.length ? switches.some((field) => field.value) : !crds.offByDefault;
  return on ? crds.groups : [];
}

/** The known charts that can define an API group. */
export const chartsDefining = (group: string): string[] =>
  [...CHARTS].filter(([, { groups }]) => groups.includes(group)).map(([chart]) => chart);

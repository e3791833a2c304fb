import {
  type ArgoSource,
  type Field,
  groupsDefinedBy,
  isCrd,
  isInFullView,
  type KubeObject,
  kindDefinedBy,
  memoize,
  setIn,
  structured,
  type Unit,
} from '../../../src/analysis/index.ts';

/** Something that defines a custom kind, or every kind of a group. */
interface Definition {
  readonly group: string | undefined;
  readonly kind?: string | undefined;
  readonly at: Field;
}

/** The values that an Application writes out for a remote chart. */
function inlineValues(helm: Field): Field {
  return helm
    .at('parameters')
    .items()
    .reduce(
      (values, parameter) =>
        setIn(values, (parameter.at('name').text() ?? '').split('.', 8), structured(parameter.at('value'))),
      helm.at('valuesObject').ifPresent() ?? structured(helm.at('values')),
    );
}

const inChart = (name: string | undefined, at: Field, values: Field, skipsCrds = false): Definition[] =>
  groupsDefinedBy(name, values, skipsCrds).map((group) => ({ group, at }));

function inSource({ field, charts }: ArgoSource): Definition[] {
  const [chart, helm] = [field.at('chart'), field.at('helm')];
  const skipsCrds = helm.at('skipCrds').value === true;
  const dependencies = charts.flatMap((rendered) => rendered.missingDependencies);
  return [
    ...(chart.present ? inChart(chart.text()?.split('/').at(-1), chart, inlineValues(helm), skipsCrds) : []),
    ...dependencies.flatMap(({ name, entry, values }) => inChart(name, entry, values, skipsCrds)),
  ];
}

function inUnseenCharts(unit: Unit): Definition[] {
  if (unit.deployer === 'argo') return unit.sources.flatMap(inSource);
  return unit.deployer === 'helm-controller' ? inChart(unit.chartName, unit.spec, unit.values) : [];
}

const definitionsOf = memoize((unit: Unit): Definition[] => [
  ...unit.objects.filter(isCrd).map((crd) => ({ ...kindDefinedBy(crd), at: crd.at('metadata', 'name') })),
  ...(isInFullView(unit) ? [] : inUnseenCharts(unit)),
]);

/** Where a unit brings the definition of an object's kind: a CRD, or a remote chart that is known to hold it. */
export const definitionIn = (unit: Unit, { group, kind }: KubeObject): Field | undefined =>
  definitionsOf(unit).find((found) => found.group === group && (found.kind ?? kind) === kind)?.at;

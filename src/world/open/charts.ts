import { basename, childPath } from '../../base/path.ts';
import type { DeployContext } from '../../deployers/deployer.ts';
import type { ToolName } from '../../deployers/index.ts';
import { doubtsWhere } from '../../model/doubt.ts';
import type { Field } from '../../model/field.ts';
import { startOf } from '../../model/origin.ts';
import { attempt, concatRendered, Failure, type Rendered, rendered } from '../../model/rendered.ts';
import { renderChart } from '../../render/helm/index.ts';
import type { ValuesLayer } from '../../render/helm/request.ts';
import { GUESSES } from '../../tools/guesses.ts';
import { isolateRender } from '../isolate.ts';
import { excusingPlaceholders } from '../placeholders.ts';
import type { OpenRender } from './unit.ts';

/** One way to render a chart. */
export interface ChartVariant {
  readonly path: string;
  readonly values: readonly string[];
  readonly deployer?: ToolName | undefined;
  /** Only the name of its values file suggests it. */
  readonly isGuessed?: boolean;
}

/** What the user says about open input. */
export interface OpenInputs {
  readonly deployer: ToolName | undefined;
  /** The files that a PATH names. */
  readonly named: readonly string[];
  /** Values files and `--set` assignments for every open chart. */
  readonly values: readonly string[];
  readonly assignments: readonly Field[];
  readonly charts: readonly ChartVariant[];
}

/** With its defaults, with each `ci/*-values.yaml`, and in each way that the configuration lists. */
export function variantsOf(
  { repository }: DeployContext,
  path: string,
  inputs: OpenInputs,
): [ChartVariant, ...ChartVariant[]] {
  const ci = childPath(path, 'ci');
  const files = repository.tree.list(ci).filter((name) => name.endsWith('-values.yaml'));
  return [
    { path, values: [] },
    ...files.map((name) => ({ path, values: [childPath(ci, name)] })),
    ...inputs.charts.filter((chart) => chart.path === path),
  ];
}

/**
 * An app of apps is installed by hand with one of the values files beside it, such as `values-prod.yaml`, and only those
 * show what it deploys. They are tried unless the user or a `ci/` directory says how the chart is rendered.
 */
export function withEnvironments(context: DeployContext, path: string, inputs: OpenInputs): OpenInputs {
  if (inputs.values.length || inputs.assignments.length || variantsOf(context, path, inputs).length > 1) return inputs;
  const files = context.repository.tree.list(path).filter((name) => GUESSES.otherValuesFile.test(name));
  const environments = files.map((name) => ({ path, values: [childPath(path, name)], isGuessed: true }));
  return { ...inputs, charts: environments };
}

export async function renderOpenChart(context: DeployContext, path: string, inputs: OpenInputs): Promise<OpenRender[]> {
  const isArchive = context.repository.kind(path) === 'file';
  const file = isArchive ? path : childPath(path, 'Chart.yaml');
  if (!isArchive && /^type:\s*["']?library\b/m.test(context.repository.textOf(file) ?? '')) return [];

  const render = async (variant: ChartVariant): Promise<OpenRender> => {
    const given = variant.deployer ?? inputs.deployer;
    // Flux hands a chart to helm-controller, so Helm's rules apply.
    const name = given === 'argo' ? 'argo' : 'helm';
    const files = [...variant.values, ...inputs.values];
    const suffix = variant.values.length ? ` with ${variant.values.map((values) => basename(values)).join(', ')}` : '';
    const content = await isolateRender(`chart ${path}`, startOf(file), () => renderWith(files, name));
    return {
      name: path,
      label: `chart ${path}${suffix}`,
      at: startOf(file),
      doubts: doubtsWhere({
        'default-values': !files.length && !inputs.assignments.length,
        'values-guessed': variant.isGuessed ?? false,
      }),
      deployer: { name, given: given !== undefined },
      content: concatRendered([rendered({ inputs: files }), excusingPlaceholders(context.repository, file, content)]),
    };
  };

  const renderWith = async (files: readonly string[], deployer: ToolName): Promise<Rendered> => {
    const layers = attempt(() => files.flatMap((values) => layersOf(context, values)));
    if (layers instanceof Failure) return rendered({ failures: [layers] });
    return renderChart(context, {
      chart: { kind: 'local', path },
      at: startOf(file),
      values: [...layers, ...inputs.assignments.map((assignment) => ({ kind: 'set', assignment }) as const)],
      mode: deployer === 'argo' ? 'template' : 'release',
      open: true,
    });
  };

  const [defaults, ...others] = variantsOf(context, path, inputs);
  const first = await render(defaults);
  // Each of the others would probably take as long to meet the same limit.
  const isStopped = first.content.charts.some((chart) => chart.isStopped);
  return isStopped ? [first] : [first, ...(await Promise.all(others.map(render)))];
}

const layersOf = ({ repository }: DeployContext, file: string): ValuesLayer[] =>
  repository.documents(file, 'kubectl').map((values) => ({ kind: 'values', values }));

import { hasDiscoveringPlugin } from '../../analysis/argo/plugins.ts';
import { sourcesIn } from '../../kube/argo-application.ts';
import type { KubeObject } from '../../model/object.ts';
import { childPath } from '../../model/path.ts';
import {
  anything,
  buildFailure,
  concatRendered,
  type Failure,
  type Gap,
  type Rendered,
  rendered,
} from '../../model/rendered.ts';
import type { ArgoSource, ArgoUnit, Generation, MissingInput } from '../../model/units/argo.ts';
import type { DeployContext, Site } from '../deployer.ts';
import { malformed } from '../malformed.ts';
import { targetObjects } from './objects.ts';
import { standingOf } from './open-chart.ts';
import { renderSource } from './source.ts';
import { argoUnit } from './unit.ts';

/** What an ApplicationSet adds to the Application that it generates. */
export interface Generated {
  readonly set: KubeObject;
  readonly generation: Generation;
  /** Its parameters come from files that are only taken to be the generator's. */
  readonly assumed: boolean;
  readonly inputs: readonly string[];
  readonly gaps: readonly Gap[];
}

export async function buildApplication(
  context: DeployContext,
  application: KubeObject,
  { cluster, parent }: Site,
  generated?: Generated,
): Promise<ArgoUnit> {
  const spec = application.at('spec');
  const hydrator = spec.at('sourceHydrator');
  const failures = malformed(application, spec);
  const written = failures.length || hydrator.present ? [] : sourcesIn(spec);
  const sources = await Promise.all(written.map((source) => renderSource({ context, application, source })));
  const standing = standingOf(context.repository, generated?.set ?? application, parent);
  const isGuess = generated?.generation.placeholder || generated?.assumed || standing !== undefined;
  const provisional = isGuess || sources.some((source) => source.assumed);
  const gaps = [...(generated?.gaps ?? []), ...(hydrator.present ? [hydratorGap(application)] : [])];
  const settled = sources.map((source) => settle(context, source, provisional));
  return argoUnit(context, spec, {
    ...concatRendered([rendered({ failures, gaps, inputs: generated?.inputs ?? [] }), ...settled]),
    ...targetObjects(sources, spec.at('destination', 'namespace'), cluster),
    label: application.title,
    name: application.name,
    cluster,
    parent,
    declaration: application,
    declaredAt: application.at('metadata', 'name').origin,
    open: false,
    provisional,
    ceiling: standing === 'superseded' ? { level: 'note', on: 'everything' } : undefined,
    sources,
    set: generated?.set,
    generation: generated?.generation,
  });
}

const hydratorGap = (application: KubeObject): Gap => ({
  reason: 'a source hydrator writes its manifests to another branch',
  remedy: 'lint that branch with --deployer argo',
  at: application.at('spec', 'sourceHydrator').keyOrigin,
  hides: anything,
});

/** A missing input or a failed build is a fault only if it is certain that Argo CD would do the same build. */
function settle({ repository }: DeployContext, source: ArgoSource, provisional: boolean): Rendered {
  const failures = [...source.missing.map(missingFailure), ...source.failures];
  if (!failures.length) return source;
  const isDetected = source.tool === 'directory' && !source.field.at('directory').present;
  const isPlugins = isDetected && hasDiscoveringPlugin(repository);
  if (!provisional && !isPlugins) {
    // The chart is deployed, though badly, so it must not be judged as open input too.
    const chart = source.directory && childPath(source.directory, 'Chart.yaml');
    const claimed = chart && repository.kind(chart) === 'file' ? [chart] : [];
    return { ...source, failures, inputs: [...source.inputs, ...claimed] };
  }
  const remedy = isPlugins
    ? 'if a plugin discovers this source, name it in the source'
    : 'if Argo CD deploys this, show that it does: commit the cluster Secret, or give --values or --source';
  const gaps = failures.map(({ kind, message, at }) => {
    const reason = kind === 'unreadable' ? `this file cannot be read as YAML: ${message}` : message;
    return { reason, remedy, at, hides: anything };
  });
  return { ...source, failures: [], gaps: [...source.gaps, ...gaps] };
}

function missingFailure(input: MissingInput): Failure {
  if (input.is === 'ref') return buildFailure(`no source has the ref ${input.ref}`, input.at);
  return buildFailure(`there is no ${input.is} ${input.path ?? input.at.string()}`, input.at);
}

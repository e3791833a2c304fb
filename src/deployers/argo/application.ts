import { sourcesIn } from '../../kube/argo-application.ts';
import { doubtsWhere, hasDoubt } from '../../model/doubt.ts';
import type { KubeObject } from '../../model/object.ts';
import { anything, concatRendered, type Gap, rendered } from '../../model/rendered.ts';
import type { Generation } from '../../model/units/argo.ts';
import type { ArgoUnit } from '../../model/world.ts';
import type { DeployContext, Placement } from '../deployer.ts';
import { malformed } from '../malformed.ts';
import { excuseGuesswork, type Guesswork } from './guesswork.ts';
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
  readonly isInevitable: Guesswork['isInevitable'];
  readonly inputs: readonly string[];
  readonly gaps: readonly Gap[];
}

export async function buildApplication(
  context: DeployContext,
  application: KubeObject,
  { cluster, parent }: Placement,
  generated?: Generated,
): Promise<ArgoUnit> {
  const spec = application.at('spec');
  const hydrator = spec.at('sourceHydrator');
  const failures = malformed(application, spec);
  const written = failures.length || hydrator.present ? [] : sourcesIn(spec);
  // Guessed environments multiply the charts, which a run on a few files should not pay for.
  const isOptional = hasDoubt(parent, 'values-guessed') && !parent?.inputs.some(context.overlaps);
  const sources = await Promise.all(
    written.map((source) => renderSource({ context, application, source, isOptional })),
  );
  const standing = standingOf(context.repository, generated?.set ?? application, parent);
  const { assumed = false, isInevitable } = generated ?? {};
  const isPlaceholder = generated?.generation.placeholder ?? false;
  const isAssumed = assumed || standing !== undefined || sources.some((source) => source.assumed);
  const guessed = isAssumed || (isPlaceholder && !isInevitable);
  const gaps = [...(generated?.gaps ?? []), ...(hydrator.present ? [hydratorGap(application)] : [])];
  const excused = sources.map((source) => excuseGuesswork(context.repository, source, { guessed, isInevitable }));
  const isDoomed = excused.some((source) => source.isDoomed);
  return argoUnit(context, spec, {
    ...concatRendered([rendered({ failures, gaps, inputs: generated?.inputs ?? [] }), ...excused]),
    ...targetObjects(context, application, sources, cluster),
    label: application.title,
    name: application.name,
    cluster,
    parent,
    declaration: application,
    declaredAt: application.at('metadata', 'name').origin,
    doubts: doubtsWhere({
      'sources-assumed': isAssumed || isPlaceholder,
      // What is rendered from placeholder parameters is a guess, but a failure that no parameter could mend is certain.
      'declaration-assumed': isAssumed || (isPlaceholder && !isDoomed),
      'defaults-superseded': standing === 'superseded',
    }),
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

/**
 * A `merge` makes no Application from an override whose key its first generator lacks (`MergeGenerator.GenerateParams`).
 * So several installations can share one list of overrides, which names the clusters of them all.
 */

import { childPath } from '../../../base/path.ts';
import { sourcesIn } from '../../../kube/argo-application.ts';
import type { Field } from '../../../model/field.ts';
import type { KubeObject } from '../../../model/object.ts';
import type { Gap } from '../../../model/rendered.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import type { DeployContext } from '../../deployer.ts';
import { locate, remoteOf } from '../locate.ts';
import { flattened, type Parameters } from './parameters.ts';

/**
 * Whether nothing shows that an override is used here, and the layout shows where it is: `staging/prod-1` is missing,
 * but `production/prod-1` exists, and `staging` is a value that the override leaves to the installation.
 */
export function isForAnotherInstallation(context: DeployContext, given: Parameters, application: KubeObject): boolean {
  const { overrides } = given;
  if (!overrides) return false;
  const { repository } = context;
  return sourcesIn(application.at('spec')).some((source) => {
    const located = locate(context, remoteOf(source), source.at('path').string() ?? '');
    if (located.is !== 'certain' || located.path === undefined || repository.kind(located.path)) return false;
    const final = flattened(given.values);
    const kept = Object.entries(flattened(overrides)).flatMap(([key, value]) => (final[key] === value ? value : []));
    return existsForAnother(repository, located.path, kept);
  });
}

/** Whether `path` is a directory once another name stands for one of its steps that is among `values`. */
function existsForAnother(repository: Repository, path: string, values: readonly string[]): boolean {
  const steps = path.split('/');
  return steps.some((step, index) => {
    const parent = steps.slice(0, index).join('/') || '.';
    const withStep = (name: string) => [childPath(parent, name), ...steps.slice(index + 1)].join('/');
    return (
      values.includes(step) &&
      repository.tree.list(parent).some((name) => repository.kind(withStep(name)) === 'directory')
    );
  });
}

/** Only the installation's own clusters could confirm the guess, so it is still said. */
export const foreignGap = (applications: readonly KubeObject[], generator: Field): Gap => ({
  reason: `this merge is taken not to make ${applications.map(({ name }) => name).join(', ')}, whose directories exist only for other values`,
  remedy: "to confirm it, commit each cluster's Secret with its name and server in plain text",
  at: generator.keyOrigin,
});

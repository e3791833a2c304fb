/** What helm-controller does to the objects of a chart before it installs them. */

import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { concatRendered, type Rendered, rendered } from '../../model/rendered.ts';
import type { Cluster } from '../../model/world.ts';
import { listOf, mappingOf } from '../../model/write.ts';
import { kustomizeObjects, repeatedKeyFailure, repeatedObjectFailure } from '../../render/kustomize/index.ts';
import { fieldKey, identityKey } from '../../snapshot/keys.ts';
import { installationOf } from '../../tools/flux/installation.ts';
import { helmHookOf } from '../../tools/helm/hooks.ts';
import type { DeployContext } from '../deployer.ts';
import { ownerKey, scopesKey } from '../final-objects.ts';
import { withCommonMetadata } from './declaration.ts';
import { patchesOf } from './generate.ts';
import { postRenderStrategyOf } from './release-settings.ts';

interface Target {
  readonly declaration: KubeObject;
  readonly spec: Field;
  readonly namespace: Field;
  readonly home: Cluster;
  readonly cluster: Cluster;
}

/** Each post-renderer, then `commonMetadata`, then the namespace that Helm gives what has none. */
export async function postRender(
  context: DeployContext,
  { declaration, spec, namespace, home, cluster }: Target,
  output: Rendered,
): Promise<Rendered> {
  const { objects } = output;
  const installation = installationOf(home);
  const strategy = postRenderStrategyOf(spec, installation);
  const isAssumed = installation.version.assumed && !spec.at('postRenderStrategy').present;
  const passes = (object: KubeObject) => !object.provenance.chartCrd && (strategy !== 'nohooks' || !helmHookOf(object));
  const renderers = spec.at('postRenderers');
  const key = [identityKey(objects), ownerKey(home, declaration), strategy, isAssumed, fieldKey(renderers)].join('\0');
  const result = await context.repository.query(`flux post-renderers ${key}`, async (repository) => {
    const passing = objects.filter(passes);
    const [plain, hooks] = [passing.filter((object) => !helmHookOf(object)), passing.filter(helmHookOf)];
    const repeatIn = (stream: readonly KubeObject[]) => repeatedObjectFailure(stream, output.charts);
    const run = async (stream: readonly KubeObject[]) => {
      // Every release passes through kustomize, for the labels that name its HelmRelease.
      const failure = repeatedKeyFailure(stream) ?? repeatIn(stream);
      return failure
        ? rendered({ objects: stream, failures: [failure] })
        : runPostRenderers({ ...context, repository }, renderers, stream);
    };
    if (!hooks.length) return run(passing);
    // Most versions of Flux leave hooks out, so a fault that needs them in is not certain.
    if (isAssumed && (repeatedKeyFailure(hooks) || repeatIn(passing)))
      return concatRendered([await run(plain), rendered({ objects: hooks })]);
    if (strategy === 'combined') return run(passing);
    return concatRendered([await run(plain), await run(hooks)]);
  });
  if (result.failures.length) return result;

  const placed = (object: KubeObject) =>
    object.namespace || !namespace.text() || cluster.scopeOf(object.group, object.kind) === 'cluster'
      ? object
      : object.with(['metadata', 'namespace'], namespace);
  const scopes = [result.objects, objects].map((each) => scopesKey(cluster, each));
  const settings = [spec.at('commonMetadata'), namespace].map(fieldKey);
  return context.memory.get(`flux release ${[identityKey(result), ...scopes, ...settings].join('\0')}`, () => {
    const all = [
      ...result.objects.map((object) => withCommonMetadata(object, spec)),
      ...objects.filter((object) => !passes(object)),
    ];
    return { ...result, objects: all.map(placed) };
  });
}

async function runPostRenderers(
  context: DeployContext,
  renderers: Field,
  objects: readonly KubeObject[],
): Promise<Rendered> {
  let result = rendered({ objects });
  for (const renderer of renderers.items()) {
    const kustomize = renderer.at('kustomize');
    const edits = mappingOf(
      [
        ['patches', listOf(patchesOf(kustomize), kustomize)],
        ['images', kustomize.at('images')],
      ],
      kustomize,
    );
    const next = await kustomizeObjects(context, result.objects, edits);
    result = concatRendered([{ ...result, objects: [] }, next]);
    if (next.failures.length) return result;
  }
  return result;
}

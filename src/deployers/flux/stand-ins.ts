/** Entry points whose source and Kustomization are not written down: `flux bootstrap` or the Flux Operator makes them. */

import { childPath, dirname, isUnder } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import { onlyRootOf } from '../../model/nearest-path.ts';
import { KubeObject, namespacesMatch, type Reference } from '../../model/object.ts';
import { fileOf, type Origin, startOf } from '../../model/origin.ts';
import { attempt, Failure } from '../../model/rendered.ts';
import { causedBy, listOf, mappingOf } from '../../model/write.ts';
import { kustomizeObjects, readKustomization } from '../../render/kustomize/index.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import { KUSTOMIZE_GROUP, OPERATOR_GROUP, SOURCE_GROUP } from '../../tools/flux/kinds.ts';
import type { DeployContext, EntryPoint } from '../deployer.ts';

interface Sync {
  readonly at: Origin;
  readonly name: string;
  readonly namespace: string;
  readonly kind: string;
  readonly path: Field;
  /** The source's `spec`. */
  readonly source: object;
  readonly patches: readonly Field[];
}

/** For a `flux-system/gotk-*.yaml` that is still empty, or that lacks the Kustomization. */
export function bootstrapStandIn(context: DeployContext, file: string): Promise<EntryPoint> {
  const at = startOf(file);
  const kustomization = attempt(() => readKustomization(context.repository, dirname(file)));
  return entryPointOf(context, {
    at,
    name: 'flux-system',
    namespace: 'flux-system',
    kind: 'GitRepository',
    path: causedBy(at, dirname(dirname(file))),
    source: {},
    patches: kustomization instanceof Failure ? [] : (kustomization?.at('patches').items() ?? []),
  });
}

export async function operatorEntryPoints(context: DeployContext): Promise<EntryPoint[]> {
  const patchesOf = (instance: KubeObject) => instance.at('spec', 'kustomize', 'patches').items().length;
  const instances = syncingInstances(context)
    // A bare copy that only starts a new cluster comes after the one that then keeps it running.
    .toSorted((a, b) => patchesOf(b) - patchesOf(a));
  return Promise.all(
    instances.map(async (instance) => {
      const entry = await entryPointOf(context, syncOf(instance));
      return { ...entry, name: syncedDirectory(context, instance) ?? entry.name, seeds: [...entry.seeds, instance] };
    }),
  );
}

const syncingInstances = (context: DeployContext): readonly KubeObject[] =>
  context.repository.query('flux instances', (repository) => {
    const inner = { ...context, repository };
    return repository
      .mentioning(/\bsync["']?:/)
      .flatMap((file) => instancesIn(inner, file))
      .filter((instance) => syncedDirectory(inner, instance) !== undefined);
  });

/**
 * The subdirectory that the source of this name is made from, if a FluxInstance shows one. It serves the roots that no
 * entry point reaches, which name the same source.
 */
export function artifactRootOf(context: DeployContext, source: Reference): string | undefined {
  const instance = syncingInstances(context).find((each) => {
    const { kind, name, namespace } = syncOf(each);
    return kind === source.kind && name === source.name && namespacesMatch(namespace, source.namespace);
  });
  return instance && subdirectoryOf(context, instance);
}

/** FluxInstances, also those that the `flux-instance` chart makes from a HelmRelease's values or a values file. */
function instancesIn({ repository }: DeployContext, file: string): KubeObject[] {
  if (!/FluxInstance|\binstance["']?:/.test(repository.textOf(file) ?? '')) return [];
  const documents = attempt(() => repository.documents(file, 'kubectl'));
  return (documents instanceof Failure ? [] : documents).flatMap((document) => {
    const object = new KubeObject(document);
    if (object.is(OPERATOR_GROUP, 'FluxInstance')) return [object];
    const spec = (object.kind === 'HelmRelease' ? object.at('spec', 'values') : object).at('instance');
    if (!spec.at('sync', 'path').present || !spec.at('sync', 'url').present) return [];
    const namespace = object.at('spec', 'targetNamespace').string() ?? object.namespace ?? 'flux-system';
    const head = { apiVersion: `${OPERATOR_GROUP}/v1`, kind: 'FluxInstance', metadata: { name: 'flux', namespace } };
    return [new KubeObject(causedBy(spec, head)).with(['spec'], spec)];
  });
}

/** The directory of this repository that an instance syncs, if it syncs one. */
function syncedDirectory(context: DeployContext, instance: KubeObject): string | undefined {
  const { repository } = context;
  const sync = instance.at('spec', 'sync');
  const written = sync.at('path').string();
  if (written === undefined || written.includes('${')) return undefined;
  const path = artifactPath(written);
  const root = subdirectoryOf(context, instance);
  if (root) return childPath(root, path);
  const isHere =
    repository.isOwnUrl(sync.at('url').string()) || (path !== '.' && repository.kind(path) === 'directory');
  return isHere ? path : undefined;
}

/** An artifact is often pushed from a subdirectory: the only one that has the synced path, and it holds the instance too. */
function subdirectoryOf({ repository }: DeployContext, instance: KubeObject): string | undefined {
  const { kind, path, at } = syncOf(instance);
  const synced = artifactPath(path.string());
  const root = kind === 'GitRepository' || repository.kind(synced) ? undefined : onlyRootOf(repository, synced);
  return root && isUnder(fileOf(at), root) ? root : undefined;
}

function syncOf(instance: KubeObject): Sync {
  const sync = instance.at('spec', 'sync');
  const namespace = instance.namespace ?? 'flux-system';
  const kind = sync.at('kind').string() ?? 'GitRepository';
  const ref = sync.at('ref').text() ?? 'refs/heads/main';
  return {
    at: sync.keyOrigin,
    name: sync.at('name').string() || namespace,
    namespace,
    kind,
    path: sync.at('path'),
    source: { url: sync.at('url').string(), ref: kind === 'GitRepository' ? { name: ref } : { tag: ref } },
    patches: instance.at('spec', 'kustomize', 'patches').items(),
  };
}

async function entryPointOf(context: DeployContext, sync: Sync): Promise<EntryPoint> {
  const { at, name, namespace, kind, path } = sync;
  const make = (group: string, objectKind: string, spec: object) =>
    new KubeObject(causedBy(at, { apiVersion: `${group}/v1`, kind: objectKind, metadata: { name, namespace }, spec }));
  const spec = { interval: '10m', prune: true, sourceRef: { kind, name } };
  const kustomization = make(KUSTOMIZE_GROUP, 'Kustomization', spec).with(['spec', 'path'], path);

  let seeds: readonly KubeObject[] = [kustomization, make(SOURCE_GROUP, kind, sync.source)];
  // One at a time, since those for the controllers have nothing to patch here and may fail.
  for (const patch of sync.patches.filter((entry) => entry.at('target', 'kind').value !== 'Deployment')) {
    const patched = await kustomizeObjects(context, seeds, mappingOf([['patches', listOf([patch], patch)]], patch));
    if (patched.objects.length === seeds.length) seeds = patched.objects;
  }
  const declaration = seeds.find((seed) => seed.kind === 'Kustomization') ?? kustomization;
  return { name: artifactPath(path.string()), declaration, seeds };
}

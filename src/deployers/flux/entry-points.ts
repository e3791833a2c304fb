import { compareText, groupBy, uniqueBy } from '../../base/collections.ts';
import { basename, childPath, dirname } from '../../base/path.ts';
import type { KubeObject, Reference } from '../../model/object.ts';
import { fileOf, startOf } from '../../model/origin.ts';
import { isUnknown } from '../../model/unknown.ts';
import { causedBy } from '../../model/write.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import { KUSTOMIZE_GROUP } from '../../tools/flux/kinds.ts';
import type { DeployContext, EntryPoint } from '../deployer.ts';
import { buildDirectory } from './build.ts';
import { kustomizeController } from './kustomization.ts';
import { reaches } from './reach.ts';
import { decrypt } from './sops.ts';
import { bootstrapFilesIn, mayBe, sourceReference, urlOf, writtenSource } from './source.ts';
import { sourceFilter } from './source-ignore.ts';
import { bootstrapStandIn, operatorEntryPoints } from './stand-ins.ts';
import { substitute } from './substitution/substitute.ts';
import { givenVariables, scopeOf } from './substitution/variables.ts';

export const entryPoints = (context: DeployContext): Promise<EntryPoint[]> =>
  context.repository.query(`flux entry points ${JSON.stringify(context.variables)}`, (repository) =>
    findEntryPoints({ ...context, repository }),
  );

/** Where several kinds of entry point name one directory, the one that says most about it is used. */
async function findEntryPoints(context: DeployContext): Promise<EntryPoint[]> {
  const { repository } = context;
  const written = repository
    .mentioning(kustomizeController.mark)
    .flatMap((file) => repository.objects(file))
    .filter(isKustomization);
  const bootstrapFiles = bootstrapFilesIn(repository);
  const operated = await operatorEntryPoints(context);
  const starts = [...operated.map(({ name }) => name), ...bootstrapFiles.map(clusterOf)];
  const shown = [...(await selfApplying(context, written, starts)), ...operated];

  const isCovered = (file: string) =>
    shown.some(({ name }) => name === clusterOf(file) || reaches(repository, name, file)) ||
    written.some((other) => isInstalledBy(repository, other, file));
  const others = uniqueBy(
    bootstrapFiles.filter((file) => !isCovered(file)),
    clusterOf,
  );
  const bootstrapped = await Promise.all(others.map((file) => bootstrappedAt(context, file, written)));
  const instances = (name: string) =>
    operated
      .filter((entry) => entry.name === name)
      .flatMap(({ seeds }) => seeds.filter((seed) => seed.kind === 'FluxInstance'));
  return uniqueBy([...shown, ...bootstrapped], (entry) => entry.name)
    .map((entry) => ({ ...entry, seeds: [...new Set([...entry.seeds, ...instances(entry.name)])] }))
    .sort((a, b) => compareText(a.name, b.name));
}

const isKustomization = (object: KubeObject): boolean => object.is(KUSTOMIZE_GROUP, 'Kustomization');

const pathOf = (kustomization: KubeObject): string => artifactPath(kustomization.at('spec', 'path').string());

const clusterOf = (bootstrapFile: string): string => dirname(dirname(bootstrapFile));

const isBootstrap = (object: KubeObject): boolean =>
  object.name === 'flux-system' || basename(fileOf(object.origin)).startsWith('gotk-');

/** Flux's own manifests may be one more app, which a Kustomization elsewhere applies. */
function isInstalledBy(repository: Repository, kustomization: KubeObject, bootstrapFile: string): boolean {
  const path = pathOf(kustomization);
  if (isBootstrap(kustomization) || path === '.' || path === clusterOf(bootstrapFile)) return false;
  return reaches(repository, path, bootstrapFile);
}

/** The Kustomizations that the build of their own path yields. Flux is known to start in each of `starts`. */
async function selfApplying(context: DeployContext, written: KubeObject[], starts: string[]): Promise<EntryPoint[]> {
  const { repository } = context;
  // A child whose file lies in its own path applies itself too, but Flux does not start there.
  const hasParent = (child: KubeObject, directory: string) => {
    const others = written.filter(
      (other) => other.name !== child.name && (pathOf(other) !== '.' || isBootstrap(other)),
    );
    const paths = [...starts, ...others.map(pathOf).filter((path) => path !== directory)];
    return paths.some((path) => reaches(repository, path, fileOf(child.origin)));
  };
  const candidates = written
    .filter(
      (object) => !object.at('spec', 'dependsOn').present && (pathOf(object) !== '.' || meansOwnRoot(context, object)),
    )
    .flatMap((object) => ownDirectories(repository, object).map((directory) => ({ object, directory })))
    .filter(({ object, directory }) => isBootstrap(object) || !hasParent(object, directory));

  const found: EntryPoint[] = [];
  for (const [directory, group] of groupBy(candidates, (candidate) => candidate.directory)) {
    const entries = await finalForms(
      context,
      directory,
      group.map(({ object }) => object),
    );
    const fitting = entries.filter(
      ({ declaration }) => pathOf(declaration) === directory || isUnknown(pathOf(declaration)),
    );
    const entry = fitting.find(({ declaration }) => isBootstrap(declaration)) ?? fitting[0];
    if (entry) found.push(syncing(entry, directory));
  }
  return found;
}

/**
 * The path `./` exists in every repository, so a Kustomization with that path must show by its source that it means
 * this one.
 */
function meansOwnRoot(context: DeployContext, object: KubeObject): boolean {
  const ref = object.at('spec', 'sourceRef');
  if (!ref.present) return false;
  if (isBootstrap(object)) return true;
  return (
    object.at('spec', 'path').present &&
    context.repository.isOwnUrl(urlOf(writtenSource(context, sourceReference(ref, object))))
  );
}

/**
 * The directories that its path could be, for any value of its variables, whose build reads the Kustomization's own
 * file. A shared base is left out.
 */
function ownDirectories(repository: Repository, kustomization: KubeObject): string[] {
  const step = (parents: string[], segment: string) =>
    parents
      .flatMap((parent) =>
        (segment.includes('${') ? repository.tree.list(parent) : [segment]).map((name) => childPath(parent, name)),
      )
      .filter((directory) => repository.kind(directory) === 'directory');
  const path = pathOf(kustomization);
  const own = (path.includes('${') ? path.split('/').reduce(step, ['.']) : [path]).filter((directory) =>
    reaches(repository, directory, fileOf(kustomization.origin)),
  );
  return own.filter((directory) => !own.some((other) => other !== directory && reaches(repository, other, directory)));
}

/** Builds a directory to get these Kustomizations as they are after its overlays and their own variables. */
async function finalForms(context: DeployContext, directory: string, written: KubeObject[]): Promise<EntryPoint[]> {
  // With the decryption that it will have, the unit can reuse this build.
  const decryption = written.map((object) => object.at('spec', 'decryption').value).find(Boolean);
  const spec = causedBy(startOf(directory), { decryption });
  const built = await buildDirectory(context, { path: directory, filter: sourceFilter(context.repository, '.') }, spec);
  // A directory that does not build is still an entry point, so that the fault is reported.
  const objects = built.objects.length ? built.objects : written;
  const find = (reference: Reference) => objects.filter((object) => mayBe(object, reference)).map(decrypt)[0];
  const given = givenVariables(context, directory);
  return objects
    .filter((object) => isKustomization(object) && object.at('spec', 'sourceRef').present)
    .filter((object) => written.some(({ name }) => object.name.includes(name)))
    .flatMap((object) => substitute([object], scopeOf(object, object.at('spec'), { find, given })).objects)
    .map((declaration) => {
      const source = find(sourceReference(declaration.at('spec', 'sourceRef'), declaration));
      return { name: directory, declaration, seeds: source ? [declaration, source] : [declaration] };
    });
}

function syncing(entry: EntryPoint, path: string): EntryPoint {
  const { name, declaration, seeds } = entry;
  if (pathOf(declaration) === path) return entry;
  const placed = declaration.with(['spec', 'path'], causedBy(declaration.at('spec', 'path'), path));
  return { name, declaration: placed, seeds: seeds.map((seed) => (seed === declaration ? placed : seed)) };
}

/**
 * The parent of a `flux-system/` whose Kustomization is missing or names another path, as in a copy of a repository.
 * A path that this very repository lacks is kept, since that is a fault.
 */
async function bootstrappedAt(context: DeployContext, file: string, written: KubeObject[]): Promise<EntryPoint> {
  const { repository } = context;
  const own = written.filter((object) => isBootstrap(object) && dirname(fileOf(object.origin)) === dirname(file));
  const formIn = async (directory: string) => (own.length ? (await finalForms(context, directory, own))[0] : undefined);
  // A cluster's kustomization may leave `flux-system` out. Bootstrap has applied that directory all the same.
  const found = (await formIn(clusterOf(file))) ?? (await formIn(dirname(file)));
  if (!found) return bootstrapStandIn(context, file);
  const entry = { ...found, name: clusterOf(file) };
  const path = pathOf(entry.declaration);
  if (entry.seeds.some((seed) => repository.isOwnUrl(urlOf(seed))))
    return repository.kind(path) ? syncing(entry, entry.name) : entry;
  // In `copy/clusters/test`, a path of `clusters/prod` shows that paths start at `copy`.
  const steps = path.split('/');
  const tail = entry.name.split('/').slice(-steps.length);
  return syncing(entry, tail[0] === steps[0] ? tail.join('/') : entry.name);
}

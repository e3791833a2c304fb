import { memoize } from '../../base/collections.ts';
import { resolvePath } from '../../base/path.ts';
import { isApplication, isApplicationSet, sourcesIn } from '../../kube/argo-application.ts';
import { type Field, isMapping } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { showUnknowns } from '../../model/unknown.ts';
import { causedBy } from '../../model/write.ts';
import type { Controller, DeployContext, Deployer } from '../deployer.ts';
import { buildApplication } from './application.ts';
import { buildApplicationSet, previewPaths } from './set/index.ts';
import { argoUnit } from './unit.ts';

const applications: Controller = {
  mark: /kind["']?\s*:\s*["']?Application\b/,
  rootsShareCluster: false,
  declares: (object) => isApplication(object) && isWhole(object.at('spec')),
  pathsOf: (_context, application) => directoriesOf(writtenPaths(application.at('spec'))),
  needs: () => [],
  build: async (context, application, placement) => [await buildApplication(context, application, placement)],
};

const applicationSets: Controller = {
  mark: /kind["']?\s*:\s*["']?ApplicationSet\b/,
  rootsShareCluster: false,
  declares: (object) => isApplicationSet(object) && isWhole(object.at('spec', 'template', 'spec')),
  pathsOf: pathsOfSet,
  // Any unit may still add a cluster Secret, so a set that reads them is built last.
  needs: (set) => (usesClusters(set) ? [{ group: '', kind: 'Secret' }] : []),
  build: buildApplicationSet,
};

/**
 * Tells an Application from a patch of one. A patch seldom has two of source, project and destination, and an
 * Application seldom lacks two.
 */
function isWhole(spec: Field): boolean {
  if (!isMapping(spec.value)) return spec.present;
  const hasSource = spec.at('sourceHydrator').present || sourcesIn(spec).some((source) => source.at('repoURL').present);
  return [hasSource, spec.at('project').present, spec.at('destination').present].filter(Boolean).length >= 2;
}

const writtenPaths = (spec: Field): string[] => sourcesIn(spec).map((source) => source.at('path').string() ?? '');

/** Of a path that holds a parameter, the directories before it. */
const directoriesOf = (paths: readonly string[]): string[] =>
  [...new Set(paths)].map(showUnknowns).flatMap((path) => {
    const fixed = path.includes('{{') ? path.slice(0, path.lastIndexOf('/', path.indexOf('{{')) + 1) : path;
    return (fixed && resolvePath('.', fixed)) || [];
  });

/** Generators are run only if the template gives no hint. One that needs cluster Secrets cannot run yet. */
async function pathsOfSet(context: DeployContext, set: KubeObject): Promise<string[]> {
  const fixed = directoriesOf(writtenPaths(set.at('spec', 'template', 'spec')));
  return fixed.length || usesClusters(set) ? fixed : directoriesOf(await previewPaths(context, set));
}

const usesClusters = memoize((set: KubeObject) =>
  JSON.stringify(set.at('spec', 'generators').value ?? []).includes('"clusters":'),
);

export const argo: Deployer = {
  controllers: [applications, applicationSets],
  adopt: (context, input) => argoUnit(context, causedBy(input.declaredAt, undefined), input),
};

/** What an AppProject permits. Each test is false only when the project surely forbids. */

import {
  comparableUrl,
  type Field,
  fileOf,
  groupBy,
  hasDoubt,
  isUnknown,
  type KubeObject,
  matchesGlob,
  matchesUrl,
  mayShareNamespace,
  memoize,
  type Reference,
  SECRET_TYPE,
  secretValue,
  type Target,
  type World,
} from '../../../src/analysis/index.ts';

export interface Project {
  /** Every version in the repository, the rendered ones first. */
  readonly versions: readonly [KubeObject, ...KubeObject[]];
  /** A unit applies it. Otherwise it is only a file, which may be stale. */
  readonly rendered: boolean;
}

const isProject = (object: KubeObject): boolean => object.is('argoproj.io', 'AppProject');

export const projectsOf = memoize((world: World): ReadonlyMap<string, Project> => {
  const rendered = new Set(
    world.units().flatMap((unit) => (hasDoubt(unit, 'open-input') ? [] : unit.objects.filter(isProject))),
  );
  // A file that a unit reads is only a base or a patch of what the unit renders.
  const loose = world.repository
    .written('argoproj.io', 'AppProject')
    .filter((project) => !world.isReached(fileOf(project.origin)));
  const beside = world.clusters.flatMap((cluster) => cluster.all('argoproj.io', 'AppProject'));
  const byName = groupBy(new Set([...rendered, ...beside, ...loose]), (project) => project.name);
  return new Map([...byName].map(([name, versions]) => [name, { versions, rendered: rendered.has(versions[0]) }]));
});

/** The projects that a repository or cluster Secret is scoped to, which adds it to what they permit. */
export const projectsOfSecrets = memoize((world: World): ReadonlySet<string | undefined> => {
  const objects = (group: string, kind: string) => [
    ...world.clusters.flatMap((cluster) => cluster.all(group, kind)),
    ...world.repository.written(group, kind),
  ];
  const secrets = objects('', 'Secret').filter((secret) => secret.label(SECRET_TYPE).present);
  const templates = [
    ...objects('external-secrets.io', 'ExternalSecret').map((writer) => writer.at('spec', 'target', 'template')),
    ...objects('bitnami.com', 'SealedSecret').map((writer) => writer.at('spec', 'template')),
  ].filter((template) => template.at('metadata', 'labels', SECRET_TYPE).present);
  return new Set([
    ...secrets.map((secret) => secretValue(secret, 'project')),
    ...templates.map((template) => template.at('data', 'project').text()),
  ]);
});

const isDenial = (pattern: string): boolean => pattern.startsWith('!');

function allows(pattern: string, text: string, glob = matchesGlob): boolean {
  if (isUnknown(pattern)) return true;
  return isDenial(pattern) ? !glob(pattern.slice(1), text) : glob(pattern, text);
}

export function permitsSource(project: KubeObject, url: string): boolean {
  const patterns = project.at('spec', 'sourceRepos').items();
  const matches = patterns.map((item) => {
    const pattern = comparableUrl(item.text() ?? '');
    return { pattern, allowed: allows(pattern, comparableUrl(url), matchesUrl) };
  });
  return (
    matches.some(({ allowed }) => allowed) && matches.every(({ pattern, allowed }) => allowed || !isDenial(pattern))
  );
}

/** A project lives in Argo CD's own namespace, whose Applications it always permits. Follows `IsAppNamespacePermitted`. */
export function permitsApplicationsIn(project: KubeObject, namespace: string): boolean {
  const patterns = project.at('spec', 'sourceNamespaces').items();
  // One between slashes is a regular expression, which is not run.
  const mayMatch = (pattern: string) =>
    isUnknown(pattern) || /^\/.*\/$/.test(pattern) || matchesGlob(pattern, namespace);
  return mayShareNamespace(project.namespace, namespace) || patterns.some((item) => mayMatch(item.text() ?? ''));
}

/** Without a namespace, whether the project permits the cluster for any. */
export function permitsDestination(project: KubeObject, target: Target, namespace?: string): boolean {
  let permitted = false;
  for (const item of project.at('spec', 'destinations').items()) {
    const pattern = (key: string) => item.at(key).text() ?? '';
    // A cluster has a name and a server. If only one of them is known, the other may match any pattern.
    const cluster = (key: keyof Target) => pattern(key) !== '' && (!target[key] || allows(pattern(key), target[key]));
    const [name, server] = [cluster('name'), cluster('server')];
    const inNamespace = namespace === undefined || allows(pattern('namespace'), namespace);
    if ((name || server) && inNamespace) permitted = true;
    else if (!name && isDenial(pattern('name'))) return false;
    else if (!server && isDenial(pattern('server')) && inNamespace && namespace !== undefined) return false;
    else if (!inNamespace && isDenial(pattern('namespace')) && server && (target.server || pattern('server') === '*'))
      return false;
  }
  return permitted;
}

/** The list of the project that keeps an object out, if one does. It may be absent. */
export function listAgainst(project: KubeObject, object: Reference, namespaced: boolean): Field | undefined {
  const prefix = namespaced ? 'namespace' : 'cluster';
  const whitelist = project.at('spec', `${prefix}ResourceWhitelist`);
  const blacklist = project.at('spec', `${prefix}ResourceBlacklist`);
  const holds = (list: Field, ifUnknown: boolean) =>
    list.items().some((item) => {
      const matches = (key: 'group' | 'kind' | 'name') =>
        item.at(key).unknown || isUnknown(object[key])
          ? ifUnknown
          : matchesGlob(item.at(key).text() ?? '', object[key]);
      return matches('kind') && matches('group') && (namespaced || !item.at('name').text() || matches('name'));
    });
  if (whitelist.present ? !holds(whitelist, true) : !namespaced) return whitelist;
  return holds(blacklist, false) ? blacklist : undefined;
}

import {
  type ArgoUnit,
  applicationOption,
  applicationsOf,
  defineRule,
  type Field,
  getOrMake,
  isUnknown,
  type KubeObject,
  originId,
  type Reference,
  type Report,
  settingsOf,
  targetOf,
  uniqueBy,
} from '../../src/analysis/index.ts';
import {
  listAgainst,
  type Project,
  permitsApplicationsIn,
  permitsDestination,
  permitsSource,
  projectsOf,
  projectsOfSecrets,
} from './project-denied/projects.ts';

const INVALID = 'the Application shows InvalidSpecError and never syncs';
const REFUSED = 'Argo CD refuses the whole sync';

export default defineRule({
  id: 'argo/project-denied',
  level: 'error',
  messages: {
    source: {
      problem: 'project {{project}} does not permit the repository {{url}}',
      effect: INVALID,
      fix: 'use a URL that its sourceRepos match, in the same SSH or HTTPS form, or add this one',
    },
    cluster: {
      problem: 'project {{project}} does not permit the cluster {{cluster}}',
      effect: INVALID,
      fix: "change the destination, or add it to the project's destinations",
    },
    destination: {
      problem:
        'project {{project}} does not permit {{#if namespace}}the namespace {{namespace}}{{else}}a destination without a namespace{{/if}} on this cluster',
      effect: INVALID,
      fix: "change the destination, or add it to the project's destinations",
    },
    sourceNamespace: {
      problem: 'project {{project}} does not permit Applications in the namespace {{namespace}}',
      effect: 'Argo CD never syncs the Application',
      fix: "move the Application to the project's namespace, or add its own to the project's sourceNamespaces",
    },
    namespace: {
      problem: '{{object}} is in the namespace {{namespace}}, which project {{project}} does not permit',
      effect: REFUSED,
      fix: "move the object, or add the namespace to the project's destinations",
    },
    kind: {
      problem: '{{object}} is of a {{scope}} kind that project {{project}} does not permit',
      effect: REFUSED,
      fix: "deploy it from another project, or change this one's resource lists to permit {{kind}}",
    },
    createNamespace: {
      problem: 'CreateNamespace=true makes a Namespace, a kind that project {{project}} does not permit',
      effect: `until someone else makes the namespace, ${REFUSED}`,
      fix: "add Namespace to the project's clusterResourceWhitelist, or make the namespace elsewhere",
    },
  },
  units: applicationsOf,
  *checkUnit(unit, world) {
    const project = unit.spec.present ? projectsOf(world).get(unit.project) : undefined;
    if (!project) return;
    const places = [...deniedSources(unit, project), ...deniedDestinations(unit, project)];
    const scoped = places.length > 0 && projectsOfSecrets(world).has(unit.project);
    const denials = [...(scoped ? [] : places), ...deniedHome(unit, project), ...deniedKinds(unit, project)];
    if (denials.length && settingsOf(world, unit.cluster).globalProjects) return;
    for (const denial of denials) yield toReport(unit, project, denial);
  },
});

function toReport(unit: ArgoUnit, project: Project, { list, ...report }: Denial): Report<Denial['message']> {
  const usual = report.message === 'kind' ? 'error' : 'warning';
  const inProject = list.present ? list.keyOrigin : project.versions[0].at('metadata', 'name');
  return {
    ...report,
    data: { ...report.data, project: unit.project },
    level: project.rendered ? usual : 'note',
    unit,
    object: report.object ?? unit.declaration,
    subject: report.at,
    absent: 'globalProjects',
    related: [{ at: inProject, label: 'the project' }],
    // One more entry in the project permits all that were denied the same thing.
    cause: { key: JSON.stringify([report.message, unit.project, { ...report.data, object: undefined }]) },
  };
}

/** `list` is the part of the project that decides. */
type Denial = Report<
  'source' | 'cluster' | 'destination' | 'sourceNamespace' | 'namespace' | 'kind' | 'createNamespace'
> & {
  readonly at: Field;
  readonly list: Field;
};

function* deniedHome({ declaration, cluster, project }: ArgoUnit, { versions }: Project): Generator<Denial> {
  const namespace = declaration?.namespace;
  if (!namespace || versions.some((version) => permitsApplicationsIn(version, namespace))) return;
  // A second Argo CD has projects of its own.
  if (cluster.all('argoproj.io', 'ArgoCD').some((instance) => instance.namespace === namespace)) return;
  // A project of this name that another installation applies says nothing of where this Argo CD runs.
  const own = cluster.all('argoproj.io', 'AppProject').find(({ name }) => name === project);
  const at = declaration.at('metadata', 'namespace');
  if (own) yield { message: 'sourceNamespace', data: { namespace }, at, list: own.at('spec', 'sourceNamespaces') };
}

function* deniedSources(unit: ArgoUnit, { versions }: Project): Generator<Denial> {
  for (const { field } of unit.sources) {
    const at = field.at('repoURL');
    const url = at.string();
    if (!url || at.unknown || versions.some((version) => permitsSource(version, url))) continue;
    const data = { url: url.replace(/^(https?:\/\/)[^/@]*@/, '$1') };
    yield { message: 'source', data, at, list: versions[0].at('spec', 'sourceRepos') };
  }
}

function* deniedDestinations(unit: ArgoUnit, { versions }: Project): Generator<Denial> {
  const { field, server, name, namespace = '' } = unit.destination;
  if (!server && !name) return;
  const list = versions[0].at('spec', 'destinations');
  const permitted = new Map<string | undefined, boolean>();
  const permits = (wanted?: string) =>
    getOrMake(
      permitted,
      wanted,
      () => isUnknown(wanted) || versions.some((version) => permitsDestination(version, targetOf(unit), wanted)),
    );
  if (!permits()) {
    yield { message: 'cluster', data: { cluster: server ?? name }, at: field.at(server ? 'server' : 'name'), list };
    return;
  }
  if (!permits(namespace)) yield { message: 'destination', data: { namespace }, at: field.at('namespace'), list };
  const outside = appliedBy(unit).filter(
    (object) =>
      object.namespace &&
      object.namespace !== namespace &&
      !permits(object.namespace) &&
      unit.cluster.scopeOf(object.group, object.kind) === 'namespaced',
  );
  const namespaceOf = (object: KubeObject) => object.at('metadata', 'namespace');
  for (const object of uniqueBy(outside, (each) => originId(namespaceOf(each).origin))) {
    const data = { object: object.shortTitle, namespace: object.namespace };
    yield { message: 'namespace', data, at: namespaceOf(object), object, list };
  }
}

const appliedBy = (unit: ArgoUnit): KubeObject[] =>
  unit.objects.filter((object) => unit.treatment(object).role !== 'skipped');

function* deniedKinds(unit: ArgoUnit, { versions }: Project): Generator<Denial> {
  const against = (object: Reference, namespaced: boolean) =>
    versions.every((version) => listAgainst(version, object, namespaced)) &&
    listAgainst(versions[0], object, namespaced);
  for (const object of appliedBy(unit)) {
    const scope = unit.cluster.scopeOf(object.group, object.kind);
    const list = scope && against(object, scope === 'namespaced');
    if (!list) continue;
    const data = {
      object: object.shortTitle,
      kind: object.kind,
      scope: scope === 'cluster' ? 'cluster-scoped' : scope,
    };
    yield { message: 'kind', data, at: object.at('kind'), object, list };
  }
  const at = applicationOption(unit, 'CreateNamespace=true');
  const namespace = { group: '', kind: 'Namespace', name: unit.destination.namespace ?? '' };
  const list = at && namespace.name && against(namespace, false);
  if (at && list && unit.cluster.find(namespace).is !== 'found') yield { message: 'createNamespace', at, list };
}

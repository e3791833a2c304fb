import {
  type ArgoUnit,
  type Cluster,
  compareText,
  defineRule,
  fileOf,
  groupBy,
  hasDoubt,
  IN_CLUSTER,
  isApplication,
  isDeepStrictEqual,
  isUnknown,
  type KubeObject,
  type Report,
  targetId,
  type Unit,
} from '../../src/analysis/index.ts';

/** One place that defines an Application. */
interface Definition {
  readonly application: KubeObject;
  /** The unit that applies the Application, or its ApplicationSet. */
  readonly holder: Unit | undefined;
  /** Absent if a later definition in the same holder replaces it. */
  readonly unit: ArgoUnit | undefined;
}

type Fault = Report<'inSet' | 'separate'>;

export default defineRule({
  id: 'argo/duplicate-application',
  level: 'error',
  supersedes: ['argo/duplicate-resource'],
  messages: {
    inSet: {
      problem: 'ApplicationSet {{set}} generates the name {{name}} {{count}} times',
      effect: 'the controller reports an error, and creates or updates none of those Applications',
      fix: 'put the parameter that tells them apart in the name; renaming deletes the old Application',
    },
    separate: {
      problem: 'Application {{name}} is defined twice, with different specs',
      effect: 'the two definitions overwrite each other',
      fix: 'remove or rename one; renaming deletes the old Application',
    },
  },
  *checkCluster(cluster) {
    for (const namesakes of groupBy(definitionsIn(cluster), identityOf).values()) {
      if (namesakes.length < 2) continue;
      const groups = [...groupBy(namesakes, ({ unit, application }) => unit?.set ?? application).values()];
      for (const group of groups) yield* withinSet(group);
      yield* betweenDefinitions(groups.map(([first]) => first));
    }
  },
});

const isProvisional = (unit: Unit | undefined): boolean =>
  unit !== undefined && (hasDoubt(unit, 'sources-assumed') || isProvisional(unit.parent));

/** Roots are left out, since each is an installation of its own, and one that manages itself is not a duplicate. */
function definitionsIn({ units }: Cluster): Definition[] {
  const applications = units.filter((unit) => unit.deployer === 'argo');
  const declared = new Map(applications.map((unit) => [unit.declaration, unit]));
  const generated = applications.flatMap((unit) =>
    unit.declaration && unit.generation?.placeholder === false
      ? { application: unit.declaration, holder: unit.parent, unit }
      : [],
  );
  const rendered = units.flatMap((holder) => {
    const replaced = holder.deployer === 'argo' ? holder.overridden.filter(({ sameSource }) => sameSource) : [];
    return [...replaced.map(({ object }) => object), ...holder.objects.filter(isApplication)].map((application) => ({
      application,
      holder,
      unit: declared.get(application),
    }));
  });
  return [...rendered, ...generated].filter(
    ({ application }) => isApplication(application) && application.name && !isUnknown(application.name),
  );
}

/** A parent that deploys to another cluster hands the Application to that cluster's Argo CD. */
function identityOf({ application, holder }: Definition): unknown {
  const target = holder?.deployer === 'argo' ? targetId(holder) : IN_CLUSTER.server;
  return target === undefined ? application : [target, application.namespace, application.name].join('\0');
}

function* withinSet(group: readonly Definition[]): Generator<Fault> {
  // Without a set, it is one Application that several parents apply.
  if (group.length < 2 || !group[0]?.unit?.set) return;
  const related = group.flatMap(({ unit }) => unit?.generation?.elements ?? []);
  for (const { application, unit } of group) {
    const data = { set: unit?.set?.name, name: application.name, count: group.length };
    yield { message: 'inSet', data, at: application.at('metadata', 'name'), unit, related };
  }
}

function* betweenDefinitions(definitions: readonly Definition[]): Generator<Fault> {
  const [first, ...others] = definitions
    .filter(({ holder }) => !isProvisional(holder))
    .sort((a, b) => compareText(fileOf(a.application.origin), fileOf(b.application.origin)));
  if (!first) return;
  for (const later of others) {
    if (isDeepStrictEqual(first.application.at('spec').value, later.application.at('spec').value)) continue;
    const report = {
      message: 'separate',
      data: { name: later.application.name },
      at: later.application.at('metadata', 'name'),
      level: 'warning',
      related: [
        { at: first.application.at('metadata', 'name'), label: 'the other definition' },
        ...[first, later].flatMap(({ unit }) => unit?.generation?.elements ?? []),
      ],
    } as const;
    // The report is made for each unit that is involved, so that it supersedes the reports on their shared resources.
    // The engine merges them into one finding.
    for (const { application, holder, unit } of [first, later]) {
      if (unit) yield { ...report, unit };
      if (!unit?.set) yield { ...report, unit: holder, object: application };
    }
  }
}

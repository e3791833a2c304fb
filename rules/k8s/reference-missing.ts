import {
  BUILT_IN_ROLES,
  defineRule,
  describeEvidence,
  describeUse,
  type Evidence,
  effect,
  evidenceAgainst,
  fileOf,
  flatMap,
  hasDoubt,
  isBuiltIn,
  isJob,
  isMet,
  isOpenManifests,
  type KubeObject,
  podOf,
  type Report,
  referenceId,
  respelling,
  respeltName,
  uniqueBy,
  type Want,
  wantsOf,
} from '../../src/analysis/index.ts';

const needs = '{{owner}} needs {{kind}} {{name}}';
const problem = `${needs}, but the one that is rendered is named {{rendered}}`;
const misnamed = { problem, effect, fix: 'write {{rendered}}, or correct the name of the {{kind}}' };

const messages = {
  namespace: {
    problem: `${needs} in namespace {{namespace}}, but it is rendered in {{renderedIn}}`,
    effect,
    fix: '{{#if crosses}}write namespace: {{renderedIn}}{{else}}put both in one namespace: this reference cannot leave its own{{/if}}',
  },
  generator: {
    problem,
    effect,
    fix: 'give the generator namespace: {{namespace}}, so that kustomize renames the reference too',
  },
  renamed: {
    problem,
    effect,
    fix: 'build both in one kustomization and namespace, so that kustomize renames the reference too, or write {{rendered}}',
  },
  release: { problem, effect, fix: 'build both names with the same helper' },
  spelling: misnamed,
  word: misnamed,
  kind: {
    problem: `${needs}, but {{name}} is a {{renderedKind}}`,
    effect,
    fix: 'refer to the {{renderedKind}}, or make {{name}} a {{kind}}',
  },
  writer: {
    ...misnamed,
    problem: `${needs}, but {{supplier}} writes it under the name {{rendered}}`,
  },
  spare: {
    ...misnamed,
    problem: `${needs}, which nothing renders, while nothing uses {{kind}} {{rendered}} beside it`,
  },
  unapplied: {
    problem: `${needs}, which is written in {{file}}, but nothing applies that file`,
    effect,
    fix: 'list the file in its kustomization',
  },
  removed: {
    problem: `${needs}, but this change takes it away: it came from {{file}}`,
    effect: 'once it is pruned, {{consequence}}',
    fix: 'keep the {{kind}}, or change this reference too',
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'k8s/reference-missing',
  level: 'warning',
  messages,
  *checkWorld(world) {
    const unmet = flatMap(world.units(), (unit) => uniqueBy(wantsOf(unit).filter(isMissing), targetOf));
    const judged = unmet.flatMap((want) => {
      const evidence = evidenceAgainst(world, want);
      return evidence && !mayBeMendedByDeployer(want, evidence) ? [{ want, evidence }] : [];
    });
    // A file that is left out is one fault, however many units need what it holds.
    const faults = uniqueBy(judged, ({ want, evidence }) =>
      evidence.is === 'unapplied' ? evidence.object.value : want,
    );
    for (const { want, evidence } of faults) yield misnamedBy(want, evidence);
    yield* unmet.filter(({ kind, name }) => kind === 'Role' && BUILT_IN_ROLES.includes(name)).map(builtInRole);
  },
});

/** A chart or a kustomization should hold what its objects need. Loose manifests that nothing deploys need not. */
const isBuiltTogether = ({ unit, object }: Want): boolean =>
  !isOpenManifests(unit) || object.provenance.kustomized === true;

const isMissing = (want: Want): boolean => isBuiltTogether(want) && !isBuiltIn(want) && !isMet(want);

/** Whatever deploys a kustomization may yet put all its objects in one namespace. */
const mayBeMendedByDeployer = ({ unit }: Want, { is }: Evidence): boolean =>
  isOpenManifests(unit) && (is === 'namespace' || is === 'renamed');

/** A unit gets one finding for a missing object's pods, and one for whatever else names it. */
const targetOf = (want: Want): string => `${referenceId(want)} ${podOf(want.object) !== undefined}`;

const placeOf = ({ unit, object, at }: Want) => ({ unit, object, at, subject: at });

const builtInRole = (want: Want): Fault => ({
  ...placeOf(want),
  message: 'kind',
  data: { ...describeUse(want), renderedKind: 'ClusterRole' },
});

function misnamedBy(want: Want, evidence: Evidence): Fault {
  const { data, related } = describeEvidence(evidence);
  const isGenerated = evidence.is === 'renamed' && evidence.supply.object.provenance.generated;
  const crosses = want.relation === 'subject' || want.relation === 'parent' || want.entry.at('namespace').present;
  return {
    ...placeOf(want),
    message: isGenerated && want.namespace && isWrittenWithNamespace(want.object) ? 'generator' : evidence.is,
    data: { ...describeUse(want), ...data, crosses },
    level: mayBeNamedAfterChart(want, evidence) || mayComeFromOtherChart(want, evidence) ? 'note' : undefined,
    related,
    absent: want.name,
    // A change to a Job's pod runs it again.
    fix:
      evidence.is === 'spelling' ? respelling(want.at, want.name, respeltName(want), !isJob(want.object)) : undefined,
    cause: { key: [evidence.is, want.unit.cluster.name, referenceId(want)].join(' ') },
  };
}

/**
 * The two names are equal for a release that is named after its chart. That is likely for a chart that fetches its
 * own Secrets, since it is made for one installation. Otherwise it is a warning only if a pod cannot start.
 */
const mayBeNamedAfterChart = ({ unit, object }: Want, evidence: Evidence): boolean =>
  hasDoubt(unit, 'open-input') && evidence.is === 'release' && (!podOf(object) || evidence.supply.writer !== undefined);

/**
 * A chart that nothing deploys is judged alone. If it binds its Role as well, the ClusterRole of that name is a second
 * role, which an operator's chart may bring.
 */
const mayComeFromOtherChart = ({ unit, kind, name }: Want, { is }: Evidence): boolean =>
  is === 'kind' &&
  kind === 'ClusterRole' &&
  hasDoubt(unit, 'open-input') &&
  wantsOf(unit).some((other) => other.kind === 'Role' && other.name === name);

/** Whether the object's namespace is written in its own manifest, which does not apply to generated objects. */
const isWrittenWithNamespace = (object: KubeObject): boolean =>
  fileOf(object.at('metadata', 'namespace').origin) === fileOf(object.origin);

/** All that a rule may use, and the one module that it imports. */

export { isDeepStrictEqual } from 'node:util';
export {
  cachePer,
  compareText,
  flatMap,
  getOrMake,
  groupBy,
  memoize,
  uniqueBy,
} from '../base/collections.ts';
export { globMatcher, PATH_GLOB } from '../base/glob.ts';
export {
  ancestors,
  basename,
  childPath,
  dirname,
  isDownloadedPath,
  isUnder,
  isYamlFile,
  relativePath,
  resolvePath,
} from '../base/path.ts';
export { editDistance, isSlip, nearest, onlySlipOf } from '../base/spelling.ts';
export { atMost, isInteger } from '../base/text.ts';
export { normalizeUrl } from '../base/url.ts';
export { holdsVersion } from '../base/version-words.ts';
export { containsWords, differByOneWord } from '../base/words.ts';
export { ANNOTATIONS_LIMIT, oversizeOnApply } from '../kube/apply-size.ts';
export {
  APPLICATION,
  CLEANS_SOURCES,
  IN_CLUSTER,
  isApplication,
  isApplicationSet,
  isEmptyBlock,
  isEmptyValue,
  isKept,
  SOURCE_TOOLS,
  sourcesIn,
} from '../kube/argo-application.ts';
export { chartsDefining, groupsDefinedBy, isKnownChart } from '../kube/chart-crds.ts';
export { CRD, crdsIn, isCrd, kindDefinedBy, servedVersionsOf } from '../kube/crds.ts';
export { formatDuration, parseDuration } from '../kube/duration.ts';
export { fixedPartsOf } from '../kube/immutable/fixed-parts.ts';
export { builtInKinds, isBuiltInGroup, isFluxGroup, knownScope } from '../kube/kinds.ts';
export { fileSourceOf, isKustomizationFile, KUSTOMIZATION_FILES } from '../kube/kustomization-files.ts';
export { isNamespacedOperatorKind } from '../kube/operator-kinds.ts';
export { containersOf, isJob, isWorkload, podOf, splitImage } from '../kube/pods.ts';
export { scheduleFault } from '../kube/schedule.ts';
export {
  bundledKindOf,
  bundledKinds,
  bundledVersionsOf,
  existsIn,
  isDescribed,
  newestRelease,
} from '../kube/schema/bundled.ts';
export { choicesOf, demandOf, describeValue, type SchemaFault } from '../kube/schema/faults.ts';
export { Schema } from '../kube/schema/schema.ts';
export { hasEverBeenBuiltIn, type Unserved, unservedIn } from '../kube/served.ts';
export type { CommonFaultKind, JobFaultKind, OtherFaultKind } from '../kube/validation/faults.ts';
export { DNS_SUBDOMAIN } from '../kube/validation/formats.ts';
export { ancestorsOf } from '../model/ancestry.ts';
export {
  type BranchFault,
  type ChartFault,
  callerOf,
  MAX_RELEASE_NAME,
  placeOfCall,
  repeatsInRender,
  STAND_IN_RELEASE,
  type UnusedValue,
} from '../model/chart.ts';
export { hasDoubt } from '../model/doubt.ts';
export { Field, isMapping } from '../model/field.ts';
export { dotted, fieldAtPointer, startsWith } from '../model/field-path.ts';
export { type Level, levels, reaches } from '../model/level.ts';
export { nearestPath, respeltPath } from '../model/nearest-path.ts';
export {
  type GroupKind,
  KubeObject,
  kindId,
  mayShareNamespace,
  qualifiedName,
  type Reference,
  referenceId,
} from '../model/object.ts';
export {
  type Call,
  descend,
  fileOf,
  isSamePlace,
  type Origin,
  originId,
  type Path,
  rootOf,
  startOf,
} from '../model/origin.ts';
export type { Listing } from '../model/overlays.ts';
export { isInFullView, type Missed, mayBeAltered, type Selection, unlessFailing } from '../model/rendered.ts';
export type { PlacedRepeat } from '../model/repeat.ts';
export * from '../model/rule.ts';
export type { ArgoSource, Generation, MissingInput, TemplateFault } from '../model/units/argo.ts';
export type { Mistyped, VariableUse } from '../model/units/flux.ts';
export type { Flag, HelmAction, Invocation, UnmetNeed } from '../model/units/helm.ts';
export { PRODUCT_NAMES } from '../model/units/products.ts';
export { isUnknown, mayEqual } from '../model/unknown.ts';
export { atLeast, doubtsOfVersion, type Version, versionOf } from '../model/version.ts';
export type {
  ArgoUnit,
  Cluster,
  DeployerName,
  FluxUnit,
  HelmReleaseUnit,
  RepositoryView,
  Unit,
  World,
} from '../model/world.ts';
export { setIn } from '../model/write.ts';
export {
  applicationsOf,
  mayShareTarget,
  SECRET_TYPE,
  secretValue,
  type Target,
  targetId,
  targetOf,
} from '../tools/argo/destinations.ts';
export { directoryFilter, isKustomization, looksLikeManifest } from '../tools/argo/directory-filter.ts';
export {
  ARGO_DELETE_POLICIES,
  ARGO_HOOK,
  type ArgoHook,
  argoHookOf,
  DELETE_POLICY,
  HELM_DELETE_POLICY,
  hasPolicy,
  helmHookWords,
  helmMeaning,
  hookTypes,
  isTracked,
  itemsOf,
} from '../tools/argo/hooks.ts';
export { hasDiscoveringPlugin, mayWrite } from '../tools/argo/plugins.ts';
export { comparableUrl } from '../tools/argo/repo-url.ts';
export {
  applicationOption,
  applyMethodOf,
  isForced,
  isRead,
  isSyncOption,
  type OptionPlace,
  objectOption,
  optionInForce,
  readSince,
  SYNC_OPTIONS,
  type SyncOption,
  type SyncSettings,
  syncOptions,
} from '../tools/argo/sync-options.ts';
export { type CelReader, celReaderFor } from '../tools/cel/reader.ts';
export { artifactPath } from '../tools/flux/artifact-path.ts';
export { installationOf } from '../tools/flux/installation.ts';
export {
  HELM_GROUP,
  IMAGE_GROUP,
  isDeclared,
  isReconciled,
  KUSTOMIZE_GROUP,
  NOTIFICATION_GROUP,
  type Reconciled,
  SOURCE_GROUP,
} from '../tools/flux/kinds.ts';
export { hasMarkers, isMarked, type Marker, markerFields } from '../tools/flux/markers.ts';
export { isRemoteGap } from '../tools/flux/remote-bases.ts';
export { definitionAbove, isMeantForFlux, mayGetMoreVariables, placeOf } from '../tools/flux/variables.ts';
export { isFullCommit } from '../tools/git/address.ts';
export { GUESSES } from '../tools/guesses.ts';
export { isLiteral, majorWith, standsAlone } from '../tools/helm/flags.ts';
export {
  compareHooks,
  entriesOf,
  eventsUnder,
  HELM_DELETE_POLICIES,
  HELM_HOOK,
  type HelmHook,
  HOOK_POLICY,
  HOOK_WEIGHT,
  type HookEvent,
  helmHookOf,
  hookEvents,
  isOneOf,
  runsHooks,
} from '../tools/helm/hooks.ts';
export {
  actionOf,
  isRenderedBy,
  keepsNameOnUpgrade,
  type ReleaseUnit,
  runningAsHook,
  uninstalledBy,
} from '../tools/helm/release.ts';
export { isReplicated } from '../tools/secret-operators.ts';
export { parseEmbedded } from '../yaml/parse.ts';
export { addItem, makeSyncHook } from './argo/edits.ts';
export { matchesGlob, matchesUrl } from './argo/glob.ts';
export { coverageOf, entryCovers } from './argo/ignore-differences.ts';
export { type FaultyEntry, faultyEntriesOf, type IgnoreFault } from './argo/ignore-faults.ts';
export { isNamedByRevision, keepsNameOnSync } from './argo/job-names.ts';
export { describeNeed, endsOf, firstStepOf, isSuppliedElsewhere, type LateNeed, lateNeedsOf } from './argo/order.ts';
export { appliesTo, repositorySettings, settingsOf, structured } from './argo/settings.ts';
export { describeStep, isBefore, SYNC_WAVE, type SyncStep, waveOf } from './argo/steps.ts';
export { someTitles } from './argo/titles.ts';
export { autoscalersIn, contestedReplicas, isHorizontalPodAutoscaler, scales } from './autoscalers.ts';
export { causeOf, causeOfRemoval } from './changes/cause.ts';
export { dataLossOf } from './changes/data-loss.ts';
export { deletesApplications, isFullyGenerated, isOfSet, mayHide } from './changes/deletion.ts';
export { describeUpdate } from './changes/describe.ts';
export { editsIn } from './changes/edits.ts';
export { type Deletion, declaredChildrenOf, isData, lostWith } from './changes/losses.ts';
export {
  type ClusterChange,
  clusterChanges,
  hasKnownName,
  identityOf,
  isBuilt,
  type OwnedObject,
  type Pair,
  pairBy,
} from './changes/pairs.ts';
export { doubtAbout, type RefusedUpdate, refusedUpdates } from './changes/updates.ts';
export type { Pattern } from './flux/alert-patterns.ts';
export { type Alert, alertsIn, candidatesFor, type EventSource, mayWatchUnseen, watches } from './flux/alerts.ts';
export {
  activeChecksOf,
  appliedBy,
  assessesHealth,
  awaitedBy,
  type HealthCheck,
  healthChecksOf,
} from './flux/awaited.ts';
export { howHidden, mayHideOwnFiles } from './flux/blind-spots.ts';
export { filesAppliedByHand, instructionsIn, isSuppliedByHand } from './flux/by-hand.ts';
export { cannotExist, type MeantKind, meantKind } from './flux/check-kind.ts';
export { type Dependency, dependenciesOf, dependentsOf, unitNamed } from './flux/dependencies.ts';
export { isGenerated, mayBeCloned } from './flux/generated.ts';
export { type Disuse, type HealthExpression, healthExpressionsOf } from './flux/health-expressions.ts';
export { isIgnoredByFlux } from './flux/ignore.ts';
export { findAll, hasEntryPoint, mayResolve, peersOf, unresolved } from './flux/lookup.ts';
export {
  blockedBy,
  childrenOf,
  type Event,
  eventsBefore,
  eventsOf,
  type Wait,
  waitsOf,
  waitWouldDeadlock,
} from './flux/order.ts';
export { crdTitle, type Prerequisite, prerequisitesOf } from './flux/prerequisites.ts';
export { controllerOf, type Input, type Link, linksIn, requiredInputsOf } from './flux/references.ts';
export { mayRepeat } from './flux/repeats.ts';
export {
  awaiting,
  hooksOf,
  invocationOf,
  isRelease,
  plainJobsOf,
  plainObjectsOf,
  releasesIn,
  waitingOn,
} from './helm/release.ts';
export { levelInChart } from './helm/upkeep.ts';
export { isPassedOn, isReadElsewhere, setsNothing, undefinedValues } from './helm/values.ts';
export { plainWorkloadsOf, workloadWaitingFor } from './helm/waiters.ts';
export { idleNamespaceFor } from './idle-namespace.ts';
export { type Job, jobsOf } from './jobs.ts';
export { withoutParked } from './kustomize/parked.ts';
export { manifestsIn, type Unlisted, unlistedIn } from './kustomize/unlisted.ts';
export { usageOf } from './kustomize/usage.ts';
export { correctionFor, meantBy, type NearMiss, nameFix, nearMisses, nearMissesIn } from './near-miss.ts';
export { commandOf, migrationWaitOf } from './needs/containers.ts';
export { describeEvidence, describeUse, effect } from './needs/describe.ts';
export { BUILT_IN_ROLES, isBuiltIn } from './needs/elsewhere.ts';
export { type Evidence, evidenceAgainst, traceOf } from './needs/evidence.ts';
export { settledKeysOf } from './needs/filled.ts';
export { creationPolicyOf, writesAllKeys } from './needs/keys.ts';
export { respeltName } from './needs/likeness.ts';
export { fieldsAt, type Mention } from './needs/mention.ts';
export { isRunningWorkload, type Need, needsOf, runsOnce } from './needs/needs.ts';
export { podReferences, subPathsOf, volumesOf } from './needs/pod-references.ts';
export { SECRETS_GROUP } from './needs/references.ts';
export { type Supply, supplyIndex } from './needs/supplies.ts';
export { isMet, targetsOf, type Want, wantsOf } from './needs/wants.ts';
export { secretWritersIn, secretWrittenBy } from './needs/writers.ts';
export { catalogueOf } from './rbac/catalogue.ts';
export { deadEntriesIn, grants } from './rbac/rules.ts';
export { isOwn } from './refusals/excuses.ts';
export { COMMON_MESSAGES, refused } from './refusals/messages.ts';
export { isOfJob, type Refusal, refusalsIn } from './refusals/refusals.ts';
export { refusalReport } from './refusals/reports.ts';
export { type Applied, appliedIn, applierOf, blockedByRefusalOf } from './schema/applied.ts';
export { crdsFor, releaseIn } from './schema/definitions.ts';
export { type Examined, examine, examinedIn, isOfTheSet } from './schema/examine.ts';
export { isExcused } from './schema/excuses.ts';
export { UNKNOWN_FIELD_MESSAGES, unknownFieldReport, verdictOn } from './schema/reports.ts';
export { isLoose, isPlaceholder } from './schema/unfinished.ts';
export { linesOf } from './shared-lines.ts';
export { holdsData, isAttached, retentionOf, type Storage, storageOf } from './storage.ts';
export { isAssertion, isOpenChart, isOpenManifests, isSubmitted, namespaceOf } from './submitted.ts';
export { callsTo, hasUnknownPorts, isTarget, portNameIn, portsOf, protocolOf, targetPortOf } from './traffic/ports.ts';
export {
  backendsOf,
  finalServicesOf,
  maySelect,
  type Service,
  servicesSelecting,
  unmetBy,
  workloadsNear,
} from './traffic/services.ts';
export {
  mayBeLabelledLater,
  mayLackPartsOfPods,
  maySelectUnseenPods,
  mayServeHiddenPods,
} from './traffic/unseen-pods.ts';
export {
  finalWorkloadsOf,
  isFinal,
  isLongRunning,
  objectsAround,
  type Workload,
  workloadsIn,
} from './traffic/workloads.ts';
export { isHarmlessValue, isPathOfAny, mayDestroy, respelling } from './typos.ts';
export { type Audience, audienceOf, isPlain, namingCalls } from './unstable.ts';

/** These bring in a CEL interpreter or RE2, which most runs never need. */
export const loadExpressionFaults = async () => (await import('./schema/expressions.ts')).expressionFaults;
export const loadAlertPatterns = async () => (await import('./flux/alert-patterns.ts')).readPattern;

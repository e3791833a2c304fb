import { groupBy } from '../base/collections.ts';

export type Scope = 'namespaced' | 'cluster';
type Kinds = Readonly<Record<string, Partial<Record<Scope, string>>>>;

const BUILT_IN: Kinds = {
  '': {
    namespaced:
      'Binding ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount',
    cluster: 'ComponentStatus Namespace Node PersistentVolume',
  },
  'admissionregistration.k8s.io': {
    cluster:
      'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration',
  },
  'apiextensions.k8s.io': { cluster: 'CustomResourceDefinition' },
  'apiregistration.k8s.io': { cluster: 'APIService' },
  apps: { namespaced: 'ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet' },
  autoscaling: { namespaced: 'HorizontalPodAutoscaler' },
  batch: { namespaced: 'CronJob Job' },
  'certificates.k8s.io': { cluster: 'CertificateSigningRequest ClusterTrustBundle' },
  'coordination.k8s.io': { namespaced: 'Lease' },
  'discovery.k8s.io': { namespaced: 'EndpointSlice' },
  'events.k8s.io': { namespaced: 'Event' },
  'flowcontrol.apiserver.k8s.io': { cluster: 'FlowSchema PriorityLevelConfiguration' },
  'networking.k8s.io': { namespaced: 'Ingress NetworkPolicy', cluster: 'IPAddress IngressClass ServiceCIDR' },
  'node.k8s.io': { cluster: 'RuntimeClass' },
  policy: { namespaced: 'PodDisruptionBudget', cluster: 'PodSecurityPolicy' },
  'rbac.authorization.k8s.io': { namespaced: 'Role RoleBinding', cluster: 'ClusterRole ClusterRoleBinding' },
  'resource.k8s.io': { namespaced: 'ResourceClaim ResourceClaimTemplate', cluster: 'DeviceClass ResourceSlice' },
  'scheduling.k8s.io': { cluster: 'PriorityClass' },
  'storage.k8s.io': {
    namespaced: 'CSIStorageCapacity',
    cluster: 'CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass',
  },
};

const FLUX: Kinds = {
  'source.toolkit.fluxcd.io': {
    namespaced: 'Bucket ExternalArtifact GitRepository HelmChart HelmRepository OCIRepository',
  },
  'source.extensions.fluxcd.io': { namespaced: 'ArtifactGenerator' },
  'kustomize.toolkit.fluxcd.io': { namespaced: 'Kustomization' },
  'helm.toolkit.fluxcd.io': { namespaced: 'HelmRelease' },
  'notification.toolkit.fluxcd.io': { namespaced: 'Alert Provider Receiver' },
  'image.toolkit.fluxcd.io': { namespaced: 'ImagePolicy ImageRepository ImageUpdateAutomation' },
  'fluxcd.controlplane.io': { namespaced: 'FluxInstance ResourceSet ResourceSetInputProvider' },
};

const ARGO: Kinds = { 'argoproj.io': { namespaced: 'Application ApplicationSet AppProject' } };

export interface KnownKind {
  readonly group: string;
  readonly kind: string;
  readonly scope: Scope;
}

const flatten = (kinds: Kinds): KnownKind[] =>
  Object.entries(kinds).flatMap(([group, scopes]) =>
    (['namespaced', 'cluster'] as const).flatMap(
      (scope) => scopes[scope]?.split(' ').map((kind) => ({ group, kind, scope })) ?? [],
    ),
  );

export const builtInKinds: readonly KnownKind[] = flatten(BUILT_IN);
export const fluxKinds: readonly KnownKind[] = flatten(FLUX);

const KNOWN = groupBy([...builtInKinds, ...fluxKinds, ...flatten(ARGO)], ({ kind }) => kind);

/** The scope of a built-in, Flux or Argo CD kind. */
export const knownScope = (group: string, kind: string): Scope | undefined =>
  KNOWN.get(kind)?.find((known) => known.group === group)?.scope;

/** A custom resource's group must have a dot, so one without is built in or wrong. */
export const isBuiltInGroup = (group: string): boolean => !group.includes('.') || Object.hasOwn(BUILT_IN, group);

export const isFluxGroup = (group: string): boolean => Object.hasOwn(FLUX, group);

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

import { compareText } from '../../../base/collections.ts';
import { HELM_HOOK } from '../../../tools/helm/hooks.ts';
import { kindOf, valueAt } from '../release/documents.ts';
import type { Document } from '../release/output.ts';
import type { HelmMajor } from '../request.ts';

const HELM_3 = `PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget
  ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim
  CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList
  RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler
  StatefulSet Job CronJob IngressClass Ingress APIService`.split(/\s+/);

/** Helm's `InstallOrder`. Other kinds come last, by name. */
const INSTALL_ORDER = { 3: HELM_3, 4: [...HELM_3, 'MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'] };

/** As `helm template` prints them: by kind and then by file, with the hooks last. */
export function inHelmOrder(documents: readonly Document[], helm: HelmMajor): Document[] {
  const order = INSTALL_ORDER[helm];
  const ranked = documents.map((document) => {
    const kind = String(kindOf(document) ?? '');
    const isHook = valueAt(document.value, ['metadata', 'annotations', HELM_HOOK]) !== undefined;
    return { document, kind, isHook, rank: order.includes(kind) ? order.indexOf(kind) : order.length };
  });
  ranked.sort(
    (a, b) =>
      Number(a.isHook) - Number(b.isHook) ||
      a.rank - b.rank ||
      compareText(a.kind, b.kind) ||
      compareText(a.document.source, b.document.source),
  );
  return ranked.map(({ document }) => document);
}

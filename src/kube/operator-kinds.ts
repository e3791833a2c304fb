import type { GroupKind } from '../model/object.ts';

/** Namespaced kinds of well-known operators, whose CRDs mostly come in a chart that is out of view. */
const NAMESPACED = new Map(
  Object.entries({
    'acid.zalan.do': /./,
    'ceph.rook.io': /./,
    'cert-manager.io': /^(?:Certificate|CertificateRequest|Issuer)$/,
    'bitnami.com': /^SealedSecret$/,
    'cluster.x-k8s.io': /./,
    'dragonflydb.io': /./,
    'elasticsearch.k8s.elastic.co': /./,
    'external-secrets.io': /^(?:ExternalSecret|PushSecret|SecretStore)$/,
    'flagger.app': /./,
    'gateway.networking.k8s.io': /^(?:Gateway|\w+Route)$/,
    'grafana.integreatly.org': /./,
    'k8s.mariadb.com': /./,
    'kafka.strimzi.io': /./,
    'keda.sh': /^Scaled(?:Job|Object)$/,
    'monitoring.coreos.com': /./,
    'postgres-operator.crunchydata.com': /./,
    'postgresql.cnpg.io': /^(?:Backup|Cluster|Database|Pooler|ScheduledBackup)$/,
    'rabbitmq.com': /./,
    'serving.knative.dev': /./,
    'volsync.backube': /./,
    'argoproj.io': /^Rollout$/,
  }),
);

export const isNamespacedOperatorKind = ({ group, kind }: GroupKind): boolean =>
  NAMESPACED.get(group)?.test(kind) ?? false;

# Objects that Kubernetes 1.29 to 1.34 accept, with the fields that people commonly write. See mutations.proof.ts.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: { app.kubernetes.io/name: web, app.kubernetes.io/version: 1.4.0 }
  annotations: { example.com/owner: shop team }
spec:
  replicas: 2
  revisionHistoryLimit: 3
  minReadySeconds: 10
  progressDeadlineSeconds: 300
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }
  selector: { matchLabels: { app: web } }
  template:
    metadata:
      labels: { app: web, tier: front }
      annotations: { prometheus.io/port: "9090" }
    spec:
      serviceAccountName: web
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 45
      imagePullSecrets: [{ name: registry }]
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 2000
        fsGroupChangePolicy: OnRootMismatch
        supplementalGroups: [44]
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        - {
            name: prepare,
            image: "busybox:1.37",
            command: [sh, -c, "true"],
            volumeMounts: [{ name: cache, mountPath: /cache }],
          }
        - { name: proxy, image: "envoy:1.31", restartPolicy: Always, startupProbe: { tcpSocket: { port: 9901 } } }
      containers:
        - name: web
          image: ghcr.io/acme/shop:1.4.0
          imagePullPolicy: IfNotPresent
          args: [--port, "8080"]
          workingDir: /srv
          ports:
            - { name: http, containerPort: 8080, protocol: TCP }
            - { name: metrics, containerPort: 9090 }
          env:
            - { name: MODE, value: production }
            - { name: PASSWORD, valueFrom: { secretKeyRef: { name: database, key: password, optional: false } } }
            - { name: THEME, valueFrom: { configMapKeyRef: { name: settings, key: theme } } }
            - { name: POD, valueFrom: { fieldRef: { apiVersion: v1, fieldPath: metadata.name } } }
            - { name: MEMORY, valueFrom: { resourceFieldRef: { resource: limits.memory, divisor: 1Mi } } }
          envFrom: [{ configMapRef: { name: settings } }, { prefix: DB_, secretRef: { name: database } }]
          resources: { requests: { cpu: 100m, memory: 256Mi }, limits: { cpu: 1, memory: 1Gi } }
          livenessProbe:
            httpGet: { path: /healthz, port: http, scheme: HTTP, httpHeaders: [{ name: X-Probe, value: live }] }
            initialDelaySeconds: 5
            periodSeconds: 10
          readinessProbe: { exec: { command: [cat, /tmp/ready] }, successThreshold: 2, timeoutSeconds: 3 }
          startupProbe: { grpc: { port: 9000 }, failureThreshold: 30 }
          lifecycle: { preStop: { exec: { command: [sleep, "5"] } } }
          securityContext:
            { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: settings, mountPath: /etc/shop/shop.ini, subPath: shop.ini, readOnly: true }
            - { name: tls, mountPath: /etc/tls }
            - { name: uploads, mountPath: /uploads }
      volumes:
        - { name: cache, emptyDir: { medium: Memory, sizeLimit: 64Mi } }
        - {
            name: settings,
            configMap: { name: settings, defaultMode: 420, items: [{ key: shop.ini, path: shop.ini, mode: 256 }] },
          }
        - { name: tls, secret: { secretName: web-tls, optional: true } }
        - { name: uploads, persistentVolumeClaim: { claimName: uploads } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  updateStrategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 1 } }
  selector: { matchExpressions: [{ key: app, operator: In, values: [agent] }] }
  template:
    metadata: { labels: { app: agent } }
    spec:
      hostNetwork: true
      hostPID: true
      dnsPolicy: ClusterFirstWithHostNet
      dnsConfig: { nameservers: [10.0.0.10], searches: [example.com], options: [{ name: ndots, value: "2" }] }
      hostAliases: [{ ip: 10.0.0.5, hostnames: [nas.example.com] }]
      priorityClassName: system-node-critical
      nodeSelector: { kubernetes.io/os: linux }
      tolerations:
        - { operator: Exists, effect: NoSchedule }
        - { key: dedicated, operator: Equal, value: gpu, effect: NoExecute, tolerationSeconds: 60 }
      containers:
        - name: agent
          image: ghcr.io/acme/agent:2.0.1
          terminationMessagePolicy: FallbackToLogsOnError
          ports: [{ containerPort: 9100, hostPort: 9100 }]
          resources: { limits: { nvidia.com/gpu: 1, ephemeral-storage: 1Gi } }
          securityContext: { privileged: false, runAsGroup: 0, capabilities: { add: [NET_ADMIN] } }
          volumeMounts: [{ name: logs, mountPath: /var/log, mountPropagation: HostToContainer }]
      volumes:
        - { name: logs, hostPath: { path: /var/log, type: Directory } }
        - { name: media, nfs: { server: nas.example.com, path: /media } }
        - {
            name: vault,
            csi: { driver: secrets-store.csi.k8s.io, readOnly: true, volumeAttributes: { secretProviderClass: vault } },
          }
        - { name: about, downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] } }
        - name: token
          projected:
            sources:
              - serviceAccountToken: { audience: vault, expirationSeconds: 3600, path: token }
              - configMap: { name: authority, items: [{ key: ca.crt, path: ca.crt }] }
              - secret: { name: agent }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: database }
spec:
  serviceName: database
  replicas: 3
  podManagementPolicy: Parallel
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1 } }
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Retain, whenScaled: Delete }
  selector: { matchLabels: { app: database } }
  template:
    metadata: { labels: { app: database } }
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              [{ matchExpressions: [{ key: kubernetes.io/arch, operator: In, values: [amd64, arm64] }] }]
          preferredDuringSchedulingIgnoredDuringExecution:
            - { weight: 50, preference: { matchExpressions: [{ key: spot, operator: DoesNotExist }] } }
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: database } } }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          labelSelector: { matchLabels: { app: database } }
      containers:
        - { name: postgres, image: "postgres:17", volumeMounts: [{ name: data, mountPath: /var/lib/postgresql }] }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], storageClassName: fast, resources: { requests: { storage: 10Gi } } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate }
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 3600
  completionMode: Indexed
  completions: 4
  parallelism: 2
  podFailurePolicy:
    rules:
      - { action: FailJob, onExitCodes: { containerName: migrate, operator: In, values: [3, 42] } }
      - { action: Ignore, onPodConditions: [{ type: DisruptionTarget, status: "True" }] }
  template:
    spec:
      restartPolicy: Never
      containers: [{ name: migrate, image: "ghcr.io/acme/shop:1.4.0", env: [{ name: STEPS, value: "3" }] }]
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: report }
spec:
  schedule: 15 3 * * 1
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  suspend: false
  startingDeadlineSeconds: 120
  successfulJobsHistoryLimit: 1
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{ name: report, image: "ghcr.io/acme/shop:1.4.0", command: [report] }]
          volumes:
            - name: scratch
              ephemeral:
                {
                  volumeClaimTemplate:
                    { spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } },
                }
---
apiVersion: v1
kind: Pod
metadata: { name: debug }
spec:
  hostname: debug
  securityContext: { sysctls: [{ name: net.ipv4.ip_unprivileged_port_start, value: "0" }] }
  containers: [{ name: shell, image: "busybox:1.37", stdin: true }]
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  type: ClusterIP
  selector: { app: web }
  sessionAffinity: ClientIP
  sessionAffinityConfig: { clientIP: { timeoutSeconds: 600 } }
  ports:
    - { name: http, port: 80, targetPort: http, protocol: TCP, appProtocol: http }
    - { name: metrics, port: 9090, targetPort: 9090 }
---
apiVersion: v1
kind: Service
metadata: { name: gateway }
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  internalTrafficPolicy: Cluster
  ipFamilyPolicy: SingleStack
  loadBalancerClass: example.com/balancer
  loadBalancerSourceRanges: [192.0.2.0/24]
  externalIPs: [192.0.2.7]
  ports: [{ port: 53, protocol: UDP, nodePort: 30053 }]
---
apiVersion: v1
kind: Service
metadata: { name: peers }
spec: { clusterIP: None, publishNotReadyAddresses: true, selector: { app: database } }
---
apiVersion: v1
kind: Service
metadata: { name: mail }
spec: { type: ExternalName, externalName: mail.example.com }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web, annotations: { cert-manager.io/cluster-issuer: public } }
spec:
  ingressClassName: nginx
  defaultBackend: { service: { name: errors, port: { number: 8080 } } }
  tls: [{ hosts: [shop.example.com, "*.shop.example.com"], secretName: web-tls }]
  rules:
    - host: shop.example.com
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: web, port: { name: http } } } }
          - { path: /api, pathType: ImplementationSpecific, backend: { service: { name: api, port: { number: 80 } } } }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings, finalizers: [example.com/keep] }
immutable: true
data: { theme: dark, WORKERS: "4", shop.ini: "[shop]\nopen = true\n" }
binaryData: { logo.png: iVBORw0KGgo= }
---
apiVersion: v1
kind: Secret
metadata: { name: database }
type: kubernetes.io/basic-auth
data: { username: c2hvcA== }
stringData: { port: "5432" }
---
apiVersion: v1
kind: Secret
metadata: { name: web-tls }
type: kubernetes.io/tls
data: { tls.crt: Y2VydA==, tls.key: a2V5 }
---
apiVersion: v1
kind: Secret
metadata: { name: registry }
type: kubernetes.io/dockerconfigjson
stringData: { .dockerconfigjson: '{"auths": {}}' }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: web }
automountServiceAccountToken: false
imagePullSecrets: [{ name: registry }]
---
apiVersion: v1
kind: Namespace
metadata: { name: shop, labels: { team: shop } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: uploads }
spec:
  accessModes: [ReadWriteMany]
  volumeMode: Filesystem
  storageClassName: shared
  selector: { matchLabels: { disk: uploads } }
  dataSourceRef: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly }
  resources: { requests: { storage: 5Gi } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: disk }
spec:
  accessModes: [ReadWriteOnce]
  capacity: { storage: 100Gi }
  persistentVolumeReclaimPolicy: Retain
  local: { path: /mnt/disk }
  nodeAffinity:
    required:
      { nodeSelectorTerms: [{ matchExpressions: [{ key: kubernetes.io/hostname, operator: In, values: [node-1] }] }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: fast }
provisioner: disk.example.com
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters: { replicas: "3" }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: reader }
rules:
  - { apiGroups: [""], resources: [configmaps], resourceNames: [settings], verbs: [get, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: "acme:metrics" }
rules:
  - { apiGroups: [apps], resources: [deployments], verbs: [list] }
  - { nonResourceURLs: [/metrics], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: reader }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader }
subjects:
  - { kind: ServiceAccount, name: web }
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: developers }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: metrics }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "acme:metrics" }
subjects: [{ kind: ServiceAccount, name: agent, namespace: monitoring }]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 80 } } }
    - { type: Pods, pods: { metric: { name: requests }, target: { type: AverageValue, averageValue: 500m } } }
    - { type: External, external: { metric: { name: queue }, target: { type: Value, value: 30 } } }
  behavior:
    scaleDown:
      {
        stabilizationWindowSeconds: 300,
        selectPolicy: Min,
        policies: [{ type: Percent, value: 10, periodSeconds: 60 }],
      }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: { matchLabels: { app: web } } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web }
spec:
  podSelector: { matchLabels: { app: web } }
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{ namespaceSelector: { matchLabels: { team: edge } }, podSelector: {} }]
      ports: [{ protocol: TCP, port: http }]
  egress:
    - to: [{ ipBlock: { cidr: 10.0.0.0/8, except: [10.1.0.0/16] } }]
      ports: [{ protocol: UDP, port: 5000, endPort: 5100 }]
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: shop }
spec: { hard: { requests.cpu: "8", pods: 50 } }
---
apiVersion: mutations.example.com/v1
kind: Backup
metadata: { name: nightly, labels: { tier: gold } }
spec:
  target: s3://backups/shop
  method: Snapshot
  verify: true
  keep: { least: 2, most: 14 }
  startAt: "2026-01-31T09:00:00Z"
  size: 10Gi
  zones: [north, south]
  tags: { team: shop }
  volumes: [{ name: data, weight: 0.5 }, { name: logs }]
  plugin: { anything: { goes: here } }

import { type Field, isMapping } from '../model/field.ts';
import type { Path } from '../model/origin.ts';
import { splitImage } from './pods.ts';

/** What the API server stores for a field that is left out, by its key or by `parent.key`. Only for immutable fields. */
const DEFAULTS = new Map<string, unknown>(
  Object.entries({
    // Pods
    'spec.restartPolicy': 'Always',
    dnsPolicy: 'ClusterFirst',
    schedulerName: 'default-scheduler',
    'spec.terminationGracePeriodSeconds': 30,
    'spec.securityContext': {},
    hostNetwork: false,
    hostPID: false,
    hostIPC: false,
    // Containers
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
    stdin: false,
    stdinOnce: false,
    tty: false,
    protocol: 'TCP',
    hostPort: 0,
    readOnly: false,
    'fieldRef.apiVersion': 'v1',
    divisor: '0',
    initialDelaySeconds: 0,
    timeoutSeconds: 1,
    periodSeconds: 10,
    successThreshold: 1,
    failureThreshold: 3,
    'httpGet.path': '/',
    'httpGet.scheme': 'HTTP',
    // Volumes and claims
    defaultMode: 0o644,
    expirationSeconds: 3600,
    iscsiInterface: 'default',
    volumeMode: 'Filesystem',
    'volumeClaimTemplates.apiVersion': 'v1',
    'volumeClaimTemplates.kind': 'PersistentVolumeClaim',
    'volumeClaimTemplates.status': { phase: 'Pending' },
    'status.phase': 'Pending',
    // Other kinds
    completionMode: 'NonIndexed',
    'onPodConditions.status': 'True',
    podManagementPolicy: 'OrderedReady',
    'roleRef.apiGroup': 'rbac.authorization.k8s.io',
    '.type': 'Opaque',
    '.value': 0,
    '.reclaimPolicy': 'Delete',
    '.volumeBindingMode': 'Immediate',
    '.preemptionPolicy': 'PreemptLowerPriority',
    attachRequired: true,
    volumeLifecycleModes: ['Persistent'],
  }),
);

/**
 * The keys of these mappings are chosen by the user, so they have no defaults, and an empty string counts as a value.
 */
const STRING_MAPS = new Set(
  'labels annotations matchLabels nodeSelector parameters volumeAttributes options data binaryData'.split(' '),
);

/** The server keeps these when they are empty. Any other empty mapping is taken to equal none. */
const KEPT_WHEN_EMPTY = new Set(
  'securityContext capabilities affinity nodeAffinity podAffinity podAntiAffinity lifecycle dnsConfig'.split(' '),
);

/** The last two keys of a path, without list indexes. */
export function lastKeys(path: Path): { parent: string; key: string } {
  const keys = path.filter((key) => typeof key === 'string');
  return { parent: keys.at(-2) ?? '', key: keys.at(-1) ?? '' };
}

/** What the server holds under the last key of `path`, given the mapping `holder` that has that key or lacks it. */
export function storedValue(holder: Field, path: Path): unknown {
  const { parent, key } = lastKeys(path);
  const written = holder.at(key).value;
  if (STRING_MAPS.has(parent)) return written === null ? '' : written;
  if (!isBlank(written, key)) return written;
  if (key === 'imagePullPolicy') return pullPolicyOf(holder.at('image').string() ?? '');
  if (key === 'serviceAccountName') return holder.at('serviceAccount').value || undefined;
  return DEFAULTS.get(`${parent}.${key}`) ?? DEFAULTS.get(key);
}

function isBlank(value: unknown, key: string): boolean {
  if (Array.isArray(value)) return !value.length;
  if (isMapping(value)) return !Object.keys(value).length && !KEPT_WHEN_EMPTY.has(key);
  return value === undefined || value === null || (value === '' && key !== 'storageClassName');
}

export const isKeptWhenEmpty = (path: Path): boolean => KEPT_WHEN_EMPTY.has(lastKeys(path).key);

function pullPolicyOf(image: string): string {
  const { tag, digest } = splitImage(image);
  return tag === 'latest' || (!tag && !digest) ? 'Always' : 'IfNotPresent';
}

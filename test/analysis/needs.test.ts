import { describe, expect, test } from 'vitest';
import { needsOf } from '../../src/analysis/needs/needs.ts';
import type { MissingDependency } from '../../src/model/chart.ts';
import type { KubeObject } from '../../src/model/object.ts';
import { rendered } from '../../src/model/rendered.ts';
import type { Unit } from '../../src/model/world.ts';
import { fieldOf, objectOf } from './argo/objects.ts';

const job = (pod: object, name = 'migrate') => objectOf('batch/v1', 'Job', name, { spec: { template: { spec: pod } } });

const server = (name: string, port: number) => [
  objectOf('v1', 'Service', name, { spec: { selector: { app: name }, ports: [{ port }] } }),
  objectOf('apps/v1', 'StatefulSet', name, { spec: { template: { metadata: { labels: { app: name } } } } }),
];

const OTHERS = [
  ...server('db', 5432),
  ...server('cache', 6379),
  objectOf('v1', 'Service', 'external', { spec: { ports: [{ port: 5432 }] } }),
  objectOf('v1', 'ConfigMap', 'settings', { data: { HOST: 'db' } }),
  objectOf('v1', 'Secret', 'login', { data: { url: btoa('postgres://shop:pw@db/shop') } }),
  job({}, 'schema'),
];

function needs(user: KubeObject, others = OTHERS, missingDependencies: MissingDependency[] = []) {
  const chart = { name: 'shop', version: '1.0.0', release: 'shop', namespace: 'shop', missingDependencies };
  return needsOf({ ...rendered({ objects: [user, ...others] }), charts: [chart] } as unknown as Unit, user);
}

const services = (container: object, missing?: MissingDependency[]) =>
  needs(job({ containers: [container] }), OTHERS, missing).flatMap(({ kind, name }) =>
    kind === 'Service' ? name : [],
  );

describe('a pod uses', () => {
  test('what is not optional, once each', () => {
    const user = job({
      serviceAccountName: 'runner',
      imagePullSecrets: [{ name: 'registry' }],
      containers: [{ envFrom: [{ secretRef: { name: 'a' } }, { configMapRef: { name: 'b', optional: true } }] }],
      volumes: [
        { secret: { secretName: 'a' } },
        { persistentVolumeClaim: { claimName: 'c' } },
        { projected: { sources: [{ configMap: { name: 'd' } }] } },
      ],
    });
    const names = needs(user).map(({ kind, name }) => `${kind} ${name}`);
    expect(names).toEqual(['ServiceAccount runner', 'Secret a', 'PersistentVolumeClaim c', 'ConfigMap d']);
  });

  test('neither the default ServiceAccount nor a volume that a claim template replaces', () => {
    const pod = {
      serviceAccountName: 'default',
      volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'c' } }],
    };
    const spec = { template: { spec: pod }, volumeClaimTemplates: [{ metadata: { name: 'data' } }] };
    expect(needs(objectOf('apps/v1', 'StatefulSet', 'queue', { spec }))).toEqual([]);
  });

  test.each([
    objectOf('external-secrets.io/v1', 'ExternalSecret', 'tls'),
    objectOf('external-secrets.io/v1', 'ExternalSecret', 'other', { spec: { target: { name: 'tls' } } }),
    objectOf('bitnami.com/v1alpha1', 'SealedSecret', 'tls'),
    objectOf('cert-manager.io/v1', 'Certificate', 'other', { spec: { secretName: 'tls' } }),
  ])('the Secret that $kind $name writes', (writer) => {
    const [need] = needs(job({ volumes: [{ secret: { secretName: 'tls' } }] }), [writer]);
    expect(need).toMatchObject({ objects: [], suppliers: [writer] });
  });
});

describe('a Job connects', () => {
  test.each<[string, string[]]>([
    ['curl http://cache/health', ['cache']],
    ['wait-for-it cache.shop.svc.cluster.local:6379', ['cache']],
    ['until pg_isready -h "db.shop"; do sleep 1; done', ['db']],
    ['/bin/nc -z -w 2 cache 6379', ['cache']],
    ['migrate "shop:pw@tcp(db:5432)/shop"', ['db']],
    ['psql -h db.other', []],
    ['psql -h db.shop.example.com', []],
    ['psql -h external', []],
    ['create --host=db,db.shop.svc', []],
    ['wait-for-it cache:8080', ['cache']],
    ['chown -R db:999 /data', []],
    ['kubectl run probe --image=db:16', []],
    ['psql postgres://db:5432@elsewhere/shop', []],
  ])('by the command %s to %j', (line, names) => {
    expect(services({ command: ['sh', '-c', line] })).toEqual(names);
  });

  test.each<[object, string[]]>([
    [{ env: [{ name: 'PGHOST', value: 'db' }] }, ['db']],
    [{ env: [{ name: 'PGUSER', value: 'db' }] }, []],
    [{ env: [{ name: 'DB_IMAGE', value: 'db:16' }] }, []],
    [{ env: [{ name: 'CACHE_URL', value: 'redis://cache:6379' }] }, []],
    [{ env: [{ name: 'PEER', value: 'cache' }], args: ['-h', '$(PEER)'] }, ['cache']],
    [{ envFrom: [{ configMapRef: { name: 'settings' } }] }, ['db']],
    [{ envFrom: [{ configMapRef: { name: 'settings' } }], env: [{ name: 'HOST', value: 'elsewhere' }] }, []],
    [{ env: [{ name: 'URL', valueFrom: { secretKeyRef: { name: 'login', key: 'url' } } }] }, ['db']],
  ])('by the environment %j to %j', (container, names) => {
    expect(services(container)).toEqual(names);
  });

  test('through a Secret without pointing at its value', () => {
    const user = job({ containers: [{ envFrom: [{ secretRef: { name: 'login' } }] }] });
    expect(needs(user).map(({ at }) => at.value)).toEqual(['login', 'login', 'login']);
  });

  test.each<[string, object, string[]]>([
    ['postgresql', { auth: { webhook: 'none' } }, ['shop-postgresql-hl']],
    ['postgresql', { commonAnnotations: { 'helm.sh/hook': 'pre-install' } }, []],
    ['redis', {}, []],
  ])('to the unvendored dependency %s with the values %j: %j', (name, values, names) => {
    const dependency = { name, entry: fieldOf(name), values: fieldOf(values) };
    expect(services({ env: [{ name: 'HOST', value: `shop-${name}-hl` }] }, [dependency])).toEqual(names);
  });
});

test.each<[object, string[]]>([
  [{ args: ['wait', '--for=condition=complete', 'jobs.batch/schema'] }, ['schema']],
  [{ args: ['job-wr', 'schema'] }, ['schema']],
  [{ env: [{ name: 'WAIT_JOB', value: 'schema' }] }, ['schema']],
  [{ args: ['wait', 'job/schema-2'] }, []],
  [{ args: ['wait', 'cronjob/schema'] }, []],
])('the init container %j waits for %j', (container, names) => {
  expect(needs(job({ initContainers: [container] })).map(({ name }) => name)).toEqual(names);
});

// The built-in kinds of each Kubernetes release, as its real API server describes them.
import { install } from '../lib/install.mjs';
import { loadTypeScript } from '../lib/load-typescript.mjs';
import { keepEnforced } from './probe.mjs';
import { pruned } from './prune.mjs';

const RELEASES = ['1.29', '1.30', '1.31', '1.32', '1.33', '1.34'];

/** Types that are not what OpenAPI can say. A CRD's own schema is left unread: it is large, and a program writes it. */
const SPECIAL = {
  'api.resource.Quantity': { format: 'quantity' },
  'util.intstr.IntOrString': { 'x-kubernetes-int-or-string': true },
  'meta.v1.Time': { type: 'string', format: 'date-time' },
  'meta.v1.MicroTime': { type: 'string', format: 'date-time' },
  'apiextensions.v1.JSONSchemaProps': { type: 'object' },
  'core.v1.PersistentVolumeClaimStatus': { type: 'object' },
};

export async function kubernetesReleases() {
  const { ControlPlane } = await loadTypeScript('test/cluster/control-plane.ts');
  const { ApiServer } = await loadTypeScript('test/cluster/api-server.ts');
  const releases = [];
  for (const release of RELEASES) {
    const programs = install(`kube-${release}`, ['etcd', `kubernetes-server=${release}`]);
    const plane = new ControlPlane((program) => `${programs}/${program}`);
    releases.push({ release, ...(await describe(new ApiServer(await plane.start()))) });
    plane.stop();
  }
  return releases;
}

async function describe(server) {
  const get = async (path) => (await server.send('GET', path)).body;
  const { groups } = await get('/apis');
  const apiVersions = ['v1', ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion))];
  const result = { kinds: {}, definitions: {}, resources: [] };
  const stored = [];
  for (const apiVersion of apiVersions) {
    const root = `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}`;
    const [{ resources }, { components }] = await Promise.all([get(root), get(`/openapi/v3${root}`)]);
    const [version, group = ''] = apiVersion.split('/').reverse();
    const resolve = resolverOf(components.schemas, result.definitions);
    for (const { name, kind, namespaced, verbs } of resources) {
      result.resources.push([group, name]);
      if (name.includes('/') || !verbs.includes('patch')) continue;
      const isIt = (id) => id.group === group && id.version === version && id.kind === kind;
      const source = Object.values(components.schemas).find((each) =>
        each['x-kubernetes-group-version-kind']?.some(isIt),
      );
      const { status, ...properties } = source.properties;
      const schema = pruned(resolve({ ...source, properties }), true);
      result.kinds[`${apiVersion}/${kind}`] = schema;
      stored.push({ apiVersion, kind, schema, url: `${root}${namespaced ? '/namespaces/default' : ''}/${name}` });
    }
  }
  await keepEnforced(server, stored, result.definitions);
  return result;
}

/** Gives references short names, and adds what they lead to to `definitions`. */
function resolverOf(components, definitions) {
  const resolve = ({ allOf, ...own }) => {
    const schema = { ...allOf?.[0], ...own };
    // Go's zero values are listed as defaults, but they are only what the server sees when a field is left out.
    if (!schema.default || typeof schema.default === 'object') delete schema.default;
    if (schema.$ref) return follow(schema.$ref.split('/').at(-1));
    for (const key of ['items', 'additionalProperties']) schema[key] &&= resolve(schema[key]);
    schema.properties &&= Object.fromEntries(Object.entries(schema.properties).map(([k, v]) => [k, resolve(v)]));
    return schema;
  };
  const follow = (id) => {
    const name = id.split('.').slice(-3).join('.');
    if (SPECIAL[name]) return SPECIAL[name];
    definitions[name] ??= pruned(resolve(components[id]));
    return { $ref: name };
  };
  return resolve;
}

/** Random kustomizations. Names come from small sets, so that patches, references and renames often meet. */
import fc from 'fast-check';
import { type Files, inline, object } from './support.ts';

const oneOf = fc.constantFrom;
const few = <T>(item: fc.Arbitrary<T>, maxLength = 2) => fc.array(item, { maxLength });
const some = <T extends Record<string, fc.Arbitrary<unknown>>>(model: T, ...required: (keyof T & string)[]) =>
  fc.record<Record<string, unknown>>(model, { requiredKeys: required, noNullPrototype: true });
const keyed = (item: fc.Arbitrary<Record<string, unknown>>, key: string) =>
  fc.uniqueArray(item, { selector: (each) => each[key], maxLength: 3 });
const rarely = <T>(rare: fc.Arbitrary<T>, usual: fc.Arbitrary<unknown>) =>
  fc.oneof({ arbitrary: rare, weight: 1 }, { arbitrary: usual, weight: 5 });

const name = oneOf('a', 'b', 'c');
const namespace = oneOf('default', 'one', 'two');
const scalar = oneOf<unknown>('x', 'y', '1', 2, true, 'two words');
const pairs = fc.dictionary(name, oneOf('x', 'y'), { maxKeys: 2, noNullPrototype: true });
const image = oneOf('web', 'web:1', 'host:5000/web:2', 'db@sha256:abc', 'db:3@sha256:abc');
const named = some({ name }, 'name');

/** The bodies of objects by type. In a patch, parts may be null or carry a directive. */
function bodies(patch: boolean) {
  const part = (arbitrary: fc.Arbitrary<unknown>) => (patch ? rarely(fc.constant(null), arbitrary) : arbitrary);
  const mapping = (model: Record<string, fc.Arbitrary<unknown>>, ...required: string[]) => {
    const plain = some(model, ...required);
    const directed = fc
      .tuple(plain, oneOf('delete', 'replace', 'merge'))
      .map(([rest, $patch]) => ({ ...rest, $patch }));
    return (patch ? rarely(directed, plain) : plain) as typeof plain;
  };
  const list = (model: Record<string, fc.Arbitrary<unknown>>, key: string) => part(keyed(mapping(model, key), key));
  const ports = (key: string) => list({ [key]: oneOf(80, 443, 53), protocol: oneOf('TCP', 'UDP'), name }, key);
  const container = {
    name,
    image,
    args: part(few(name)),
    env: list({ name, value: part(scalar), valueFrom: some({ secretKeyRef: named, configMapKeyRef: named }) }, 'name'),
    ports: ports('containerPort'),
  };
  const pod = mapping({
    containers: list(container, 'name'),
    serviceAccountName: part(name),
    tolerations: few(some({ key: name })),
    volumes: list({ name, configMap: named, secret: some({ secretName: name }) }, 'name'),
  });
  const template = some({ metadata: some({ labels: pairs }), spec: pod }, 'spec');
  const subject = some({ kind: oneOf('ServiceAccount'), name: oneOf('a', 'b', 'default'), namespace }, 'kind', 'name');
  const roleRef = some(
    { apiGroup: oneOf('rbac.authorization.k8s.io'), kind: oneOf('Role', 'ClusterRole'), name },
    'apiGroup',
    'kind',
    'name',
  );
  const spec = (model: Record<string, fc.Arbitrary<unknown>>) => some({ spec: mapping(model) }, 'spec');
  return new Map<string, fc.Arbitrary<object>>([
    ['apps/v1 Deployment', spec({ replicas: part(oneOf(1, 2)), template })],
    ['batch/v1 CronJob', spec({ jobTemplate: some({ spec: some({ template }, 'template') }, 'spec') })],
    [
      'example.com/v1 Widget',
      spec({
        template,
        values: part(fc.dictionary(name, rarely(fc.constant(null), scalar), { noNullPrototype: true })),
      }),
    ],
    ['v1 Service', spec({ ports: ports('port'), selector: part(pairs) })],
    ['v1 ConfigMap', some({ data: pairs })],
    ['v1 ServiceAccount', some({ imagePullSecrets: few(named) })],
    ['rbac.authorization.k8s.io/v1 ClusterRole', some({ rules: few(some({ resourceNames: few(name) })) })],
    ['rbac.authorization.k8s.io/v1 RoleBinding', some({ subjects: few(subject), roleRef }, 'subjects', 'roleRef')],
    [
      'rbac.authorization.k8s.io/v1 ClusterRoleBinding',
      some({ subjects: few(subject), roleRef }, 'subjects', 'roleRef'),
    ],
  ]);
}

const [objectBodies, patchBodies] = [bodies(false), bodies(true)];
const metadata = some({
  labels: pairs,
  annotations: fc.dictionary(name, scalar, { maxKeys: 2, noNullPrototype: true }),
  finalizers: few(name),
});

function ofType(type: string, from: typeof objectBodies, objectName: string) {
  const [apiVersion = '', kind = ''] = type.split(' ');
  return fc
    .tuple(from.get(type) ?? fc.constant({}), metadata)
    .map(([body, rest]) => object(apiVersion, kind, objectName, body, rest));
}

const type = oneOf(...objectBodies.keys());

/** An object, and a merge patch for it. */
export const patchedObject = (objectName: string) =>
  type.chain((chosen) => fc.tuple(ofType(chosen, objectBodies, objectName), ofType(chosen, patchBodies, objectName)));

const objects = fc.uniqueArray(
  fc.tuple(type, name, fc.option(namespace, { freq: 2 })).chain(([chosen, objectName, place]) =>
    ofType(chosen, objectBodies, objectName).map((made) => ({
      ...made,
      metadata: { ...made.metadata, ...(place && { namespace: place }) },
    })),
  ),
  { selector: (each) => each.kind + each.metadata.name, minLength: 4, maxLength: 14, size: 'max' },
);

const pointer = fc
  .array(oneOf('a', 'b', '0', '1', '-', '-1', 'a~1b'), { minLength: 1, maxLength: 3 })
  .map((steps) => `/spec/${steps.join('/')}`);

export const tree = fc.letrec((tie) => ({
  node: fc.oneof({ maxDepth: 2 }, scalar, tie('mapping'), fc.array(tie('node'), { minLength: 1, maxLength: 3 })),
  mapping: fc.dictionary(oneOf('a', 'b', 'a/b'), tie('node'), { minKeys: 1, noNullPrototype: true }),
})).mapping;

export const operation = some(
  {
    op: oneOf('add', 'remove', 'replace', 'move', 'copy', 'test'),
    path: pointer,
    from: pointer,
    value: fc.oneof(scalar, tree),
  },
  'op',
  'path',
  'from',
  'value',
);

const selector = some({
  name: oneOf('a', 'b|c', 'p-.*'),
  namespace,
  labelSelector: oneOf('a', '!a', 'b=x', 'c in (x,y)', 'a!=y'),
});

const patch = fc.oneof(
  fc
    .tuple(
      type.chain((chosen) => ofType(chosen, patchBodies, 'any')),
      selector,
    )
    .map(([body, target]) => inline(body, { ...target, kind: body.kind })),
  fc
    .tuple(oneOf('/metadata/annotations/z', '/extra'), scalar, selector)
    .map(([path, value, target]) => inline([{ op: 'add', path, value }], target)),
);

const generator = (names: fc.Arbitrary<string>) =>
  some(
    {
      name: names,
      namespace,
      literals: fc.subarray(['k=v', 'l="<q>"', `m=${'long '.repeat(15)}`]),
      options: some({ disableNameSuffixHash: fc.boolean(), labels: pairs }),
    },
    'name',
  );

/** kustomize links the copies of an annotation too, in ways that synclint does not follow, so these never change. */
const annotations = fc.dictionary(oneOf('d', 'e'), oneOf('x'), { noNullPrototype: true });

const layer = (generated: string) =>
  some({
    namespace,
    namePrefix: oneOf('p-', 'q-'),
    nameSuffix: oneOf('-s'),
    commonLabels: pairs,
    commonAnnotations: annotations,
    labels: few(some({ pairs, includeSelectors: fc.boolean(), includeTemplates: fc.boolean() }), 1),
    images: few(
      some(
        {
          name: oneOf('web', 'db', '.*web'),
          newName: oneOf('mirror/web'),
          newTag: oneOf('9'),
          digest: oneOf('sha256:def'),
        },
        'name',
      ),
    ),
    patches: few(patch, 3),
    secretGenerator: few(generator(fc.constant(generated)), 1),
  });

/** A base under two overlays and a component, all in the directory `app`. */
export const overlays: fc.Arbitrary<Files> = fc
  .tuple(objects, layer('a'), layer('b'), layer('c'), layer('d'), fc.boolean())
  .map(([documents, base, middle, component, top, twice]) => ({
    'base/all.yaml': { documents },
    'base/kustomization.yaml': { resources: ['all.yaml'], ...base },
    'middle/kustomization.yaml': { resources: ['../base'], ...middle },
    'twin/kustomization.yaml': { resources: ['../base'], namePrefix: 'twin-' },
    'component/kustomization.yaml': { kind: 'Component', resources: [], ...component },
    'app/kustomization.yaml': {
      resources: ['../middle', ...(twice ? ['../twin'] : [])],
      components: ['../component'],
      ...top,
    },
  }));

const labelled = some({ labels: pairs }, 'labels');
const workload = (objectName: string) =>
  fc
    .tuple(
      some({ labels: pairs }),
      some({ selector: some({ matchLabels: pairs }), template: some({ metadata: labelled }) }),
    )
    .map(([own, spec]) => object('apps/v1', 'Deployment', objectName, { spec }, own));

const labelPath = fc
  .tuple(oneOf('metadata.labels', 'spec.selector.matchLabels', 'spec.template.metadata.labels'), name)
  .map((steps) => steps.join('.'));

const relabelling = (names: string[]) => {
  const each = <T>(make: (name: string) => fc.Arbitrary<T>) =>
    fc.tuple(...names.map((one) => few(make(one), 1))).map((all) => all.flat());
  const patchFor = (one: string) =>
    rarely(
      fc.constant(inline([{ op: 'add', path: '/extra', value: 1 }], { name: one })),
      fc.tuple(workload(one), oneOf(undefined, { name: one })).map(([body, target]) => inline(body, target)),
    );
  const replacementFor = (one: string) =>
    fc.tuple(oneOf('r', 's'), fc.array(labelPath, { minLength: 1, maxLength: 2 })).map(([sourceValue, fieldPaths]) => ({
      sourceValue,
      targets: [{ select: { name: one }, fieldPaths, options: { create: true } }],
    }));
  return some(
    {
      commonLabels: pairs,
      labels: few(some({ pairs, includeSelectors: fc.boolean(), includeTemplates: fc.boolean() }, 'pairs')),
      patches: each(patchFor),
      replacements: each(replacementFor),
    },
    'labels',
    'patches',
  );
};

const WORKLOADS = Array.from({ length: 20 }, (_, index) => `w${index}`);

/** Three layers that change the same few labels, whose copies kustomize links. */
export const relabelled: fc.Arbitrary<Files> = fc
  .tuple(fc.tuple(...WORKLOADS.map(workload)), fc.array(relabelling(WORKLOADS), { minLength: 3, maxLength: 3 }))
  .map(([documents, [base, middle, top]]) => ({
    'base/all.yaml': { documents },
    'base/kustomization.yaml': { resources: ['all.yaml'], ...base },
    'middle/kustomization.yaml': { resources: ['../base'], ...middle },
    'app/kustomization.yaml': { resources: ['../middle'], ...top },
  }));

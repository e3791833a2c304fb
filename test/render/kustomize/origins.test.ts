import { expect, test } from 'vitest';
import { app, build, configMap, deployment, inline, placeOf } from './support.ts';

const CONTAINERS = ['spec', 'template', 'spec', 'containers'];
const web = deployment('web', {
  containers: [{ name: 'web', image: 'web:1', envFrom: [{ configMapRef: { name: 'a' } }] }],
});

test('a merge patch owns what it sets, and the base keeps the rest, also where items move', async () => {
  const patch = deployment('web', { hostname: 'h', containers: [{ name: 'proxy' }, { name: 'web', args: ['-v'] }] });
  const [object] = (await build(app([web], { patches: [{ path: 'patch.yaml' }] }, { 'app/patch.yaml': patch })))
    .objects;
  expect(placeOf(object)).toBe('app/all.yaml#');
  expect(placeOf(object?.at('kind'))).toBe('app/all.yaml#kind');
  expect(placeOf(object?.at('metadata', 'name'))).toBe('app/all.yaml#metadata.name');
  expect(placeOf(object?.at('spec', 'template', 'spec', 'hostname'))).toBe(
    'app/patch.yaml#spec.template.spec.hostname',
  );
  expect(placeOf(object?.at(...CONTAINERS, 0, 'name'))).toBe('app/patch.yaml#spec.template.spec.containers.0.name');
  expect(placeOf(object?.at(...CONTAINERS, 1, 'args', 0))).toBe(
    'app/patch.yaml#spec.template.spec.containers.1.args.0',
  );
  expect(placeOf(object?.at(...CONTAINERS, 1, 'image'))).toBe('app/all.yaml#spec.template.spec.containers.0.image');
});

test('a JSON patch owns its values, and what it moves keeps its place', async () => {
  const operations = [
    { op: 'add', path: '/data/new', value: 'x' },
    { op: 'move', from: '/data/a', path: '/data/moved' },
  ];
  const [object] = (await build(app([configMap('a')], { patches: [inline(operations, { name: 'a' })] }))).objects;
  expect(placeOf(object?.at('data', 'new'))).toBe('app/kustomization.yaml#patches.0.patch > 0.value');
  expect(placeOf(object?.at('data', 'moved'))).toBe('app/all.yaml#data.a');
});

test("the kustomization's own fields own what they set", async () => {
  const kustomization = {
    namespace: 'shop',
    commonLabels: { team: 'a' },
    images: [{ name: 'web', newName: 'mirror/web', newTag: '2' }],
    replicas: [{ name: 'web', count: 2 }],
  };
  const [object] = (await build(app([web], kustomization))).objects;
  expect(placeOf(object?.at('metadata', 'namespace'))).toBe('app/kustomization.yaml#namespace');
  expect(placeOf(object?.at('spec', 'selector', 'matchLabels', 'team'))).toBe(
    'app/kustomization.yaml#commonLabels.team',
  );
  expect(placeOf(object?.at(...CONTAINERS, 0, 'image'))).toBe('app/kustomization.yaml#images.0.newTag');
  expect(placeOf(object?.at('spec', 'replicas'))).toBe('app/kustomization.yaml#replicas.0.count');
  expect(object?.provenance).toEqual({ kustomized: true, build: expect.anything() });
});

test('a generated object points into its inputs, and renamed names stay where they were written', async () => {
  const generator = { name: 'a', literals: ['a=1'], envs: ['a.env'], files: ['text'] };
  const files = { 'app/a.env': '# first\nB=2\r\n', 'app/text': 'words' };
  const { objects, inputs } = await build(app([web], { namePrefix: 'p-', configMapGenerator: [generator] }, files));
  const [referrer, generated] = objects;
  expect(
    generated
      ?.at('data')
      .entries()
      .map(([, field]) => placeOf(field)),
  ).toEqual(['app/a.env@8-11', 'app/kustomization.yaml#configMapGenerator.0.literals.0', 'app/text@0-5']);
  expect(placeOf(generated?.at('metadata', 'name'))).toBe('app/kustomization.yaml#configMapGenerator.0.name');
  expect(generated?.provenance.generated).toBe(true);
  expect(generated?.provenance.renames?.map(({ from, by, at }) => [from, by, placeOf(at)])).toEqual([
    ['a', 'prefix', 'app/kustomization.yaml#namePrefix'],
    ['p-a', 'hash', 'app/kustomization.yaml#configMapGenerator.0.name'],
  ]);
  const reference = referrer?.at(...CONTAINERS, 0, 'envFrom', 0, 'configMapRef', 'name');
  expect(reference?.value).toBe(generated?.name);
  expect(placeOf(reference)).toBe('app/all.yaml#spec.template.spec.containers.0.envFrom.0.configMapRef.name');
  expect(inputs).toEqual(['app/kustomization.yaml', 'app/all.yaml', 'app/a.env', 'app/text']);
});

test('a replaced value points at its source', async () => {
  const targets = [{ select: { name: 'web' }, fieldPaths: ['spec.template.spec.containers.0.image'] }];
  const replacements = [{ source: { name: 'a', fieldPath: 'data.a' }, targets }];
  const [object] = (await build(app([web, configMap('a')], { replacements }))).objects;
  expect(placeOf(object?.at(...CONTAINERS, 0, 'image'))).toBe('app/all.yaml#data.a');
});

test.each([
  [{ resources: ['all.yaml', 'missing.yaml'] }, 'app/kustomization.yaml#resources.1'],
  [{ resources: ['all.yaml', './all.yaml'] }, 'app/kustomization.yaml#resources.1'],
  [{ patches: [inline(configMap('b'))] }, 'app/kustomization.yaml#patches.0.patch > metadata.name'],
  [{ patches: [inline([{ op: 'remove', path: '/a' }], {})] }, 'app/kustomization.yaml#patches.0.patch > 0.path'],
  [{ images: [{ name: 'web', newTag: 2 }] }, 'app/kustomization.yaml#images.0.newTag'],
])('a failure points at its cause: %j', async (kustomization, place) => {
  const { failures, objects } = await build(app([web], kustomization));
  expect(failures.map(({ at }) => placeOf(at))).toEqual([place]);
  expect(objects).toEqual([]);
});

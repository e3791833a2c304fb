import { expect, it } from 'vitest';
import { containers, deployment, fleetWith, flux, object, patched, prod } from './fleet.ts';

const BASE = 'apps/base/web.yaml';
const PATCH = 'apps/prod/patch.yaml';
const [DEV, PROD] = ['dev', 'prod'].map((name) => `Kustomization flux-system/apps (clusters/${name})`);
const hover = async (...args) => (await fleetWith(...args)).hover();
const inProd = async (...args) => (await hover(...args))?.split('\n')[0];
const operations = (...lines) =>
  prod(`patches:\n- target: {kind: Deployment}\n  patch: |\n${lines.map((line) => `    - ${line}\n`).join('')}`);
const UNCHANGED = 'unchanged in Kustomization flux-system/apps (clusters/dev and clusters/prod)';
const POD = '/spec/template/spec/containers';

it.each(['replicas: ‸1', 'repl‸icas'])('says what a field of a base becomes, at %s', async (mark) => {
  expect(await hover(patched('  replicas: 3\n'), BASE, mark)).toBe(
    `\`3\` in ${PROD}, set at ${PATCH}:6\nunchanged in ${DEV}`,
  );
});

it.each(['image: we‸b:1', 'na‸me: web\n        image', 'ki‸nd'])(
  'names the units that leave %s as it is',
  async (mark) => {
    expect(await hover(patched(containers('- name: web\n  tty: true\n')), BASE, mark)).toBe(UNCHANGED);
  },
);

it('says nothing of a list, or of the key by which a patch selects an item', async () => {
  const files = patched(containers('- name: web\n  tty: true\n'));
  expect(await hover(files, BASE, 'contai‸ners')).toBeUndefined();
  expect(await hover(files, PATCH, '- name: w‸eb')).toBeUndefined();
});

it('names a unit whose build fails', async () => {
  expect(await hover(prod('patches:\n- path: gone.yaml\n'), BASE, 'repl‸icas')).toBe(
    `unchanged in ${DEV}\nnot known in ${PROD}, where the build fails`,
  );
});

it.each(['a: [\n', 'a: "b\n\n\n', 'oops\na: b\n', '\ta: b\n'])('answers past the faulty line in %j', async (slip) => {
  const files = {
    ...patched('  replicas: 3\n'),
    [BASE]: deployment(`  replicas: 1\n  paused: true\nstatus: {}\n${slip}`),
  };
  expect(await inProd(files, BASE, 'repl‸icas')).toBe(`\`3\` in ${PROD}, set at ${PATCH}:6`);
});

it('says what an entry of `images` or `replicas` writes', async () => {
  const file = 'apps/prod/kustomization.yaml';
  const files = prod(
    'images:\n- {name: web, newTag: v2}\n- {name: none, newTag: v3}\nreplicas:\n- {name: web, count: 5}\n',
  );
  expect(await hover(files, file, 'name: w‸eb')).toBe(`\`image: web:v2\` in Deployment web of ${PROD}`);
  expect(await hover(files, file, 'cou‸nt')).toBe(`\`replicas: 5\` in Deployment web of ${PROD}`);
  expect(await hover(files, file, 'no‸ne')).toBeUndefined();
  const apps = { 'clusters/prod/apps.yaml': flux('apps', 'apps/prod', '  images:\n  - {name: envoy, newTag: v‸4}\n') };
  expect(await hover(apps)).toContain(`\`image: envoy:v4\` in Deployment web of ${PROD}`);
});

it('matches list items by their merge key, though the merge reorders them', async () => {
  const files = patched(containers('- name: web\n  image: web:2\n'));
  expect(await inProd(files, BASE, 'we‸b:1')).toBe(`\`web:2\` in ${PROD}, set at ${PATCH}:10`);
  expect(await hover(files, BASE, 'env‸oy')).toBe(UNCHANGED);
  expect(await hover(files, PATCH, 'we‸b:2')).toBe(`takes effect in ${PROD}`);
});

it('names the line that removes a field, an item or a list', async () => {
  expect(await inProd(patched('  replicas: null\n'), BASE, 'repl‸icas')).toBe(
    `removed in ${PROD}, by the patch at ${PATCH}:6`,
  );
  expect(await inProd(patched(containers('- name: proxy\n  $patch: delete\n')), BASE, 'env‸oy')).toBe(
    `removed in ${PROD}, by the patch at ${PATCH}:10`,
  );
  expect(await inProd(patched(containers('- name: web\n  args: [work]\n')), BASE, 'ser‸ve')).toBe(
    `replaced with its list in ${PROD}, by the patch at ${PATCH}:10`,
  );
});

it('says that a patch deletes the whole object', async () => {
  const files = {
    ...prod('- other.yaml\npatches:\n- path: patch.yaml\n'),
    'apps/prod/other.yaml': object('Service', 'web'),
    [PATCH]: object('Deployment', 'web', '$patch: delete\n', 'apps/v1'),
  };
  expect(await inProd(files, BASE, 'repl‸icas')).toBe(`deleted with its object in ${PROD}, by the patch at ${PATCH}:5`);
});

it('follows the operations of a JSON patch through a list that shifts', async () => {
  const files = operations(`{op: remove, path: ${POD}/0}`, `{op: replace, path: ${POD}/0/args/1, value: --loud}`);
  const file = 'apps/prod/kustomization.yaml';
  expect(await inProd(files, BASE, 'env‸oy')).toBe(`removed in ${PROD}, by the patch at ${file}:7`);
  expect(await inProd(files, BASE, '--qu‸iet')).toBe(`\`--loud\` in ${PROD}, set at ${file}:8`);
  expect(await hover(files, BASE, 'ser‸ve')).toBe(UNCHANGED);
  expect(await hover(files, file, '--lo‸ud')).toBe(`takes effect in ${PROD}`);
});

it('says which line beats a patch', async () => {
  const files = {
    ...patched('  replicas: 3\n'),
    ...prod('patches:\n- path: patch.yaml\nreplicas:\n- {name: web, count: 5}\n'),
  };
  expect(await hover(files, PATCH, '‸3')).toBe(`\`5\` in ${PROD}, overridden at apps/prod/kustomization.yaml:7`);
  expect(await hover(files, PATCH, 'name: w‸eb')).toBeUndefined();
});

it('sees the patches of a Flux Kustomization', async () => {
  const patch = deployment('  replicas: 4\n').replace(/^(?=.)/gm, '      ');
  const files = {
    'clusters/prod/apps.yaml': flux('apps', 'apps/prod', `  patches:\n  - target: {name: web}\n    patch: |\n${patch}`),
  };
  expect(await inProd(files, BASE, 'repl‸icas')).toBe(`\`4\` in ${PROD}, set at clusters/prod/apps.yaml:19`);
  expect(await hover(files, 'clusters/prod/apps.yaml', 'repl‸icas')).toBe(`takes effect in ${PROD}`);
});

it('shows images, prefixes and hashes', async () => {
  const file = 'apps/prod/kustomization.yaml';
  const files = prod('namePrefix: eu-\nimages:\n- {name: web, newTag: v2}\nconfigMapGenerator:\n- name: conf\n');
  expect(await inProd(files, BASE, 'we‸b:1')).toBe(`\`web:v2\` in ${PROD}, set at ${file}:6`);
  expect(await inProd(files, BASE, 'name: w‸eb')).toBe(`\`eu-web\` in ${PROD}, renamed at ${file}:4`);
  expect(await hover(files, file, 'name: co‸nf')).toMatch(/^`eu-conf-\w{10}` in /);
});

it('groups the clusters in which the outcome is the same', async () => {
  const files = { 'apps/base/kustomization.yaml': 'resources: [web.yaml]\nreplicas: [{name: web, count: 2}]\n' };
  expect(await hover(files, BASE, 'repl‸icas')).toBe(
    '`2` in Kustomization flux-system/apps (clusters/dev and clusters/prod), set at apps/base/kustomization.yaml:2',
  );
});

it('caps a long list of outcomes', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 12 }, (_, n) => [
      [`clusters/prod/${n}.yaml`, flux(`app${n}`, `many/${n}`)],
      [
        `many/${n}/kustomization.yaml`,
        `namespace: n${n}\nresources: [../../apps/base]\nreplicas: [{name: web, count: ${n}}]\n`,
      ],
    ]).flat(),
  );
  expect((await hover(files, BASE, 'repl‸icas')).split('\n').slice(8)).toEqual(['and 5 more outcomes']);
});

const VARIABLES = {
  'clusters/prod/apps.yaml': flux(
    'apps',
    'apps/prod',
    '  postBuild:\n    substitute: {ZONE: eu}\n    substituteFrom:\n    - {kind: Secret, name: vars}\n    - {kind: ConfigMap, name: unseen}\n',
  ),
  'clusters/prod/vars.yaml': object('Secret', 'vars', '  namespace: flux-system\nstringData:\n  PIN: x123\n'),
  [BASE]: object(
    'ConfigMap',
    'web',
    'data:\n  a: in-${ZONE}\n  b: ${PIN}\n  c: www.${HOST}\n  d: |\n    one\n    ${ZONE} ${PIN}.\n',
  ),
};

it('shows substituted variables, but none that a Secret gives', async () => {
  expect(await inProd(VARIABLES, BASE, 'in‸-')).toBe(
    `\`in-eu\` in ${PROD}, substituted from clusters/prod/apps.yaml:12`,
  );
  expect(await inProd(VARIABLES, BASE, '${P‸IN}')).toBe(
    `changed in ${PROD}, substituted from clusters/prod/vars.yaml:7`,
  );
  expect(await inProd(VARIABLES, BASE, 'ww‸w')).toBe(`\`www.\${HOST}\` in ${PROD}, where nothing in view sets HOST`);
  expect(await hover(VARIABLES, BASE, '${ZO‸NE} ')).toBe(`\`eu\` in ${PROD}, set at clusters/prod/apps.yaml:12`);
  expect(await hover(VARIABLES, BASE, '${P‸IN}.')).toBe(`a hidden value in ${PROD}, set at clusters/prod/vars.yaml:7`);
});

it("shows neither a Secret's value nor a password", async () => {
  const both = (value) =>
    `${object('Secret', 'db', `stringData: {pin: ${value}}\n`)}---\n${object('ConfigMap', 'db', `data: {password: ${value}}\n`)}`;
  const files = { ...patched(''), [BASE]: both('a1'), [PATCH]: both('b2') };
  expect(await inProd(files, BASE, 'p‸in')).toBe(`overridden in ${PROD}, at ${PATCH}:5`);
  expect(await inProd(files, BASE, 'pass‸word')).toBe(`overridden in ${PROD}, at ${PATCH}:11`);
});

it('hides a Secret that only feeds a replacement', async () => {
  const target = '{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.0.image]}';
  const files = {
    ...prod(`- pin.yaml\nreplacements:\n- source: {kind: Secret, fieldPath: stringData.pin}\n  targets: [${target}]\n`),
    'apps/prod/pin.yaml': object(
      'Secret',
      'pin',
      "  annotations: {config.kubernetes.io/local-config: 'true'}\nstringData: {pin: a1}\n",
    ),
  };
  expect(await inProd(files, BASE, 'env‸oy')).toBe(`overridden in ${PROD}, at apps/prod/pin.yaml:6`);
});

it('tells in one line of the overlays that only repeat a value', async () => {
  const files = { [BASE]: object('Service', 'web', '  namespace: shop\n') };
  expect(await hover(files, BASE, 'sh‸op')).toBe(
    'the same in Kustomization flux-system/apps (clusters/dev and clusters/prod), set again at apps/dev/kustomization.yaml:1, apps/prod/kustomization.yaml:1',
  );
});

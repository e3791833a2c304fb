import fc from 'fast-check';
import { loadAll } from 'js-yaml';
import { expect, test } from 'vitest';
import { keysInPointer } from '../../src/model/field-path.ts';
import { git } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { chartFile, cluster, object, printed, release, repositoryOf, yaml } from './support.ts';

const scalar = fc.constantFrom('a', 'b', '1', 1, 2, true, null, '', 'one\ntwo\n', 'one\nthree\n');
const key = fc.constantFrom('a', 'b', 'c', 'x.io/y', '~z', 'port');

const { value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, tie('mapping'), tie('named'), fc.array(tie('value'), { maxLength: 4 })),
  mapping: fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  named: fc.array(
    fc.record({ name: fc.constantFrom('p', 'q', 'r', 's'), v: tie('value') }, { noNullPrototype: true }),
    { maxLength: 4 },
  ),
}));

/** Half of what is generated on each side is the same, so that differences lie deep too. */
function blend(old, other, coin) {
  if (Array.isArray(old) && coin())
    return [
      ...old.filter(() => coin() || coin()).map((item) => blend(item, other, coin)),
      ...(coin() ? [other] : []),
    ].sort(() => (coin() ? 1 : -1));
  if (old && typeof old === 'object' && !Array.isArray(old) && (coin() || coin()))
    return Object.fromEntries(
      Object.entries(old).map(([name, each]) => [name, name === 'name' ? each : blend(each, other, coin)]),
    );
  return coin() ? old : other;
}

const WIDGET = `apiVersion: example.com/v1
kind: Widget
metadata:
  name: templated
  labels:
    helm.sh/chart: web-{{ .Chart.Version }}
  annotations:
    checksum/values: {{ toJson .Values | sha256sum }}
    roll: {{ randAlpha 8 }}
spec: {{ toJson .Values.spec }}
`;

const KUSTOMIZATION = {
  'apps/kustomization.yaml': `resources: [widgets.yaml, release.yaml]
namespace: shop
configMapGenerator: [{ name: settings, files: [settings.json] }]
`,
};

const filesOf = ({ widgets, given, version }) => ({
  'chart/Chart.yaml': chartFile(version),
  'chart/templates/widget.yaml': `# ${version}\n${WIDGET}`,
  'apps/release.yaml': yaml(release({ values: { spec: { given } } })),
  'apps/settings.json': JSON.stringify(given),
  'apps/widgets.yaml': yaml(
    ...Object.entries(widgets).map(([name, content]) =>
      object('example.com/v1', 'Widget', name, { spec: { content } }),
    ),
  ),
});

const side = fc.record({
  widgets: fc.dictionary(fc.constantFrom('u', 'v', 'w', 'x'), value, { minKeys: 2, noNullPrototype: true }),
  given: fc.oneof(
    value,
    fc.shuffledSubarray(
      ['p', 'q', 'r', 's'].map((name) => ({ name })),
      { minLength: 2 },
    ),
  ),
  version: fc.constantFrom('1.0.0', '1.10.0'),
});

/** The output of `render`, by cluster and object. A generated name loses its hash. */
async function rendered(cwd) {
  const { stdout } = await synclint(cwd, ['render']);
  const clusters = [...stdout.matchAll(/^---\n# .* in (.*)/gm)].map(([, name]) => name);
  return new Map(loadAll(stdout).map((each, index) => [idOf(clusters[index], each.kind, each.metadata.name), each]));
}

const idOf = (where, kind, name) => `${where} ${kind} ${name.replace(/^(settings)-.*/, '$1')}`;

const valueAt = (root, pointer) => keysInPointer(pointer).reduce((node, name) => node?.[name], root);

/** `root` without the fields that the pointers name, and with the reordered lists sorted. */
function without(root, pointers, reordered, pointer = '') {
  if (!root || typeof root !== 'object') return root;
  const kept = Object.entries(root)
    .map(([name, child]) => [name, child, `${pointer}/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`])
    .filter(([, , at]) => !pointers.includes(at))
    .map(([name, child, at]) => [name, without(child, pointers, reordered, at)]);
  if (!Array.isArray(root)) return Object.fromEntries(kept);
  const items = kept.map(([, item]) => item);
  const keyOf = ({ name, port }) => String(name ?? port);
  return reordered.includes(pointer) ? items.sort((a, b) => keyOf(a).localeCompare(keyOf(b))) : items;
}

const shapeOf = (each) => (Array.isArray(each) ? 'list' : each && typeof each === 'object' ? 'mapping' : undefined);

function expectExactly(fields, old, now) {
  const values = fields.filter(({ change }) => change !== 'reordered');
  const orders = fields.filter(({ change }) => change === 'reordered');
  // Each field that is named differs, holds what is rendered, and could not be named more closely.
  for (const { before, after } of values) {
    if (before) expect(before.value).toEqual(valueAt(old, before.pointer));
    if (after) expect(after.value).toEqual(valueAt(now, after.pointer));
    expect(before?.value).not.toEqual(after?.value);
    expect(shapeOf(before?.value) ?? 'scalar').not.toBe(shapeOf(after?.value));
  }
  for (const { before, after } of orders) expect(before.value).not.toEqual(after.value);
  // No other field differs.
  const pointers = (changes, name) => changes.flatMap((field) => field[name]?.pointer ?? []);
  const rest = (root, name) =>
    pointers(values, name).includes('') ? undefined : without(root, pointers(values, name), pointers(orders, name));
  expect(rest(now, 'after')).toEqual(rest(old, 'before'));
}

test('the JSON diff, with its folded parts, names exactly the fields in which two renders differ', async () => {
  const seen = new Set();
  const property = fc.asyncProperty(side, side, fc.infiniteStream(fc.boolean()), async (first, other, coins) => {
    const coin = () => coins.next().value;
    const widgets = Object.entries(other.widgets).map(([name, each]) => [
      name,
      name in first.widgets ? blend(first.widgets[name], each, coin) : each,
    ]);
    const second = { ...other, widgets: Object.fromEntries(widgets), given: blend(first.given, other.given, coin) };
    const cwd = repositoryOf(
      { ...cluster('prod'), ...cluster('staging'), ...KUSTOMIZATION },
      filesOf(first),
      filesOf(second),
    );
    const diff = JSON.parse((await printed(cwd, '--format', 'json')).stdout);
    const news = await rendered(cwd);
    git(cwd, 'checkout', '-q', 'HEAD~1');
    const olds = await rendered(cwd);

    const listed = diff.objects.flatMap(({ kind, name, destinations, fields }) =>
      destinations.map(({ cluster }) => [idOf(cluster, kind, name), fields]),
    );
    const named = new Map(listed);
    expect(named.size).toBe(listed.length);
    for (const id of new Set([...olds.keys(), ...news.keys(), ...named.keys()]))
      expectExactly(named.get(id) ?? [], olds.get(id), news.get(id));
    for (const field of [...named.values()].flat()) seen.add(field.folded ?? field.change);
  });
  await fc.assert(property, { seed: 15, numRuns: 40 });
  expect([...seen].sort()).toEqual(['added', 'changed', 'checksum', 'random', 'removed', 'reordered', 'version-label']);
}, 300_000);

import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { attempt, Failure } from '../../../src/model/rendered.ts';
import { keyOfMember, membersOf } from '../../../src/render/helm/chart/members.ts';
import { withIntegers } from '../../../src/render/helm/values/integers.ts';
import { mergeLayers } from '../../../src/render/helm/values/merge.ts';
import { resolveValues } from '../../../src/render/helm/values/resolve.ts';
import { chartOf, describeMajors, placeOf, runHelm, valuesFile } from './steps.ts';
import { metadata, setFlag } from './support.ts';

const some = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const oneOf = fc.constantFrom;
const often = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 12 }, { arbitrary: rare, weight: 1 });

// There are few keys, so that the layers often meet.
const leaf = oneOf(null, null, 1, 2, 'text', [null]);
const tree = (depth) => (depth ? some({ p: fc.oneof(leaf, tree(depth - 1), tree(depth - 1)), q: leaf }) : leaf);
const flag = oneOf(true, true, false, null, 'no');
const KEYS = [
  ['a', 'b', 'x'],
  ['c', 'y'],
];

const valuesAt = (level) =>
  some({
    p: fc.oneof(leaf, tree(2)),
    q: leaf,
    on: flag,
    tags: some({ t: flag, u: flag }),
    global: often(some({ p: fc.oneof(leaf, tree(3), tree(3)), on: flag }), leaf),
    exports: some({ e: tree(2) }),
    ...Object.fromEntries(
      (KEYS[level] ?? []).map((key) => [key, often(valuesAt(level + 1), often(fc.constant({}), leaf))]),
    ),
  });

const entryFor = (name, key) =>
  fc
    .tuple(
      often(oneOf('1.0.0', '^1'), oneOf('2.x', undefined)),
      some({
        condition: oneOf(`${key}.on`, `${key}.on`, `none,${key}.on`, `none, ${key}.on`, 'global.on', 'on'),
        tags: fc.subarray(['t', 'u']),
        'import-values': fc.array(
          fc.oneof(
            fc.constant('e'),
            fc.record({ child: oneOf('p', 'p.p', 'exports.e'), parent: oneOf('.', 'p', 'q.p', 'global') }),
          ),
          { maxLength: 2 },
        ),
      }),
    )
    .map(([version, rest]) => {
      if (key === name) return { name, version, ...rest };
      // An alias whose version fits no subchart is always taken to be switched on.
      return { name, version, alias: key, ...(version?.includes('1') && rest) };
    });

const listOf = (...choices) =>
  often(
    fc.oneof(...choices.map((uses) => fc.tuple(...uses.map(([name, key = name]) => entryFor(name, key))))),
    fc.constant(undefined),
  );

const filesOf = (directory, name, dependencies, values) => ({
  [`${directory}Chart.yaml`]: JSON.stringify({ apiVersion: 'v2', name, version: '1.0.0', dependencies }),
  [`${directory}values.yaml`]: JSON.stringify(values),
  [`${directory}templates/a.yaml`]: '# {{ .Chart.Name }} {{ toJson .Values }}\nkind: List',
});

/** `app` holds `a` and `b`, and `a` holds `c`. Helm 3.19 forgets the nested aliases of a chart's second use, so only `b` has two. */
const charts = fc
  .tuple(
    listOf([['a'], ['b']], [['a', 'x'], ['b']], [['a'], ['b'], ['b', 'x']], [['a']]),
    listOf([['c']], [['c', 'y']], [['c'], ['c', 'y']]),
    ...[0, 1, 2, 2].map(valuesAt),
  )
  .map(([outer, inner, app, a, b, c]) => ({
    ...filesOf('', 'app', outer, app),
    ...filesOf('charts/a/', 'a', inner, a),
    ...filesOf('charts/b/', 'b', undefined, b),
    ...filesOf('charts/a/charts/c/', 'c', undefined, c),
  }));

async function ours(files, values, helm, order = (subcharts) => subcharts) {
  const loaded = await chartOf(files);
  const chart = { ...loaded, subcharts: order(loaded.subcharts) };
  const resolved = attempt(() => resolveValues(chart, valuesFile(values), helm));
  if (resolved instanceof Failure) return 'fails';
  const { enabled, effective } = resolved;
  return Object.fromEntries(enabled.map((member) => [keyOfMember(member), effective.at(...member.scope).value]));
}

function helms(files, values, helm) {
  const { status, stdout } = runHelm(helm, ['template'], files, values);
  const lines = [...stdout.matchAll(/^# (\S+) (\{.*)$/gm)];
  return status ? 'fails' : Object.fromEntries(lines.map(([, name, json]) => [name, JSON.parse(json)]));
}

describeMajors('the values of each chart', (helm) => {
  it('are those of Helm, for generated trees of charts', async () => {
    const property = fc.asyncProperty(charts, valuesAt(0), async (files, values) => {
      const expected = helms(files, values, helm);
      // Helm takes unlisted subcharts in a random order, which can show in the globals.
      const reversed = await ours(files, values, helm, (subcharts) => subcharts.toReversed());
      if (!isDeepStrictEqual(reversed, expected)) expect(await ours(files, values, helm)).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it.each(['a: 1\nb: {c: 1}\n---\nb: {d: 2}', '---\n# none\n---\na: 1', '# top\n---\na: 1', '\ufeffa: 1', ''])(
    'are read from %j',
    async (text) => {
      const files = { ...filesOf('', 'app'), 'values.yaml': text };
      expect(await ours(files, {}, helm)).toEqual(helms(files, {}, helm));
    },
  );
});

const WITH_DB = {
  'Chart.yaml': metadata('app', 'dependencies: [{name: db, version: 1.0.0, condition: db.on}]'),
  'values.yaml': 'image: {name: shop, tag: a}\nglobal: {zone: a}\nbig: {a: {b: c}}',
  'charts/db/Chart.yaml': metadata('db'),
  'charts/db/values.yaml': 'port: 1',
};

it('keeps the origin of each value, and shares what does not change', async () => {
  const chart = await chartOf(WITH_DB);
  const { enabled, effective } = resolveValues(chart, valuesFile({ image: { tag: 'b' }, global: { size: 1 } }), 4);
  const paths = ['image.name', 'image.tag', 'db.port', 'db.global.zone', 'db.global.size'];
  expect(paths.map((path) => placeOf(effective.at(...path.split('.')).origin))).toEqual([
    'app/values.yaml#image.name',
    'prod.yaml#image.tag',
    'app/charts/db/values.yaml#port',
    'app/values.yaml#global.zone',
    'prod.yaml#global.size',
  ]);
  expect(effective.at('big').value).toBe(chart.defaults.at('big').value);
  expect(enabled[1]).toBe(membersOf(chart)[1]);
});

it('fails at a value that stands where the values of a subchart belong, unless it is unknown', async () => {
  const chart = await chartOf(WITH_DB);
  expect(placeOf(attempt(() => resolveValues(chart, valuesFile({ db: true }), 3)).at)).toBe('prod.yaml#db');
  expect(resolveValues(chart, valuesFile({ db: 'unkn0wn24z' }), 3).effective.at('db', 'port').value).toBe(1);
});

it('meets a limit when values are imported into themselves', async () => {
  const imports = '[{child: a, parent: b}, {child: a, parent: b.c}]';
  const chart = await chartOf({
    ...WITH_DB,
    'Chart.yaml': metadata('app', `dependencies: [{name: db, version: 1.0.0, import-values: ${imports}}]`),
    'charts/db/values.yaml': 'a: {d: 1}',
  });
  expect(() => resolveValues(chart, valuesFile({}), 4)).toThrow(/limit/);
});

it('makes integers only of the numbers that --set gave, in the globals of subcharts too', async () => {
  const chart = await chartOf(WITH_DB);
  const layers = [setFlag('a=1,b={2},c=3,global.n=4'), { kind: 'set-json', assignment: valuesFile('c=3') }];
  const { effective } = resolveValues(chart, mergeLayers(layers, valuesFile({}).origin), 4);
  expect(withIntegers(effective, layers)).toMatchObject({ a: 1n, b: [2n], c: 3, db: { port: 1, global: { n: 4n } } });
  expect(withIntegers(effective, [])).toBe(effective.value);
});

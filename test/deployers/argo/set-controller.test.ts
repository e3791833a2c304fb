/** Habits of the ApplicationSet controller. `test/cluster/argo-sets.proof.ts` holds them to the real one. */
import { describe, expect, it } from 'vitest';
import { showUnknowns } from '../../../src/model/unknown.ts';
import { ORIGIN } from '../../support/repository.ts';
import { briefly, lintFiles } from '../../support/run.ts';
import { applicationSet, causes, configMap, source, unitsOf, yaml } from './manifests.ts';

const list = (...elements) => ({ list: { elements } });
const git = (kind, path, values?) => ({ git: { repoURL: ORIGIN, [kind]: [{ path }], values } });
const matrix = (...generators) => ({ matrix: { generators } });
const FILES = { 'app/a.yaml': yaml(configMap('a')), 'envs/dev/a.json': '{}', 'envs/prod/a.json': '{}' };
const NEW_GLOBBING = yaml(configMap('params', { 'applicationsetcontroller.enable.new.git.file.globbing': 'true' }));
const prod = (values?) => git('directories', 'envs/prod', values);
const failure = (text) => [expect.stringContaining(text)];

const filesWith = (settings, files = {}) => ({
  ...FILES,
  ...files,
  'fleet.yaml': yaml(applicationSet({ goTemplate: true, name: 'shop', ...settings })),
});

/** The name of each Application, or why there is none. */
async function generated(generator, name, { argo = undefined, files = {}, ...settings } = {}) {
  const units = await unitsOf(filesWith({ generators: [generator], name, ...settings }, files), { versions: { argo } });
  return units.flatMap((unit) => (unit.spec.present ? showUnknowns(unit.name) : causes(unit)));
}

describe('a Go template', () => {
  it.each([
    ['{{ index .text 0 }} {{ len .text }}', ['195 3']],
    ['{{ printf "%d" .number }}', ['%!d(float64=3)']],
    ['{{ toJson .text }}', ['"é\\u003c"']],
    ['{{ keys . | sortAlpha }}', ['[number text]']],
    ['{{ slugify 3 false "ab/cd" }}', ['ab']],
    ['{{ slugify .number }}', failure('needs a string')],
    ['{{ gt .number 1 }}', failure('cannot compare a float with an integer')],
    ['{{ trunc .number .text }}', failure('gets a float')],
    ['{{ ternary "a" "b" .text }}', failure('needs true or false')],
    ['{{ dig "none" "a" "b" (dict "none" nil) }}', failure('dig fails')],
  ])('%s', async (name, expected) => expect(await generated(list({ text: 'é<', number: 3 }), name)).toEqual(expected));

  it.each([
    [['missingkey=zero'], ['x']],
    [['missingkey=error', 'missingkey=default'], ['x<no value>']],
    [['missingKey=error'], failure('no option "missingKey=error"')],
  ])('under %j', async (goTemplateOptions, expected) =>
    expect(await generated(prod({ a: 'x' }), '{{.values.a}}{{.values.b}}', { goTemplateOptions })).toEqual(expected),
  );

  it('is not run with an empty element', async () =>
    expect(await generated(list({}), '{{ nonsense }}')).toEqual(['{{ nonsense }}']));
});

it.each([
  ['{{{a}}} {{ b {{a}} {{a}}', '{{{a}}} {{ b {{a}} x'],
  ['{{\na}}', '{{\na}}'],
  ['}} {{a', '}} {{a'],
])('the default dialect reads %j', async (name, expected) =>
  expect(await generated(list({ a: 'x' }), name, { goTemplate: false })).toEqual([expected]),
);

describe('generators', () => {
  const only = (key, operator, values?) => ({ matchExpressions: [{ key, operator, values }] });

  it.each([
    [git('directories', 'envs/[!d]*'), ['dev']],
    [git('directories', 'envs/[^d]*'), ['prod']],
    [git('files', 'envs/[!d]*'), ['prod']],
    [{ ...prod(), values: { a: 'x' } }, ['prod']],
    [{ ...prod(), selector: only('path.segments.0', 'Exists') }, []],
    [matrix(prod({ a: 'x' }), list({ values: { b: 'y' } })), ['prod']],
    [matrix(list({ values: { b: 'y' } }), prod({ a: 'x' })), failure('panics')],
    [
      { merge: { mergeKeys: ['none'], generators: [prod({ a: 'x' }), list({ values: { b: 'y' } })] } },
      failure('panics'),
    ],
    [{ cluster: {} }, failure('the nearest is clusters')],
    [{ list: null, elements: [] }, failure('indent it')],
    [matrix(prod(), { clusters: null }), failure('has no generator')],
    [matrix(prod(), { ...list(), clusters: {} }), failure('an item of its own')],
    [matrix(prod(), matrix(prod(), matrix(prod(), prod()))), failure('nested in two others')],
    [{ ...prod(), selector: only('a', 'in', ['x']) }, failure('"in" cannot be an operator')],
    [{ ...prod(), selector: only('a', 'In') }, failure('needs values')],
    [matrix(prod(), { clusters: { selector: { matchLabels: { a: '{{.a}}' } } } }), failure('"<no value>" cannot be')],
  ])('%j', async (generator, expected) => expect(await generated(generator, '{{.path.basename}}')).toEqual(expected));

  it('of an unknown name fail only in a version that lacks them', async () => {
    expect(await generated({ registry: {} }, '{{.tag}}')).toEqual(['{{tag}}']);
    expect(await generated({ registry: {} }, '{{.tag}}', { argo: '3.4' })).toEqual(
      failure('has no generator registry'),
    );
  });

  it.each([
    ['/envs/prod/a.json', {}],
    ['envs/*', { 'params.yaml': NEW_GLOBBING }],
  ])('draw a warning for %s, which the other globbing takes', async (path, files) => {
    const result = await lintFiles(filesWith({ generators: [git('files', path)] }, files));
    expect(briefly(result)).toEqual([expect.stringContaining('warning input/build-failed fleet.yaml')]);
  });

  it('take ** for * within a segment, under the new globbing', async () => {
    const files = { 'params.yaml': NEW_GLOBBING };
    expect(await generated(git('files', 'envs/**.json'), 'shop', { files })).toEqual([]);
  });
});

describe('by version', () => {
  const values = { outer: '{{.env}}', own: '{{.path.basename}}', dug: '{{ dig "env" "none" . }}{{ .path.basename }}' };

  it.each([
    ['3.3', 'qa <no value> qa<no value>'],
    ['3.4.3', '<no value> prod noneprod'],
    ['3.4.4', 'qa prod noneprod'],
    [undefined, 'qa prod noneprod'],
  ])("%s renders the second generator's values", async (argo, expected) => {
    const name = '{{.values.outer}} {{.values.own}} {{.values.dug}}';
    expect(await generated(matrix(list({ env: 'qa' }), prod(values)), name, { argo })).toEqual([expected]);
  });

  it.each([
    ['2.13', 'x<no value>'],
    ['2.14', 'x'],
  ])("%s gives a cluster's project", async (argo, expected) =>
    expect(await generated({ clusters: {} }, 'x{{.project}}', { argo })).toContain(expected),
  );

  it('accepts a value that only an older release renders, if none is in view', async () => {
    const generator = matrix(list({ env: 'qa' }), prod({ a: '{{ .env }}{{ .suffix | default "" }}' }));
    expect(await generated(generator, '{{.values.a}}')).toEqual(['qa']);
    expect(await generated(generator, '{{.values.a}}', { argo: '3.5' })).toEqual(['<no value>']);
  });

  it.each([
    ['3.3', []],
    ['3.4', ['shop']],
  ])("%s selects by a generator's values", async (argo, expected) => {
    const generator = { ...prod({ a: 'x' }), selector: { matchLabels: { 'values.a': 'x' } } };
    expect(await generated(generator, 'shop', { argo })).toEqual(expected);
  });

  it.each([
    ['2.14', false, ['shop']],
    ['2.14', true, []],
    ['3.0', false, []],
  ])('%s, with applyNestedSelectors %s', async (argo, applyNestedSelectors, expected) => {
    const generator = matrix(prod(), matrix(list({ a: 'x' }), { ...list({}), selector: { matchLabels: { b: 'y' } } }));
    expect(await generated(generator, 'shop', { argo, applyNestedSelectors })).toEqual(expected);
  });
});

describe('valuesObject', () => {
  const helm = { valuesObject: { gone: null, image: { tag: 'a' }, list: [null] } };
  const patchOf = (valuesObject) => yaml({ spec: { source: { helm: { valuesObject } } } });
  const own = { spec: { source: { helm: { valuesObject: { image: { name: 'b' } } } } } };

  it.each([
    ['loses its nulls', {}, { image: { tag: 'a' }, list: [null] }],
    ['keeps them with an empty element', { generators: [list({})] }, helm.valuesObject],
    [
      "is replaced by a generator's",
      { generators: [{ list: { elements: [{ a: 1 }], template: own } }] },
      { image: { name: 'b' } },
    ],
    ['is patched', { templatePatch: patchOf({ list: null, image: 1, more: [{ a: null }] }) }, { image: 1, more: [{}] }],
    [
      'is replaced by a patch that says so',
      { templatePatch: patchOf({ $patch: 'replace', image: {} }) },
      { image: {} },
    ],
  ])('%s', async (_, settings, expected) => {
    const spec = { source: source({ path: 'app', helm }) };
    const [unit] = await unitsOf(filesWith({ generators: [list({ a: 1 })], spec, ...settings }));
    expect(unit.spec.at('source', 'helm', 'valuesObject').value).toEqual(expected);
  });

  it.each([
    [patchOf({ image: { name: 'b' } }), 'both the template and templatePatch have image'],
    ['spec:\n  syncPolicy:\n    automated:\n      prune: {{ .prune }}', 'a string for spec.syncPolicy.automated.prune'],
    ['{spec: {}}', 'read as JSON'],
  ])('and the patch %j fail', async (templatePatch, cause) => {
    const spec = { source: source({ path: 'app', helm }) };
    expect(await generated(list({ a: 1 }), 'shop', { spec, templatePatch })).toEqual(failure(cause));
  });
});

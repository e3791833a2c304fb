import { describe, expect, it } from 'vitest';
import { describeWith } from '../../support/tools.ts';
import { expectAsHelm, runEngine } from './oracle.ts';

const YAML = [
  ...['- a:\n  -\n- b: 1', 'a: |\n  - b:\n    -\n  - c\n', 'metadata:\n  annotations:\n  a: [-]'],
  ...['', '# a', 'null', 'a', '1', 'true', '[a, 1]', 'a: yes\nb: 010\n1: ~', 'a: 1\na: 2', 'a: |\n  b', 'a:\n|\n  b\n'],
  ...['a: 1\n---\n[', '---\n---\na: 1', '  a: 1\nb: 2', '{}\na: 1', 'a: &a {b: 1}\nc: {<<: *a}', 'a: !b', '\ufeffa: 1'],
];
const BAD_YAML = [
  'a: b: c',
  '~: a',
  '[a]: b',
  'a: "\\/"',
  'a: [b?c]',
  'a: b\n\t\nc: d',
  '- a\nb: c',
  'a: "\x7f"',
  '...',
];
const JSON_TEXTS = ['', 'null', '1', '"a"', 'true', '[1, {}]', '{"a": 1e3, "__proto__": -0, "b": "\\ud83d"}'];
const TOML = ['', 'a = 1\nb = 1.5\n[c]\nd = ["e", true]', '[[a]]\nb = 1', 'a = [{b = 1}]', 'a.b = """\nc"""'];

function expectAll(texts, template, helm) {
  const data = Object.fromEntries(texts.map((text, at) => [`t${at}`, text]));
  const templates = Object.keys(data).map((key) => template.replaceAll('TEXT', `.${key}`));
  expect(expectAsHelm(templates, data, { helm })).toEqual([]);
}

describeWith('helm', 'readers', () => {
  describe.each([3, 4])('Helm %i', (helm) => {
    it('reads YAML', () => expectAll(YAML, '{{ fromYaml TEXT | toJson }} {{ fromYamlArray TEXT | toJson }}', helm));

    it('reads JSON', () =>
      expectAll(JSON_TEXTS, '{{ fromJson TEXT | toJson }} {{ fromJsonArray TEXT | toJson }}', helm));

    it('reads TOML', () => expectAll(TOML, '{{ fromToml TEXT | toToml }}', helm));

    it('gives an `Error` entry for a text that cannot be read', () => {
      expectAll(BAD_YAML, '{{ if (fromYaml TEXT).Error }}error{{ end }}', helm);
      expectAll(['{a: 1}', '{} {}', '[1,]'], '{{ if (fromJson TEXT).Error }}error{{ end }}', helm);
      expectAll(['a', 'a = ', 'a = 9223372036854775808'], '{{ if (fromToml TEXT).Error }}error{{ end }}', helm);
    });

    it('has the strict functions of its version', () =>
      expectAll(['a'], helm === 3 ? '{{ mustToYaml TEXT }}' : '{{ mustToYaml TEXT }} {{ mustToToml TEXT }}', helm));
  });
});

it.each([
  ['{{ fromJsonArray .text }}', `${'['.repeat(5000)}${']'.repeat(5000)}`, 'limit'],
  ['{{ fromYamlArray .text }}', `${'['.repeat(5000)}${']'.repeat(5000)}`, 'limit'],
  ['{{ fromToml .text }}', `a = ${'['.repeat(5000)}${']'.repeat(5000)}`, 'limit'],
  ['{{ fromToml .text }}', 'a = 2024-01-02', 'declined'],
  ['{{ fromYaml .text }}', 'a: .inf', 'declined'],
])('stops at %s (case %#)', (template, text, kind) => {
  expect(runEngine(template, { text }).kind).toBe(kind);
});

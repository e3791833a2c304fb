// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables
import { expect, it } from 'vitest';
import { maskLiterals } from '../../src/engine/secrets/template-code.ts';
import { maskCredentials } from '../../src/engine/secrets/values.ts';
import { lintFiles } from '../support/run.ts';
import { chart, fluxApp, kustomization } from '../support/samples.ts';

it.each([
  '{{ .Values.db.password | b64enc }}',
  '"{{ .password }}"',
  '"${DB_PASSWORD}"',
  '{{ $key }}: {{ $value | toYaml | nindent 4 }}',
  '{{ printf "%s:%s" .user .password | quote }}',
  '{{ index .Values "db" "password" | default (randAlphaNum 32) }}',
  '{{ (lookup "v1" "Secret" .Release.Namespace $name).data }}',
  '{{ `{{ .password }}` }}',
  '"{{ .user }}:{{ .password }}"',
])('leaves %s readable', (text) => {
  expect(maskLiterals(text, true)).toBe(text);
});

it.each([
  ['{{ .a | default "hunter2" }}', '{{ .a | default "*******" }}'],
  ['{{ .a | default `hunter2` }}', '{{ .a | default `*******` }}'],
  ['"{{ .a | default \\"hunter2\\" }}"', '"{{ .a | default \\"*******\\" }}"'],
  ['{{ .a | default "hun\\"t}}er2" }}', '{{ .a | default "***********" }}'],
  ['{{ .a | default 4711 }}', '{{ .a | default **** }}'],
  ['{{ .a | default "hunter2', '{{ .a | default "*******'],
  ['{{/* was hunter2 */}}', '{{/* *** ******* */}}'],
  ['hunter2{{ .a }}', '*******{{ .a }}'],
  ['${A:=hunter2}', '${A:=*******}'],
  ['${A-hunter2}', '${A-*******}'],
  ['${A/b/hunter2}', '${A/*********}'],
])('masks the literal in %s', (text, masked) => {
  expect(maskLiterals(text, true)).toBe(masked);
});

it.each(['{{hunter2}}', 'a${hunter2', '${hunter 2}', '${hunter2!x}', '$2y$10$ABC', ':-/'])(
  'does not take the password %s for code',
  (text) => {
    expect(maskLiterals(text)).toMatch(/^[* ]+$/);
  },
);

it.each([
  ['password: {{ .a | default "hunter2" }} # b', 'password: {{ .a | default "*******" }} # b'],
  ['token: "${TOKEN:=hunter2}"', 'token: "${TOKEN:=*******}"'],
  ['{password: "a b", user: c}', '{password: ** **, user: c}'],
  ['--password=$PASSWORD', '--password=$PASSWORD'],
])('masks only the literal text after the credential in %s', (line, masked) => {
  expect(maskCredentials(line)).toBe(masked);
});

const secret = (value) =>
  `apiVersion: v1\nkind: Secret\nmetadata: {name: a, namespace: default}\nstringData:\n  a: ${value}\n`;
const lineOf = async (files, rule) => (await lintFiles(files)).findings.find((each) => each.rule === rule).sourceLine;

it('quotes the variable in a Secret', async () => {
  const files = fluxApp({
    'clusters/prod/app.yaml': kustomization({ spec: '  postBuild: {substitute: {A: b}}\n' }),
    'app/s.yaml': secret('"db://shop:${DB_PASSWORD}@hunter2"'),
  });
  expect(await lineOf(files, 'flux/substitute-undefined')).toBe('  a: ***********${DB_PASSWORD}*********');
});

it("quotes the code in a chart's Secret", async () => {
  const files = chart('app', { 'templates/s.yaml': secret('"{{ .Values.db.password | b64enk }}"') });
  expect(await lineOf(files, 'input/build-failed')).toBe('  a: "{{ .Values.db.password | b64enk }}"');
});

it("quotes an ExternalSecret's template", async () => {
  const line =
    '  target: {template: {kind: Secret, data: {password: "{{ .password | b64dec }}", pin: "4711"}}, name: x, name: y}';
  const external = `apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {name: a}\nspec:\n${line}\n`;
  const { findings } = await lintFiles(fluxApp({ 'app/s.yaml': external }));
  const { sourceLine } = findings.find(({ location }) => location.file === 'app/s.yaml');
  expect(sourceLine).toContain('{{ .password | b64dec }}');
  expect(sourceLine).not.toContain('4711');
});

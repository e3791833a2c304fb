import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { manifestsIn } from '../../../src/render/helm/engine/manifests.ts';
import { makeDirectory } from '../../support/repository.ts';
import { describeWith, PROGRAM_TIMEOUT, toolPath } from '../../support/tools.ts';
import { SAMPLING } from '../gotemplate/generated-values.ts';
import { runEngine, runHelm } from '../gotemplate/oracle.ts';
import { mutated } from './mutations.ts';

const ACCEPTED = [
  '\n\n---\na: 1\n\n---   \n\n  b: 2  \n---c: 3\n--- # d\n---\n---\ne: 4',
  '---\r\na: |\r\n  b\r\n---\r\n',
  '# a\n  b: 1\nc: 2',
  'a: 1\n...\n[',
  'a:\n|\n  b',
  'kind: 1\napiVersion: true\nmetadata: {name: 1.5, labels: [], annotations: {a: 1, b: null}}',
  '\ufeffmetadata:\n---\nnull',
];

const REFUSED = {
  'a: 1\n---\nb': 'the document is not a mapping',
  '----\na: 1': expect.any(String),
  'kind: []': '`kind` is not a string',
  'Metadata: a': '`Metadata` is not a mapping',
  'metadata: {name: {}}': '`metadata.name` is not a string',
  'metadata: {annotations: []}': '`metadata.annotations` is not a mapping',
  'metadata: {annotations: {a: [b]}}': 'an annotation is not a string',
  'a: 1 # \x1b': 'it holds a control character, or is not UTF-8',
};

/** What `helm template` prints for each text, or `undefined` if it fails. */
function printedBy(helm, texts) {
  const chart = makeDirectory({
    'Chart.yaml': 'apiVersion: v2\nname: case\nversion: 1.0.0\n',
    ...Object.fromEntries(
      texts.map((text, at) => [
        `templates/${at}.yaml`,
        `{{ ${JSON.stringify(Buffer.from(text).toString('base64'))} | b64dec }}`,
      ]),
    ),
    'templates/last.yaml': 'kind: Last',
  });
  const options = { encoding: 'utf8', env: {}, timeout: PROGRAM_TIMEOUT };
  const { status, stdout } = spawnSync(toolPath(helm === 3 ? 'helm3' : 'helm'), ['template', chart], options);
  const parts = stdout.split(/---\n# Source: case\/templates\//).map((part) => /^(\d+)\.yaml\n(.*)\n$/s.exec(part));
  return status
    ? undefined
    : texts.map((_, at) => parts.filter((part) => part?.[1] === `${at}`).map((part) => part[2]));
}

const MANIFEST = `kind: Pod
metadata:
  labels: &labels
    app: web # the app
  annotations:
    <<: *labels
    note: 'it''s
      long'
    script: |
      echo "a: b"

        exit 0
spec:
  containers:
  - name: web
    command: ["sh", "-c", run]
    env:
      - { name: A, value: "1" }
      - name: B
        value: >-
          x
`;

describeWith('helm', 'manifestsIn', () => {
  describe.each([3, 4])('Helm %i', (helm) => {
    it('splits a text into what Helm prints', () => {
      const ours = ACCEPTED.map((text) => manifestsIn(text, helm).map(({ start, end }) => text.slice(start, end)));
      expect(ours).toEqual(printedBy(helm, ACCEPTED));
    });

    it.each(Object.entries(REFUSED))('refuses %j', (text, cause) => {
      expect(manifestsIn(text, helm)).toEqual({ cause, offset: expect.any(Number) });
      expect(printedBy(helm, [text])).toBeUndefined();
    });
  });

  it('refuses no spoiled manifest that Helm reads, and nearly all that it refuses', () => {
    const texts = fc.sample(mutated([MANIFEST]), SAMPLING);
    const template = (key) =>
      `{{ with fromYaml .${key} }}{{ if .Error }}refused{{ else }}{{ toJson . }}{{ end }}{{ end }}`;
    const theirs = runHelm(
      texts.map((_, at) => template(`t${at}`)),
      Object.fromEntries(texts.map((text, at) => [`t${at}`, text])),
    );
    const differing = texts
      .map((text, at) => ({ text, ours: runEngine(template('text'), { text }), helm: theirs[at] }))
      .filter(({ ours, helm }) => ours !== helm);
    expect(differing.filter(({ ours }) => ours === 'refused')).toEqual([]);
    expect(differing.length).toBeLessThan(texts.length / 30);
  });
});

it('gives the value of each document, and null for one of comments', () => {
  expect(manifestsIn('# a\n---\nb: |\n  c', 3).map(({ value }) => value)).toEqual([null, { b: 'c\n' }]);
});

it('tells a limit and a doubt from what Helm refuses', () => {
  expect(manifestsIn(`a: ${'['.repeat(500)}${']'.repeat(500)}`, 4)).toMatchObject({ isLimit: true });
  expect(manifestsIn('a: 1\n---\nb: [c:]', 4)).toMatchObject({ isUncertain: true, offset: 13 });
});

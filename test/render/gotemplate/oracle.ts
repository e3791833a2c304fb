/** Runs small templates through the engine and through the real Helm, which holds Go's engine and Sprig. */
import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { stringOf } from '../../../src/render/gotemplate/bytes.ts';
import { mapOf } from '../../../src/render/gotemplate/data.ts';
import { TemplateError } from '../../../src/render/gotemplate/errors.ts';
import { Run } from '../../../src/render/gotemplate/run/run.ts';
import { given } from '../../../src/render/gotemplate/run/traced.ts';
import { parseTemplate } from '../../../src/render/gotemplate/syntax/parse.ts';
import { HELM_FUNCTIONS } from '../../../src/render/helm/engine/functions.ts';
import { makeDirectory } from '../../support/repository.ts';
import { PROGRAM_TIMEOUT, toolPath } from '../../support/tools.ts';

const FAILS = Symbol('fails');

/** The text that a template gives with `data` as its dot, or the `TemplateError`. */
export function runEngine(text, data = {}, { helm = 4, side = 0 } = {}) {
  const functions = HELM_FUNCTIONS[helm];
  try {
    const { body, defines } = parseTemplate({ text }, functions);
    return new Run({ functions, templates: defines, missingKey: 'zero', side }).execute(body, given(mapOf(data))).value;
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw error;
  }
}

/** For each template its text, or `FAILS`. All go through one run, which is halved while it fails. */
export function runHelm(templates, data = {}, { helm = 4 } = {}) {
  if (!templates.length) return [];
  const lines = templates.map((_, at) => `# <{{ include "case/templates/_${at}" .Values.data | b64enc }}>\n`);
  const chart = makeDirectory({
    'Chart.yaml': 'apiVersion: v2\nname: case\nversion: 1.0.0\n',
    'templates/all.yaml': `${lines.join('')}kind: List\n`,
    ...Object.fromEntries(templates.map((text, at) => [`templates/_${at}`, text])),
  });
  const { status, stdout } = spawnSync(toolPath(helm === 3 ? 'helm3' : 'helm'), ['template', chart, '--values=-'], {
    input: JSON.stringify({ data }).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped),
    encoding: 'utf8',
    env: { TZ: 'UTC' },
    maxBuffer: 1 << 28,
    timeout: PROGRAM_TIMEOUT,
  });
  if (status === 0)
    return [...stdout.matchAll(/^# <(.*)>$/gm)].map(([, text]) => stringOf(Buffer.from(text, 'base64')));
  if (templates.length === 1) return [FAILS];
  const middle = templates.length >> 1;
  return [templates.slice(0, middle), templates.slice(middle)].flatMap((half) => runHelm(half, data, { helm }));
}

const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/**
 * Expects the engine to give Helm's text for each template, and to fail exactly where Helm does. A failure costs a run
 * of Helm, so only the first `maxFailures` are tried. Gives the templates that the engine declines.
 */
export function expectAsHelm(templates, data = {}, { helm = 4, maxFailures = 25 } = {}) {
  const results = templates.map((template) => ({ template, ours: runEngine(template, data, { helm }) }));
  const passing = results.filter(({ ours }) => typeof ours === 'string');
  const declined = results.filter(({ ours }) => ours.kind === 'declined');
  const failing = results.filter(({ ours }) => ours instanceof TemplateError && ours.kind !== 'declined');
  const texts = runHelm(
    passing.map(({ template }) => template),
    data,
    { helm },
  );
  const compared = [
    ...passing.map((result, at) => ({ ...result, helm: texts[at] })),
    ...failing.slice(0, maxFailures).map(({ template, ours }) => ({
      template,
      ours: FAILS,
      cause: ours.message,
      helm: runHelm([template], data, { helm })[0],
    })),
  ];
  expect(compared.filter(({ ours, helm }) => ours !== helm)).toEqual([]);
  return declined.map(({ template }) => template);
}

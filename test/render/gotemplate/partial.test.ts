import { describe, expect, it } from 'vitest';
import { isUnknown, showUnknowns } from '../../../src/model/unknown.ts';
import { OPEN, STRINGS } from '../../../src/render/gotemplate/data.ts';
import { TemplateError } from '../../../src/render/gotemplate/errors.ts';
import { fn, functionsOf } from '../../../src/render/gotemplate/function.ts';
import { BUILTINS } from '../../../src/render/gotemplate/functions/builtins.ts';
import { SPRIG } from '../../../src/render/gotemplate/functions/sprig/index.ts';
import { renderTemplate } from '../../../src/render/gotemplate/index.ts';

const functions = functionsOf(BUILTINS, SPRIG, { shout: fn(['string'], (text) => `${text}!`) });
const data = { name: 'Shop', team: { name: 'retail', lead: 'kim' } };
const render = (text, values = data, strictKeys = false) =>
  renderTemplate(text, values, { functions, missingKey: strictKeys ? 'error' : 'invalid' });

function errorOf(...args) {
  try {
    render(...args);
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw error;
  }
}

describe('a template of an ApplicationSet or a helmfile', () => {
  it('calls the functions of its caller', () => expect(render('{{ .name | shout }}').text).toBe('Shop!'));

  it('says which action wrote each piece', () => {
    expect(render('a{{ .name }}').pieces).toEqual([
      { text: 'a', span: { start: 0, end: 1 } },
      { text: 'Shop', span: { start: 1, end: 12 } },
    ]);
  });
});

describe('a missing key', () => {
  it('is printed, and named', () => {
    expect(render('{{ .team.size.max }}')).toMatchObject({
      text: '<no value>',
      remarks: [{ is: 'no-value', subject: 'team.size.max' }],
    });
  });

  it('fails under missingkey=error, even in a test', () => {
    expect(errorOf('{{ .size | default 1 }}', data, true)).toMatchObject({ kind: 'execution', subject: 'size' });
    expect(render('{{ index . "size" | default 1 }}', data, true).text).toBe('1');
  });

  it('is not found in a prototype', () => expect(render('{{ .constructor }}').text).toBe('<no value>'));

  it('is empty for index in a map of strings', () => {
    expect(render('{{ index .labels "a" }}', { labels: { [STRINGS]: true } }).text).toBe('');
  });
});

describe('an unknown value', () => {
  const open = { [OPEN]: true, env: 'prod' };

  it('is what an open mapping has for any other key', () => {
    expect(showUnknowns(render('{{ .env }}/{{ .cluster.name | lower }}', open, true).text)).toBe(
      'prod/{{.cluster.name}}',
    );
  });

  it.each([
    '{{ .a | trunc 3 }}',
    '{{ .a | default "x" }}',
    '{{ hasKey . "a" }}',
    '{{ dig "a" "b" "x" . }}',
    '{{ eq .a "x" }}',
    '{{ indent (len .a) .env }}',
    '{{ .a | b64enc }}',
    '{{ $d := dict "k" 1 }}{{ $_ := mergeOverwrite $d .a }}{{ $d.k }}',
    '{{ if .a }}x{{ end }}',
    '{{ range .a }}x{{ end }}',
    '{{ $x := 1 }}{{ if .a }}{{ $x = 2 }}{{ end }}{{ $x }}',
  ])('spreads through %s', (template) => expect(isUnknown(render(template, open).text)).toBe(true));

  it('is the result of a function that reads the clock or chance', () => {
    const { text, remarks } = render('{{ randAlpha 5 }}');
    expect(isUnknown(text)).toBe(true);
    expect(remarks).toMatchObject([{ is: 'declined', subject: 'randAlpha' }]);
  });
});

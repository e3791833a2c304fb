import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { splice } from '../../../src/base/span.ts';
import { ChartFile } from '../../../src/render/helm/chart/file.ts';
import { actionsIn, enclosing, keywordOf } from '../../../src/render/helm/templates/actions.ts';
import { callsIn } from '../../../src/render/helm/templates/calls.ts';
import { marksIn } from '../../../src/render/helm/templates/marks.ts';

const words = (text) => actionsIn(text).map(({ tokens }) => tokens.map((token) => token.text));
const seeded = { seed: 1, numRuns: 1000 };

describe('the template lexer', () => {
  it('knows strings, comments and trim marks', () => {
    expect(words('a {{- print "}}\\"" `{{` \'"\' -}} {{/* }} " */}} {{-3}} {{$a:=(now).Year}}')).toEqual([
      ['print', '"}}\\""', '`{{`', "'\"'"],
      [],
      ['-3'],
      ['$a', ':=', '(', 'now', ')', '.Year'],
    ]);
  });

  it('knows the blocks that an action stands in', () => {
    const actions = actionsIn('{{ define "a" }}{{ if .x }}{{ else }}{{ now }}{{ end }}{{ .y }}{{ end }}{{ .z }}');
    expect([3, 5, 7].map((index) => enclosing(actions[index]).map(keywordOf))).toEqual([
      ['else', 'if', 'define'],
      ['define'],
      [],
    ]);
  });

  it('finds no call in a string, a comment, a field or sorted keys', () => {
    expect(callsIn(actionsIn('now {{ "now" }}{{/* now */}}{{ .now }}{{ $now }}{{ keys . | sortAlpha }}'))).toEqual([]);
  });

  it('finds exactly the actions that a template was built from', () => {
    const token = fc.constantFrom('now', '.a.b', '$x', '|', '(', ')', '"}}"', '"\\""', '`\n{{`', "'}'", '-1', ':=');
    const part = fc.record({
      text: fc.constantFrom('', 'a: "', '}}', '\n', '`', '/*', "'"),
      open: fc.constantFrom('{{', '{{ ', '{{- '),
      close: fc.constantFrom('}}', ' }}', '\n-}}'),
      tokens: fc.array(token, { minLength: 1 }),
    });
    const holds = (parts) => {
      const text = parts.map(({ text, open, tokens, close }) => text + open + tokens.join(' ') + close).join('');
      expect(words(text)).toEqual(parts.map(({ tokens }) => tokens));
    };
    fc.assert(fc.property(fc.array(part), holds), seeded);
  });

  it('keeps spans in order, marks out of actions and lines in place, for any text', () => {
    const piece = fc.constantFrom(
      '{{',
      '}}',
      '{{-',
      '-}}',
      '/*',
      '*/',
      ...'"`\'\\\n ()|:}',
      '- ',
      'a: ',
      'now',
      'date',
      'keys',
      'if',
      'else',
      'end',
    );
    const holds = (pieces) => {
      const file = new ChartFile('templates/a.yaml', Buffer.from(pieces.join('')), 'a.yaml');
      const { text, actions } = file;
      const offsets = actions.flatMap(({ start, tokens, end }) => [
        start,
        ...tokens.flatMap((token) => [token.start, token.end]),
        end,
      ]);
      expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
      for (const { start, end } of actions) expect(text.slice(start, end)).toMatch(/^\{\{.*\}\}$/s);
      for (const mark of marksIn(file))
        expect(actions.filter(({ start, end }) => start < mark.start && mark.start < end)).toEqual([]);
      const pinned = splice(
        text,
        callsIn(actions).flatMap((site, id) => site.edits(id)),
      );
      expect(pinned.split('\n')).toHaveLength(text.split('\n').length);
    };
    fc.assert(fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), holds), seeded);
  });
});

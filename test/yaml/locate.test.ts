import fc from 'fast-check';
import { dump } from 'js-yaml';
import { expect, it } from 'vitest';
import { Field } from '../../src/model/field.ts';
import { startOf } from '../../src/model/origin.ts';
import { positionAt } from '../../src/yaml/lines.ts';
import { YamlText } from '../../src/yaml/locate.ts';
import { spanOf } from '../../src/yaml/nodes.ts';
import { Outline } from '../../src/yaml/outline.ts';
import { parseValues, YamlError } from '../../src/yaml/parse.ts';

const seeded = { seed: 1, numRuns: 300 };

it('numbers documents as the parser of values does', () => {
  const lines = fc.array(
    fc.constantFrom('---', '--- # c', '---#c', '...', '... # c', '# c', '', ' ', '%YAML 1.1', 'a'),
  );
  const property = fc.property(lines, fc.constantFrom('\n', '\r\n', '\r'), (parts, end) => {
    const text = parts.map((part, index) => (part === 'a' ? `a: v${index}` : part) + end).join('');
    let values = [];
    try {
      values = parseValues(text, 'kubectl');
    } catch (error) {
      expect(error).toBeInstanceOf(YamlError);
    }
    for (const [index, value] of values.entries()) {
      if (value?.a) expect(new YamlText(text).scalar(index, ['a'])).toBe(value.a);
    }
  });
  fc.assert(property, { ...seeded, numRuns: 2000 });
});

it('outlines each scalar where the full parser finds it', () => {
  const word = fc.constantFrom('a', 'b', 'c d', '#e', 1, true);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      word,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('a', 'b', 'k'), tie('value')),
    ),
  }));
  const property = fc.property(
    value,
    fc.integer({ min: -1, max: 3 }),
    fc.boolean(),
    (top, flowLevel, noArrayIndent) => {
      const text = `--- # head\n${dump({ top }, { flowLevel, noArrayIndent, noRefs: true })}`;
      const [full, outline] = [new YamlText(text), new Outline(text, { start: 0, end: text.length })];
      for (const [path] of new Field(parseValues(text, 'plain')[0], startOf('a')).leaves()) {
        expect(outline.find(path).span).toEqual(spanOf(full.find(0, path).value));
      }
    },
  );
  fc.assert(property, seeded);
});

it('gives positions in any order', () => {
  const property = fc.property(fc.stringMatching(/^[a\n]{0,20}$/), fc.array(fc.nat(20)), (text, offsets) => {
    for (const offset of offsets.filter((each) => each <= text.length)) {
      const lines = text.slice(0, offset).split('\n');
      expect(positionAt(text, offset)).toEqual({ line: lines.length, column: lines.at(-1).length + 1 });
    }
  });
  fc.assert(property, seeded);
});

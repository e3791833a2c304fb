import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { describeWith } from '../../support/tools.ts';
import { SAMPLING, text, value } from './generated-values.ts';
import { expectAsHelm } from './oracle.ts';

const WRITERS = ['toYaml', 'toYamlPretty', 'toJson', 'toPrettyJson', 'toRawJson', 'toToml'];

describeWith('helm', 'writers', () => {
  describe.each([3, 4])('Helm %i', (helm) => {
    const values = [value, text].flatMap((kind) => fc.sample(kind, { ...SAMPLING, seed: SAMPLING.seed + helm }));
    const data = Object.fromEntries(values.map((item, at) => [`v${at}`, [item]]));

    it.each(WRITERS)('%s writes generated values as Helm does', (writer) => {
      const templates = Object.keys(data).map((key) => `{{ range .${key} }}{{ ${writer} . }}{{ end }}`);
      expect(expectAsHelm(templates, data, { helm, maxFailures: 2 }).length).toBeLessThanOrEqual(
        writer === 'toToml' ? templates.length / 50 : 0,
      );
    });
  });
});

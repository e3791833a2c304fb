import { expect, test } from 'vitest';
import { describeWith } from '../../support/tools.ts';
import { DATA, named, template } from './generated-templates.ts';
import { expectAsHelm, runEngine } from './oracle.ts';
import { SCALE, sample } from './sample.ts';

describeWith(['helm', 'helm3'], 'generated templates', () => {
  test.for([3, 4])('give the text of Helm %i, and fail where it does', (helm) => {
    const templates = named(sample(template, 600));
    const passing = templates.filter((text) => typeof runEngine(text, DATA) === 'string');
    expect(passing.length).toBeGreaterThan(templates.length / 3);
    expect(expectAsHelm(templates, DATA, { helm, maxFailures: 12 * SCALE })).toEqual([]);
  });
});

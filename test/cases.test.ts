import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { expectNoFalseAlarm, fixturesIn, isExpected, openFixture, ROOT } from './support/fixture.ts';
import { describeWith, toolPath, withPath } from './support/tools.ts';

const groups = readdirSync(join(ROOT, 'fixtures/cases'), { withFileTypes: true }).filter((entry) =>
  entry.isDirectory(),
);
const cases = groups.flatMap(({ name }) => fixturesIn(`cases/${name}`));
const withCharts = cases.filter(({ needsHelm }) => needsHelm);
const each = (list) => it.each(list.map((fixture) => [fixture.name, fixture]));

async function expectToHold(fixture) {
  const { findings } = await openFixture(fixture).lint();
  expect(fixture.expected.filter((line) => !findings.some((finding) => isExpected(fixture, line, finding)))).toEqual(
    [],
  );
  expectNoFalseAlarm(fixture, findings);
}

describe('without charts', () => {
  each(cases.filter(({ needsHelm }) => !needsHelm))('%s', (_, fixture) => expectToHold(fixture));
});

describeWith('helm', 'with charts', () => {
  each(withCharts)('%s', (_, fixture) => expectToHold(fixture));
});

describeWith('helm3', 'with charts, on Helm 3', () => {
  each(withCharts)('%s', (_, fixture) => withPath([toolPath('helm3')], () => expectToHold(fixture)));
});

import { readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as listed from '../rules/index.ts';
import { readPage, ruleIds } from '../scripts/lib/pages.mjs';
import { describeFinding, differences } from './support/compare-report.ts';
import { fixturesIn, ROOT } from './support/fixture.ts';
import { runFixture, runOnHelm3 } from './support/run-fixture.ts';
import { describeWith } from './support/tools.ts';

const rules = Object.values(listed);
const fixturesOf = new Map(rules.map(({ id }) => [id, fixturesIn(id)]));

it('lists every rule file once, under its id', () => {
  expect(rules.map(({ id }) => id).sort()).toEqual(ruleIds(ROOT));
});

it('runs every file under fixtures/, apart from the demo', () => {
  const run = new Set([...fixturesOf.values()].flat().map(({ name }) => `${name}.txtar`));
  const files = readdirSync(join(ROOT, 'fixtures'), { recursive: true })
    .filter((entry) => statSync(join(ROOT, 'fixtures', entry)).isFile())
    .map((file) => file.replaceAll(sep, '/'));
  expect(files.filter((file) => !run.has(file) && !file.startsWith('demo/'))).toEqual([]);
});

describe.each(rules.map((rule) => [rule.id, rule]))('%s', (id, rule) => {
  const fixtures = fixturesOf.get(id);
  const named = (chosen) => chosen.map((fixture) => [fixture.name.slice(id.length + 1), fixture]);

  // A fixture's own test and the test of the messages share one run, which whichever comes first makes.
  const runs = new Map();
  const runOnce = (fixture) => runs.get(fixture) ?? runs.set(fixture, runFixture(fixture, rule)).get(fixture);

  it.each(named(fixtures))('fixture %s', async (_, fixture) => {
    const { report, fixed } = await runOnce(fixture);
    expect(differences(fixture, id, report)).toEqual([]);
    if (fixed) expectFixed(id, report, ...fixed);
  });

  const withHelm3 = fixtures.filter(({ alsoHelm3 }) => alsoHelm3);
  if (withHelm3.length)
    describeWith('helm3', 'on Helm 3', () => {
      // The program gives no lines, so only the levels are compared.
      const levelsIn = ({ report }) =>
        new Set(report.findings.filter(({ rule }) => rule === id).map(({ level }) => level));
      it.each(named(withHelm3))('%s', async (_, fixture) => {
        expect(levelsIn(await runOnHelm3(fixture, rule))).toEqual(levelsIn(await runOnce(fixture)));
      });
    });

  it('has fixtures that produce every message', async () => {
    const produced = [];
    for (const fixture of fixtures) produced.push(...(await runOnce(fixture)).messages);
    expect(new Set(produced)).toEqual(new Set(Object.keys(rule.messages)));
  });

  it('has a page with a wrong and a right example', () => {
    const { level, summary, description, markdown } = readPage(ROOT, id);
    expect(level).toBe(rule.level);
    expect(summary).toMatch(/^[^#\n]{10,}$/);
    expect(description.length).toBeLessThanOrEqual(1024);
    expect(markdown).toMatch(/\n## Wrong\n.*```.*\n## Right\n.*```.*\n## When it fires\n.*\n## Evidence\n/s);
    const [wrong, right] = ['wrong', 'right'].map((stem) => fixtures.find(({ name }) => name === `${id}/${stem}`));
    expect(wrong.expected.map((line) => line.rule)).toContain(id);
    expect(right).toMatchObject({ isClean: true, expected: [] });
  });
});

/** The fixes remove their findings, add no error, and leave nothing for a second run. */
function expectFixed(id, before, after, again) {
  expect(after.findings.filter(({ rule, fix }) => rule === id && fix).map(describeFinding)).toEqual([]);
  expect(after.summary.errors).toBeLessThanOrEqual(before.summary.errors);
  expect(again.summary.fixed).toBe(0);
}

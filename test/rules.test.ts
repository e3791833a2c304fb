import { describe, expect, it, vi } from 'vitest';
import * as listed from '../rules/index.ts';
import { readPage, ruleIds } from '../scripts/lib/pages.mjs';
import { describeFinding, expectNoFalseAlarm, fixturesIn, isExpected, openFixture, ROOT } from './support/fixture.ts';
import { describeWith } from './support/tools.ts';

const rules = Object.values(listed);

it('lists every rule file once, under its id', () => {
  expect(rules.map(({ id }) => id).sort()).toEqual(ruleIds(ROOT));
});

describe.each(rules.map((rule) => [rule.id, rule]))('%s', (id, rule) => {
  const fixtures = fixturesIn(id);
  const produced = new Set();

  it('has a page with a wrong and a right example', () => {
    const { level, summary, description, markdown } = readPage(ROOT, id);
    expect(level).toBe(rule.level);
    expect(summary).toMatch(/^[^#\n]{10,}$/);
    expect(description.length).toBeLessThanOrEqual(1024);
    expect(markdown).toMatch(/\n## Wrong\n.*```.*\n## Right\n.*```.*\n## Evidence\n/s);
    expect(fixtures.find(({ name }) => name === `${id}/wrong`)?.expected).not.toHaveLength(0);
    expect(fixtures.find(({ name }) => name === `${id}/right`)?.isClean).toBe(true);
  });

  describeWith(fixtures.some(({ needsHelm }) => needsHelm) ? 'helm' : [], 'fixture', () => {
    it.each(fixtures.map((fixture) => [fixture.name.slice(id.length + 1), fixture]))('%s', async (_, fixture) => {
      recordMessages(rule, produced);
      const { lint } = openFixture(fixture);
      const { findings } = await lint();
      expectExactly(fixture, findings, id);
      expectNoFalseAlarm(fixture, findings);
      if (findings.some((finding) => finding.rule === id && finding.fix)) await expectFixed(lint, findings, id);
    });

    it('produces every message', () => {
      expect([...produced].sort()).toEqual(Object.keys(rule.messages).sort());
    });
  });
});

function recordMessages(rule, produced) {
  vi.restoreAllMocks();
  const { check } = rule;
  vi.spyOn(rule, 'check').mockImplementation(function* (...args) {
    for (const report of check(...args)) {
      produced.add(report.message);
      yield report;
    }
  });
}

/** Every `expect:` line is met, and the rule has no other finding. */
function expectExactly(fixture, findings, id) {
  const left = [...findings];
  const unmet = fixture.expected.filter((line) => {
    const index = left.findIndex((finding) => isExpected(fixture, line, finding));
    return index < 0 || !left.splice(index, 1);
  });
  expect({ unmet, unexpected: left.filter(({ rule }) => rule === id).map(describeFinding) }).toEqual({
    unmet: [],
    unexpected: [],
  });
  const words = findings
    .filter(({ rule }) => rule === id)
    .flatMap(({ message, effect, advice, related, blocks }) => [
      message,
      effect,
      advice,
      `blocks: ${blocks.join(', ')}`,
      ...related.map(({ label }) => label),
    ])
    .join('\n');
  for (const text of fixture.says) expect(words).toContain(text);
  expect(words).not.toMatch(/\[object Object\]|\bNaN\b|unkn0wn/);
}

/** The fixes remove their findings, add no error, and leave nothing for a second run. */
async function expectFixed(lint, before, id) {
  const after = await lint('--fix-unsafe');
  expect(after.findings.filter(({ rule, fix }) => rule === id && fix).map(describeFinding)).toEqual([]);
  const errors = (findings) => findings.filter(({ level }) => level === 'error').length;
  expect(errors(after.findings)).toBeLessThanOrEqual(errors(before));
  expect((await lint('--fix-unsafe')).summary.fixed).toBe(0);
}

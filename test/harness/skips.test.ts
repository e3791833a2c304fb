import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../support/fixture.ts';
import { makeDirectory } from '../support/repository.ts';
import { PROGRAM_TIMEOUT } from '../support/tools.ts';

const TESTS = `
import { describeWith } from ${JSON.stringify(join(ROOT, 'test/support/tools.ts'))};
it('passes', () => {});
it.skip('is marked', () => {});
it('gives up', ({ skip }) => skip());
describeWith('no-such-tool', 'a suite', () => it('needs it', () => {}));
`;

/** Runs Vitest on `TESTS`, with this project's configuration. */
function vitest(CI, ...args) {
  const directory = makeDirectory({ 'test/some.test.ts': TESTS });
  const command = [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', '--globals', '--dir', directory, ...args];
  const options = { cwd: ROOT, env: { ...process.env, CI }, encoding: 'utf8', timeout: PROGRAM_TIMEOUT };
  const { status, stderr } = spawnSync(process.execPath, command, options);
  return { status, skipped: stderr.match(/(?<=^SKIPPED .*? > ).*/gm)?.sort() };
}

const skipped = ['a suite (not installed: no-such-tool)', 'gives up', 'is marked'];

it('names what is skipped', () => {
  expect(vitest('')).toEqual({ status: 0, skipped });
});

it('fails on a skip with CI=true, whatever the reporter', () => {
  expect(vitest('true', '--reporter=json')).toEqual({ status: 1, skipped });
});

it('says nothing of the tests that -t leaves out', () => {
  expect(vitest('true', '-t', 'passes')).toEqual({ status: 0, skipped: undefined });
});

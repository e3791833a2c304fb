import { describe, expect, it } from 'vitest';
import { commands, lintDefinition } from '../../src/cli/commands.ts';
import { makeOptions } from '../../src/cli/options.ts';
import { ROOT } from '../support/fixture.ts';
import { makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { application, fluxApp } from '../support/samples.ts';

const everyCommand = [
  { words: [], ...lintDefinition },
  ...Object.entries(commands).map(([word, definition]) => ({ words: [word], ...definition })),
];

describe.each(everyCommand)('synclint $words', ({ words, options, operand }) => {
  it('lists its own options in its help, and no others', async () => {
    const listed = (await synclint(ROOT, [...words, '--help'])).stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm);
    expect(listed.sort()).toEqual([...options, '--help', ...(words.length ? [] : ['--version'])].sort());
  });

  it('refuses every other option, before or after the command word', async () => {
    const command = [...words, ...(operand?.[0].startsWith('<') ? ['x'] : [])];
    for (const { long, required, argChoices } of makeOptions().filter((option) => !options.includes(option.long))) {
      const given = required ? [long, argChoices?.[0] ?? '1'] : [long];
      const stderr = expect.stringContaining(`"${['synclint', ...words].join(' ')}" takes no option ${long};`);
      expect(await synclint(ROOT, [...command, ...given])).toEqual({ status: 2, stdout: '', stderr });
      expect(await synclint(ROOT, [...given, ...command])).toEqual({ status: 2, stdout: '', stderr });
    }
  });
});

it('has no option that no command takes', () => {
  const taken = everyCommand.flatMap(({ options }) => options);
  expect(makeOptions().filter(({ long }) => !taken.includes(long))).toEqual([]);
});

it('takes an option before the command word', async () => {
  const { stdout } = await synclint(makeRepository(fluxApp()), ['--format', 'json', '--no-color', 'graph']);
  expect(JSON.parse(stdout).clusters).toHaveLength(1);
  const cwd = makeRepository({ 'app.yaml': application({ repoURL: 'https://github.com/acme/other' }) });
  expect([(await synclint(cwd, ['render'])).status, (await synclint(cwd, ['--strict', 'render'])).status]).toEqual([
    0, 1,
  ]);
});

it.each([
  ['error', [], 0],
  ['never', [], 0],
  ['error', ['--fail-on', 'warning'], 1],
  ['note', ['--rule', 'flux/*=note'], 1],
])('with failOn: %s and %j, a warning gives %i in the status and in JUnit', async (level, args, failures) => {
  const cwd = makeRepository(fluxApp({ '.synclint.yaml': `failOn: ${level}\n` }));
  const { status, stdout } = await synclint(cwd, [...args, '--format', 'junit']);
  expect([status, stdout]).toEqual([failures, expect.stringContaining(`failures="${failures}"`)]);
});

it.each([
  [['--verbose', '-q'], '--quiet cannot go with --verbose'],
  [['--statistics', '--diff'], '--statistics cannot go with --diff'],
  [['--statistics', '--format', 'sarif'], '--statistics prints text or json; write --format sarif=FILE'],
  [['--baseline', 'a.json', '--no-baseline'], '--no-baseline cannot go with --baseline'],
  [['--update-baseline', '--no-baseline'], '--no-baseline cannot go with --update-baseline'],
  [['--fix', '-'], 'standard input is never fixed'],
])('refuses %j', async (args, message) => {
  expect(await synclint(makeRepository(fluxApp()), args)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

it('takes a command word after -- for a path, if there is one', async () => {
  const cwd = makeRepository({ 'render/job.yaml': 'kind: Job\napiVersion: batch/v1\nmetadata: {name: a}\nspc: {}\n' });
  expect((await synclint(cwd, ['--format', 'line', '--', 'render'])).stdout).toMatch(/^render\/job.yaml:/);
  expect((await synclint(cwd, ['--', 'graph'])).stdout).toContain('Deployed by nothing');
});

import { expect, it } from 'vitest';
import { makeRepository } from '../support/repository.ts';
import { briefly, lintFiles, synclint } from '../support/run.ts';
import { fluxApp } from '../support/samples.ts';

const configured = (config) => fluxApp({ '.synclint.yaml': config });

it.each([
  ['', ['flux/*=off'], undefined],
  ['', ['*=off'], undefined],
  ['', ['*ttl=error'], 'error'],
  ['', ['{argo,flux}/job-ttl=error'], 'error'],
  ['', ['*=off', 'flux/job-ttl=note'], 'note'],
  ['', ['flux/job-ttl=error', 'flux/*=off'], undefined],
  ['', ['flux/job-ttl=error', 'flux/*=off', 'flux/job-ttl=note'], 'note'],
  ['rules: {flux/*: off, flux/job-ttl: error}', [], 'error'],
  ['rules: {flux/*: off, flux/job-ttl: error}', ['flux/*=note'], 'note'],
  ['ignore: [{rule: flux/*, path: app}]', [], undefined],
])('with "%s" and the options %j, flux/job-ttl is %s', async (config, settings, level) => {
  const args = settings.flatMap((setting) => ['--rule', setting]);
  const { findings } = JSON.parse(
    (await synclint(makeRepository(configured(config)), [...args, '--format=json'])).stdout,
  );
  expect(findings.find(({ rule }) => rule === 'flux/job-ttl')?.level).toBe(level);
  expect(findings.map(({ rule }) => rule)).not.toContain('input/unused-ignore');
});

it.each([
  ['agro/*', 'no rule matches "agro/*"; did you mean "argo/*"?'],
  ['argo', 'unknown rule "argo"; did you mean "argo/*"?'],
  ['kustomize/*', 'no rule matches "kustomize/*"; the groups are argo/*, flux/*'],
  ['[', 'no rule matches "["'],
])('refuses %s, with a hint', async (name, message) => {
  await expect(lintFiles(fluxApp(), { rules: { [name]: 'off' } })).rejects.toThrow(message);
  await expect(lintFiles(configured(`rules:\n  "${name}": off`))).rejects.toThrow(`.synclint.yaml:2: ${message}`);
  await expect(lintFiles(configured(`ignore:\n  - rule: "${name}"`))).rejects.toThrow(`.synclint.yaml:2: ${message}`);
});

it('notes a glob that ignores nothing', async () => {
  const result = await lintFiles(configured('ignore: [{rule: "*/job-ttl", path: elsewhere}]'));
  expect(briefly(result)).toContain('note input/unused-ignore .synclint.yaml:1');
});

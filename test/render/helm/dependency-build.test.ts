import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { makeDirectory, writeFiles } from '../../support/repository.ts';
import { describeWith, PROGRAM_TIMEOUT, toolPath } from '../../support/tools.ts';
import { configMap, metadata, render } from './support.ts';

const asking = (...entries) => metadata('app', `dependencies: [${entries.map((entry) => `{${entry}}`)}]\n`);
const entry = (version = '1.x', name = 'lib') =>
  `name: ${name}, version: '${version}', repository: 'file://../${name}'`;
const library = (version = '1.0.0', name = 'lib') => ({
  [`../${name}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: ${version}\n`,
  [`../${name}/templates/a.yaml`]: configMap('a: b', name),
});
const builtBy = (builder, files) => render(files, { chart: { kind: 'local', path: 'app', builder } });

describeWith('helm', 'helm dependency build', () => {
  const rich = `${entry('>=1.0.0 <3')}, alias: b, condition: b.on, tags: [x], enabled: true, import-values: [{parent: p, child: c}]`;

  it.each([
    ['nothing changes', entry(), {}, ''],
    ['nothing changes in an entry with every key', rich, {}, ''],
    ['the keys change their order', entry(), { 'Chart.yaml': asking(entry().split(', ').reverse().join(', ')) }, ''],
    ['the range changes', entry(), { 'Chart.yaml': asking(entry('^1')) }, 'out of sync'],
    ['a condition is added', entry(), { 'Chart.yaml': asking(`${entry()}, condition: x`) }, 'out of sync'],
    ['the library moves on', entry(), library('1.1.0'), 'is locked at 1.0.0, but lib is at 1.1.0'],
    ['the library is out of range', undefined, library('2.0.0'), 'asks for version 1.x, but lib is at 2.0.0'],
    ['there is no version', undefined, { 'Chart.yaml': asking(entry('')) }, 'has no version'],
    ['the directory is missing', undefined, { 'Chart.yaml': asking(entry('1.x', 'gone')) }, 'no such directory'],
  ])('is followed when %s', async (_, locked, change, failure) => {
    const files = { 'Chart.yaml': asking(locked ?? entry()), ...library() };
    const home = makeDirectory();
    const chart = join(home, 'app');
    const helm = (verb) =>
      spawnSync(toolPath('helm'), ['dependency', verb, chart], { env: { HOME: home }, timeout: PROGRAM_TIMEOUT });
    writeFiles(chart, files);
    if (locked) {
      expect(helm('update').status).toBe(0);
      files['Chart.lock'] = readFileSync(join(chart, 'Chart.lock'), 'utf8');
      rmSync(join(chart, 'charts'), { recursive: true });
    }
    writeFiles(chart, change);

    expect(helm('build').status).toBe(failure ? 1 : 0);
    expect((await builtBy('helm', { ...files, ...change })).failure).toEqual(
      failure && expect.stringContaining(failure),
    );
    expect((await builtBy(undefined, { ...files, ...change })).failure).toBe('');
  });
});

describe('source-controller reads the lock in place of Chart.yaml', () => {
  const files = { 'Chart.yaml': asking(entry()), ...library(), ...library('1.0.0', 'old') };
  const withLock = (...entries) =>
    builtBy('source-controller', { ...files, 'Chart.lock': `dependencies: [${entries.map((each) => `{${each}}`)}]\n` });
  const names = ({ objects }) => objects.map(({ name }) => name).sort();

  it('takes no notice of the digest', async () => expect(names(await withLock(entry('1.0.0')))).toEqual(['lib']));

  it('deploys a dependency that only the lock still has', async () =>
    expect(names(await withLock(entry('1.0.0'), entry('1.0.0', 'old')))).toEqual(['lib', 'old']));

  it('leaves out one that the lock lacks', async () => {
    const chart = await withLock(entry('1.0.0', 'old'));
    expect(names(chart)).toEqual(['old']);
    expect(chart.gaps).toMatchObject([{ reason: "dependency lib is not in the chart's lock, so Flux leaves it out" }]);
  });
});

import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { diskCache } from '../../../src/host/cache.ts';
import { makeDirectory } from '../../support/repository.ts';
import { describeWith, toolPath, withPath } from '../../support/tools.ts';
import { configMap, job, render, setFlag } from './support.ts';

const files = {
  'values.yaml': 'keep: 60',
  'crds/a.yaml': `apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\nx: ${'x'.repeat(40_000)}`,
  'templates/a.yaml': job(
    'a-{{ now | unixEpoch }}-{{ .Release.Revision }}',
    '  ttlSecondsAfterFinished: {{ .Values.keep }}\n',
  ),
};

async function outcome(directory, changes = {}, request = {}) {
  const chart = await render({ ...files, ...changes }, { cache: diskCache(directory), ...request });
  const object = chart.objects.find(({ kind }) => kind === 'Job');
  const seen = {
    values: chart.objects.map(({ value }) => value),
    derivation: object.at('metadata', 'name').derivation,
    places: await chart.trace(object.at('spec', 'ttlSecondsAfterFinished')),
  };
  return { seen, runs: chart.runs() };
}

describeWith(['helm', 'helm3'], 'the render cache', () => {
  it('gives a warm run the result of a cold one, without running helm', async () => {
    const directory = makeDirectory();
    const cold = await outcome(directory);
    expect(cold.runs).toBe(5);
    expect(await outcome(directory)).toEqual({ seen: cold.seen, runs: 0 });
  });

  it('passes over damaged entries', async () => {
    const directory = makeDirectory();
    const cold = await outcome(directory);
    for (const [index, name] of readdirSync(directory).entries()) {
      const entry = readFileSync(join(directory, name), 'latin1');
      writeFileSync(join(directory, name), index % 2 ? entry.slice(0, -3) : `${entry.slice(0, -3)}xyz`, 'latin1');
    }
    expect(await outcome(directory)).toEqual(cold);
  });

  it('stores a large document once for all renders, and renders again if that entry is lost', async () => {
    const directory = makeDirectory();
    const large = { 'templates/b.yaml': configMap(`a: ${'y'.repeat(40_000)}`) };
    const cold = await outcome(directory, large);
    const holders = readdirSync(directory).filter((name) => readFileSync(join(directory, name)).includes('"yyyyyyyy'));
    expect(holders).toHaveLength(1);
    expect(await outcome(directory, large)).toEqual({ seen: cold.seen, runs: 0 });
    rmSync(join(directory, holders[0]));
    const again = await outcome(directory, large);
    expect([again.seen, again.runs > 0]).toEqual([cold.seen, true]);
  });

  it('misses when the chart, the values or helm change', async () => {
    const directory = makeDirectory();
    const ttl = ({ seen }) => seen.values[1].spec.ttlSecondsAfterFinished;
    await outcome(directory);
    expect(ttl(await outcome(directory, { 'values.yaml': 'keep: 61' }))).toBe(61);
    expect(ttl(await outcome(directory, { '../prod.yaml': 'keep: 62' }, { valueFiles: ['prod.yaml'] }))).toBe(62);
    const sameHelm = toolPath('helm') === toolPath('helm3');
    expect((await withPath([toolPath('helm3')], () => outcome(directory))).runs).toBe(sameHelm ? 0 : 5);
  });

  it('keeps no render that uses --set', async () => {
    const directory = makeDirectory();
    const request = { cache: diskCache(directory), values: [setFlag('a=hunter2')] };
    const { data, trace } = await render({ 'templates/a.yaml': configMap('a: {{ .Values.a }}') }, request);
    await trace(data.at('a'));
    expect(readdirSync(directory).filter((name) => readFileSync(join(directory, name)).includes('hunter2'))).toEqual(
      [],
    );
  });
});

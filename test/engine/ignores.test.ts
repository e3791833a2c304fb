import { describe, expect, it } from 'vitest';
import { briefly, lintFiles } from '../support/run.ts';
import { chart, fluxApp, job } from '../support/samples.ts';

const TTL = '  ttlSecondsAfterFinished: 60';
const IGNORE = '# synclint-ignore flux/job-ttl: re-runs are harmless';
const lintJob = (text, files = {}) => lintFiles(fluxApp({ 'app/job.yaml': text, ...files }));

describe('hides a finding', () => {
  it.each([
    ['on its own line', job({ spec: `${TTL} ${IGNORE}\n` })],
    ['on the next line', job({ spec: `  ${IGNORE}\n${TTL}\n` })],
    ['past more comments', job({ spec: `  ${IGNORE}\n  # and cheap\n${TTL}\n` })],
    ['in the whole document', `---\n${IGNORE}\n${job()}`],
    ['from above the separator', `${IGNORE}\n---\n${job()}`],
    ['among several rules', job({ spec: `${TTL} # synclint-ignore k8s/immutable-change,flux/job-ttl\n` })],
    ['with CRLF', job({ spec: `  # synclint-ignore flux/job-ttl\n${TTL}\n` }).replaceAll('\n', '\r\n')],
    ['by annotation', job({ metadata: '  annotations:\n    synclint/ignore: k8s/prunes-data, flux/job-ttl\n' })],
  ])('%s', async (_, text) => {
    expect(await lintJob(text)).toMatchObject({ findings: [], summary: { ignored: 1 } });
  });

  it('by configuration, for the matching path and object', async () => {
    const config = 'ignore:\n  - {rule: flux/job-ttl, path: app/**, object: Job/init-*, reason: harmless}\n';
    const result = await lintJob(`${job({ name: 'init-db' })}---\n${job()}`, { '.synclint.yaml': config });
    expect(result.findings.map(({ object }) => object)).toEqual(['Job default/migrate']);
  });
});

describe('hides nothing, and is reported as unused', () => {
  it.each([
    ['two lines above', job({ spec: `  ${IGNORE}\n  backoffLimit: 1\n${TTL}\n` })],
    ['in another document', `${IGNORE}\napiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n---\n${job()}`],
    ['for another rule', job({ spec: `${TTL} # synclint-ignore argo/job-ttl\n` })],
    ['as an annotation for another rule', job({ metadata: '  annotations:\n    synclint/ignore: argo/job-ttl\n' })],
  ])('%s', async (_, text) => {
    const { findings } = await lintJob(text);
    expect(findings.map(({ rule }) => rule).sort()).toEqual(['flux/job-ttl', 'input/unused-ignore']);
  });

  it('in the configuration', async () => {
    const result = await lintJob(job(), { '.synclint.yaml': 'ignore:\n  - rule: flux/job-ttl\n    path: other/**\n' });
    expect(briefly(result)).toEqual([
      'note input/unused-ignore .synclint.yaml:2',
      'warning flux/job-ttl app/job.yaml:7',
    ]);
  });
});

describe('in charts and scripts', () => {
  it.each(['# synclint-ignore helm/job-ttl', '{{- /* synclint-ignore helm/job-ttl: harmless */}}'])(
    '%s',
    async (comment) => {
      const template = job({ spec: `  ${comment}\n  ttlSecondsAfterFinished: {{ .Values.ttl }}\n` });
      const result = await lintFiles(chart('shop', { 'values.yaml': 'ttl: 60\n', 'templates/job.yaml': template }));
      expect(result).toMatchObject({ findings: [], summary: { ignored: 1 } });
    },
  );

  it('covers the continued lines of a command', async () => {
    const script = '#!/bin/sh\n# synclint-ignore helm/job-not-awaited\nhelm install shop ./shop \\\n  --wait\n';
    const result = await lintFiles({
      'deploy.sh': script,
      ...chart('shop', { 'templates/job.yaml': job({ spec: '' }) }),
    });
    expect(result).toMatchObject({ findings: [], summary: { ignored: 1 } });
  });
});

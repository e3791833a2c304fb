import { describe, expect, it } from 'vitest';
import { lint } from '../../../src/index.ts';
import { makeDirectory } from '../../support/repository.ts';
import { briefly } from '../../support/run.ts';
import { withPath } from '../../support/tools.ts';
import { job, metadata, render } from './support.ts';

const withoutHelm = (work) => withPath([], work, '');
const findings = async (files) => {
  const chart = Object.entries({ 'Chart.yaml': metadata(), ...files }).map(([name, text]) => [`app/${name}`, text]);
  const result = await withoutHelm(() => lint({ cwd: makeDirectory(Object.fromEntries(chart)) }));
  return briefly(result).filter((finding) => /job-name-unstable|job-ttl/.test(finding));
};

describe('without helm', () => {
  it('says how to install it', async () => {
    const { gaps } = await withoutHelm(() => render({}));
    expect(gaps).toMatchObject([
      { reason: expect.stringContaining('helm is not installed'), remedy: expect.stringContaining('install Helm') },
    ]);
  });

  it('warns of a call that always reaches the name, through a helper and a variable', async () => {
    const files = {
      'values.yaml': 'enabled: true',
      'templates/_a.tpl': '{{ define "name" }}\n{{ $t := now }}\na-{{ $t | date "2006" }}{{ end }}',
      'templates/a.yaml': `{{ if .Values.enabled }}\n${job('{{ include "name" . }}')}{{ end }}`,
    };
    expect(await findings(files)).toEqual(['warning helm/job-name-unstable app/templates/_a.tpl:2']);
  });

  const chosen = job('a{{ if not .Values.fixed }}-{{ randAlpha 5 }}{{ end }}');

  it('notes a call under a condition', async () => {
    expect(await findings({ 'templates/a.yaml': chosen })).toEqual([
      'note helm/job-name-unstable app/templates/a.yaml:4',
    ]);
  });

  it.each([
    ['the values switch the call off', { 'values.yaml': 'fixed: true', 'templates/a.yaml': chosen }],
    ['the values switch the Job off', { 'templates/a.yaml': `{{ if .Values.on }}\n${job('{{ uuidv4 }}')}{{ end }}` }],
    ['the call is elsewhere in the Job', { 'templates/a.yaml': job('a\n  labels:\n    name: {{ uuidv4 }}') }],
    [
      'the Job is a hook',
      { 'templates/a.yaml': job('{{ uuidv4 }}\n  annotations:\n    "helm.sh/hook": post-install') },
    ],
    [
      'the values make it a hook',
      {
        'values.yaml': 'a: {helm.sh/hook: post-install}',
        'templates/a.yaml': job('{{ uuidv4 }}\n  annotations:\n    {{- toYaml .Values.a | nindent 4 }}'),
      },
    ],
  ])('is silent when %s', async (_, files) => {
    expect(await findings(files)).toEqual([]);
  });

  it.each(['60', '{{ .Values.keep }}', '{{ .Values.keep | int }}'])('notes a TTL of %s', async (ttl) => {
    const files = { 'values.yaml': 'keep: 60', 'templates/a.yaml': job('a', `  ttlSecondsAfterFinished: ${ttl}\n`) };
    expect(await findings(files)).toEqual(['note helm/job-ttl app/templates/a.yaml:6']);
  });

  it('does not guess a TTL that is computed', async () => {
    const files = {
      'values.yaml': 'keep: 60',
      'templates/a.yaml': job('a', '  ttlSecondsAfterFinished: {{ mul .Values.keep 60 }}\n'),
    };
    expect(await findings(files)).toEqual([]);
  });
});

/** Holds the checks of schemas and of validation to the API server, in both directions. */
import { readFileSync } from 'node:fs';
import { loadAll } from 'js-yaml';
import pLimit from 'p-limit';
import { beforeAll, expect, inject, test } from 'vitest';
import { knownScope } from '../../src/kube/kinds.ts';
import { splitApiVersion } from '../../src/model/object.ts';
import { atLeast } from '../../src/model/version.ts';
import { ORIGIN } from '../support/repository.ts';
import { lintFiles } from '../support/run.ts';
import { ApiServer, type Manifest, until } from './api-server.ts';
import { mutantsOf } from './mutations.ts';

const SEED = Number(process.env.MUTATION_SEED ?? 1);
const COUNT = Number(process.env.MUTATION_COUNT ?? 3000);
const REQUESTS_AT_ONCE = 8;
const RULES = ['k8s/schema', 'k8s/unknown-field', 'k8s/invalid', 'k8s/job-invalid'];

const api = new ApiServer(inject('cluster'));
const read = (file: string) => loadAll(readFileSync(new URL(file, import.meta.url), 'utf8')) as Manifest[];
const [crd] = read('backup-crd.yaml');
let valid: Manifest[];
let release: string;

/** Argo CD sends the files of a directory as they are, and with this option it applies them as `ApiServer` does. */
const APPLICATION = {
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name: 'objects', namespace: 'argocd' },
  spec: {
    project: 'default',
    source: { repoURL: ORIGIN, path: 'objects' },
    destination: { name: 'in-cluster' },
    syncPolicy: { syncOptions: ['ServerSideApply=true'] },
  },
};

beforeAll(async () => {
  const namespace = await api.namespace();
  release = (await api.send('GET', '/version')).body.gitVersion;
  // An older server stores a StatefulSet without checking its templates, and then refuses its pods.
  const judged = read('valid-objects.yaml').filter(({ kind }) => kind !== 'StatefulSet' || atLeast(release, '1.34'));
  valid = judged.map((manifest) =>
    knownScope(splitApiVersion(manifest.apiVersion).group, manifest.kind) === 'cluster'
      ? manifest
      : { ...manifest, metadata: { ...manifest.metadata, namespace } },
  );
  await api.apply(crd);
  const backup = valid.find(({ kind }) => kind === 'Backup');
  await until('the CRD to be served', async () => !(await api.refusalOf(backup, { dryRun: true })));
});

/** For each object, why the server refuses it, if it does. */
const serverVerdicts = (manifests: readonly Manifest[]) =>
  pLimit(REQUESTS_AT_ONCE).map(manifests, (manifest) => api.refusalOf(manifest, { dryRun: true }));

/** For each object, the first error that says that the server refuses it. */
async function ownVerdicts(manifests: readonly Manifest[]): Promise<(string | undefined)[]> {
  const files = new Map([
    ['argocd/objects.yaml', JSON.stringify(APPLICATION)],
    ['objects/crd.yaml', JSON.stringify(crd)],
    ...manifests.map((manifest, index) => [`objects/${index}.yaml`, JSON.stringify(manifest)] as const),
  ]);
  const { findings, internalErrors } = await lintFiles(files, { versions: { kube: release } });
  expect(internalErrors).toEqual([]);
  const errors = findings
    .flatMap((finding) => finding.members ?? finding)
    .filter(({ rule, level }) => level === 'error' && RULES.includes(rule));
  const byFile = new Map(errors.toReversed().map(({ location, message }) => [location.file, message]));
  return manifests.map((_, index) => byFile.get(`objects/${index}.yaml`));
}

test('both accept the objects as they are', async () => {
  expect((await serverVerdicts(valid)).filter(Boolean)).toEqual([]);
  expect((await ownVerdicts(valid)).filter(Boolean)).toEqual([]);
});

test('synclint refuses no mutation that the server takes, and 95% of those that it refuses', async () => {
  const mutants = mutantsOf(valid, COUNT, SEED);
  const manifests = mutants.map(({ manifest }) => manifest);
  const [server, own] = [await serverVerdicts(manifests), await ownVerdicts(manifests)];
  const outcomes = mutants.map(({ title }, index) => ({ title, server: server[index], own: own[index] }));
  const refused = outcomes.filter(({ server }) => server);
  const missed = refused.filter(({ own }) => !own).map(({ title, server }) => `${title}\n  ${server.slice(0, 400)}`);
  const falseErrors = outcomes.filter(({ server, own }) => own && !server).map(({ title, own }) => `${title}: ${own}`);
  console.info(
    `Of ${COUNT} mutations the server refuses ${refused.length}, and synclint ${refused.length - missed.length} of those`,
    `and ${falseErrors.length} of the other ${COUNT - refused.length}.`,
  );
  if (process.env.MUTATION_SEED) console.info(missed.sort().join('\n'));

  expect(falseErrors).toEqual([]);
  expect(missed.length / refused.length, missed.join('\n')).toBeLessThanOrEqual(0.05);
  // Neither direction proves much unless the server takes many and refuses many.
  expect(Math.min(refused.length, COUNT - refused.length)).toBeGreaterThan(COUNT / 10);
}, 300_000);

/** Holds what synclint renders for an Application to what the real Argo CD generates. */
import { symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { dump } from 'js-yaml';
import pLimit from 'p-limit';
import { expect, test } from 'vitest';
import { lint } from '../../src/index.ts';
import { withWorkspace } from '../../src/workspace/workspace.ts';
import { git, ORIGIN, writeFiles } from '../support/repository.ts';
import { useArgoCd } from './argo-cd.ts';
import { type Sample, samplesOf } from './argo-manifests.ts';
import { installed } from './servers.ts';

const SEED = Number(process.env.MANIFEST_SEED ?? 1);
const COUNT = Number(process.env.MANIFEST_COUNT ?? 120);
/** The repo server cleans and searches a whole repository for each Application, so each has only so many. */
const BATCH = 30;
const AT_ONCE = 4;
const TRACKING = 'argocd.argoproj.io/tracking-id';

// This release of Argo CD ships with Helm 3.
const versions = { argo: '3.4.3' };
const PATH = [...['helm3', 'kustomize', 'git'].map((tool) => dirname(installed(tool))), '/bin'].join(delimiter);
const argo = useArgoCd({ controllers: ['application'], env: { PATH } });

function applicationOf({ name, spec }: Sample, repoURL: string) {
  const located = (source) => ({ repoURL, targetRevision: 'HEAD', ...source });
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: {
      project: 'default',
      destination: { name: 'in-cluster', namespace: 'shop' },
      ...(spec.sources ? { sources: spec.sources.map(located) } : { source: located(spec.source) }),
    },
  };
}

/** The repository shows `argocd-cm` as it is, with no build options. */
function commit(samples: Sample[]) {
  const repository = argo.repository();
  const { directory } = repository;
  git(directory, 'remote', 'add', 'origin', ORIGIN);
  for (const sample of samples) {
    const files = Object.entries({ ...sample.files, 'application.yaml': applicationOf(sample, ORIGIN) });
    const textOf = (content) => (typeof content === 'string' ? content : dump(content, { noRefs: true }));
    writeFiles(join(directory, sample.name), new Map(files.map(([path, content]) => [path, textOf(content)])));
    for (const [path, target] of Object.entries(sample.links)) symlinkSync(target, join(directory, sample.name, path));
  }
  repository.commit({
    'settings.yaml': dump({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'argocd-cm' } }),
  });
  return repository;
}

function comparable(objects) {
  const entries = objects.map(({ metadata = {}, ...rest }) => {
    const { [TRACKING]: _, ...annotations } = metadata.annotations ?? {};
    return [`${rest.kind} ${metadata.namespace}/${metadata.name}`, { ...rest, metadata: { ...metadata, annotations } }];
  });
  return Object.fromEntries(entries);
}

/** Hooks are generated too, but the controller keeps them apart from what it compares. */
const isHook = ({ metadata }) => metadata?.annotations?.['helm.sh/hook'] !== undefined;

/** The controller removes an empty block of `source` only after its first comparison, which that block may fail. */
async function settled(application) {
  if (!application.spec.source) return application.spec;
  await argo.apply(application);
  await argo.refresh(application.metadata.name);
  return (await argo.get(application.metadata.name)).spec;
}

async function byArgoCd(sample: Sample, url: string) {
  const application = applicationOf(sample, url);
  const { errors, objects } = await argo.manifests({ ...application, spec: await settled(application) });
  await argo.delete(sample.name);
  // These are generated, and then no API takes them.
  const hopeless = objects.filter(
    ({ apiVersion, kind }) => !apiVersion || kind === 'Kustomization' || kind === 'Component',
  );
  return { errors: [...errors, ...hopeless.map(({ kind }) => `no API serves this ${kind}`)], objects };
}

async function bySynclint(cwd: string) {
  const rules = ['argo/annotation-invalid', 'argo/wrong-tool'];
  const { findings } = await lint({ cwd, versions });
  const units = await withWorkspace({ cwd, versions }, [], async (workspace) =>
    (await workspace.world(await workspace.snapshot())).units('argo'),
  );
  return (name: string) => {
    const { failures, gaps, objects } = units.find((unit) => unit.declaration?.name === name);
    const refusals = findings
      .flatMap((each) => each.members ?? each)
      .filter(
        ({ level, rule, location }) =>
          level === 'error' && rules.includes(rule) && location.file.startsWith(`${name}/`),
      );
    const errors = [...failures, ...refusals].map(({ message }) => message);
    return { errors, gaps: gaps.map(({ reason }) => reason), objects: objects.map(({ value }) => value) };
  };
}

const all = samplesOf(COUNT, SEED);
const batches = Array.from({ length: Math.ceil(COUNT / BATCH) }, (_, index) => index * BATCH);

test.each(batches)(`seed ${SEED}, from sample %i: the same objects, or a failure of both`, async (start) => {
  const samples = all.slice(start, start + BATCH);
  const { directory, url } = commit(samples);
  const real = await pLimit(AT_ONCE).map(samples, (sample) => byArgoCd(sample, url));
  const rendered = await bySynclint(directory);
  for (const [index, sample] of samples.entries()) {
    const [theirs, ours] = [real[index], rendered(sample.name)];
    const outcome = ({ errors, objects }) =>
      errors.length ? 'fails' : comparable(objects.filter((each) => !isHook(each)));
    const story = dump(
      { argoCd: theirs.errors, synclint: ours.errors, ...sample },
      { flowLevel: 2, lineWidth: -1, noRefs: true },
    );
    expect.soft(outcome(ours), story).toEqual(outcome(theirs));
    expect.soft(ours.gaps, story).toEqual([]);
  }
  const failing = real.filter(({ errors }) => errors.length).length;
  console.log(`${failing} of ${samples.length} fail in Argo CD`);
  expect(failing).toBeLessThan(samples.length);
});

/** Holds the expansion of ApplicationSets to the real controller: both give the same Applications, or both fail. */
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import { groupBy } from '../../src/base/collections.ts';
import { APPLICATION } from '../../src/kube/argo-application.ts';
import { isDnsSubdomain } from '../../src/kube/names.ts';
import { isMapping } from '../../src/model/field.ts';
import { configMap, unitsOf, yaml } from '../deployers/argo/manifests.ts';
import { ORIGIN } from '../support/repository.ts';
import { until } from './api-server.ts';
import { type ArgoCd, useArgoCd } from './argo-cd.ts';
import { ARGO_API } from './argo-servers.ts';
import { awkwardSets, FILES, SECRETS } from './argo-sets.ts';

const SEED = Number(process.env.SET_SEED ?? 1);
const COUNT = Number(process.env.SET_COUNT ?? 150);
const GENERATION_ERRORS = ['ApplicationGenerationFromParamsError', 'RenderTemplateParamsError'];
const NEW_GLOBBING = configMap('argocd-cmd-params-cm', {
  'applicationsetcontroller.enable.new.git.file.globbing': 'true',
});

type Untyped = ReturnType<typeof JSON.parse>;

interface Outcome {
  readonly error: string | undefined;
  readonly applications: unknown[];
}

/** Without what Go leaves out when it writes its types: empty values, and fields that it does not know. */
function asWritten(value, schema) {
  if (schema?.preservesUnknown) return value;
  if (Array.isArray(value)) return value.length ? value.map((item) => asWritten(item, schema?.items)) : undefined;
  if (!isMapping(value)) return value || undefined;
  const known = Object.entries(value).filter(([key]) => !schema?.isClosed || schema.property(key));
  const entries = known.map(([key, item]) => [key, asWritten(item, schema?.at(key))]);
  const filled = entries.filter(([, item]) => item !== undefined);
  return filled.length ? Object.fromEntries(filled) : undefined;
}

/** synclint leaves the controller's own finalizer implied. */
const comparable = (applications) =>
  applications
    .map(({ metadata: { name, labels, annotations, finalizers = [] }, spec }) => ({
      name,
      labels,
      annotations,
      finalizers: finalizers.filter((finalizer) => !finalizer.startsWith('resources-finalizer.')).sort(),
      spec: asWritten(spec, APPLICATION.property('spec')),
    }))
    .sort((a, b) => a.name.localeCompare(b.name));

async function realOutcomes(argo: ArgoCd, sets): Promise<Outcome[]> {
  const repository = argo.repository();
  repository.commit(FILES);
  for (const secret of SECRETS) await argo.apply(secret);
  // The controller has one worker and takes sets in turn, so it has seen all that came before one that is done.
  const marker = (name) => argo.generate({ ...sets[0], metadata: { name }, spec: { ...sets[0].spec, generators: [] } });
  await marker('first');
  for (const set of sets) await argo.apply(JSON.parse(JSON.stringify(set).replaceAll(ORIGIN, repository.url)));
  await marker('last');
  const all = async (plural): Promise<Untyped[]> =>
    (await argo.api.send('GET', `/apis/${ARGO_API}/namespaces/${argo.namespace}/${plural}`)).body.items;
  // A panic leaves no status, and a status that meets a conflict is written at the next try.
  const verdicts = await until('a verdict on each set', async () => {
    const live = new Map((await all('applicationsets')).map(({ metadata, status }) => [metadata.name, status]));
    const panics = argo.log('applicationset-controller').match(/Recovered from panic.*/g) ?? [];
    const found = sets.map(({ metadata: { name } }) => ({
      name,
      conditions: live.get(name)?.conditions,
      panic: panics.find((line) => line.endsWith(`/${name}`))?.split('\\n')[0],
    }));
    return found.every(({ conditions, panic }) => conditions ?? panic) ? found : undefined;
  });
  const made = groupBy(await all('applications'), ({ metadata }) => metadata.ownerReferences[0].name);
  return verdicts.map(({ name, conditions, panic }) => ({
    error: panic ?? conditions.find(({ reason }) => GENERATION_ERRORS.includes(reason))?.message,
    applications: comparable(made.get(name) ?? []),
  }));
}

async function ownOutcomes(sets, settings, argo: string): Promise<Outcome[]> {
  const files = { ...FILES, 'all.yml': yaml(...sets, ...SECRETS, ...settings) };
  const bySet = groupBy(await unitsOf(files, { versions: { argo } }), (unit: Untyped) => unit.set.name);
  return sets.map(({ metadata }) => {
    const units = bySet.get(metadata.name) ?? [];
    const error = units.find(({ spec }) => !spec.present)?.failures[0].message;
    // A name that is invalid or taken twice makes no Application, and is left to the rules.
    const created = [...groupBy(units, ({ name }) => name)].flatMap(([name, [unit, twin]]) =>
      isDnsSubdomain(name) && !twin ? unit.declaration.value : [],
    );
    return { error, applications: error ? [] : comparable(created) };
  });
}

const agree = (real: Outcome, own: Outcome): boolean =>
  Boolean(real.error) === Boolean(own.error) && isDeepStrictEqual(real.applications, own.applications);

describe.each([
  { globbing: 'old', settings: [], sets: awkwardSets(COUNT, SEED) },
  {
    globbing: 'new',
    settings: [NEW_GLOBBING],
    sets: awkwardSets(COUNT, -SEED).filter((set) => JSON.stringify(set).includes('"files"')),
  },
])('with the $globbing globbing', ({ globbing, settings, sets }) => {
  const argo = useArgoCd({
    controllers: ['applicationset'],
    env: {
      ARGOCD_APPLICATIONSET_CONTROLLER_CONCURRENT_RECONCILIATIONS: '1',
      ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_NEW_GIT_FILE_GLOBBING: String(globbing === 'new'),
    },
  });

  test('synclint gives the Applications that the controller gives, or both fail', async () => {
    const real = await realOutcomes(argo, sets);
    const version = /version="?v?([\d.]+)/.exec(argo.log('applicationset-controller'))[1];
    const own = await ownOutcomes(sets, settings, version);
    const failing = real.filter(({ error }) => error).length;
    const fruitful = real.filter(({ applications }) => applications.length).length;
    const differing = sets.flatMap((set, at) =>
      agree(real[at], own[at]) ? [] : { set, real: real[at], own: own[at] },
    );
    console.info(
      `Argo CD ${version} fails on ${failing} of ${sets.length} sets, and makes`,
      `${real.flatMap(({ applications }) => applications).length} Applications of ${fruitful}. synclint differs on ${differing.length}.`,
    );

    for (const { set, real, own } of differing) expect.soft(own, JSON.stringify(set)).toEqual(real);
    // Neither direction proves much unless many sets fail and many do not.
    expect(Math.min(failing, fruitful)).toBeGreaterThan(sets.length / 10);
  }, 600_000);
});

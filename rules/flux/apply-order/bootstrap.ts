/** What is put into a fresh cluster before Flux starts. */

import {
  chartsDefining,
  fileOf,
  GUESSES,
  hasDoubt,
  memoize,
  type Prerequisite,
  type World,
} from '../../../src/analysis/index.ts';
import type { Supply } from './supplies.ts';

const APPLIES = /\b(?:kubectl|oc)\b.*\b(?:apply|create)\b/;
const CREATES = /\bcreate +(namespace|ns|configmap|cm|secret|serviceaccount|sa) +(?:generic +)?["']?([\w.-]+)/g;
const NEED_OF_KIND: Record<string, Prerequisite['is']> = {
  namespace: 'namespace',
  ns: 'namespace',
  configmap: 'variables',
  cm: 'variables',
  secret: 'variables',
  serviceaccount: 'serviceAccount',
  sa: 'serviceAccount',
};

const bootstrapFiles = memoize((world: World): readonly string[] => {
  const read = new Set(world.units('flux').flatMap((unit) => (hasDoubt(unit, 'open-input') ? [] : unit.inputs)));
  return world.repository.files.filter((file) => GUESSES.bootstrapFile.test(file) && !read.has(file));
});

/** Such as the names of the charts that those files install. */
const bootstrapWords = memoize(
  (world: World): ReadonlySet<string> =>
    new Set(bootstrapFiles(world).flatMap((file) => world.repository.textOf(file)?.match(/[\w-]+/g) ?? [])),
);

/** The texts of the scripts and pages that run `kubectl apply` or `kubectl create`. */
const instructions = memoize((world: World): readonly string[] => {
  const { repository } = world;
  return [...bootstrapFiles(world), ...repository.files.filter((file) => GUESSES.scriptOrPage.test(file))]
    .filter((file) => repository.mentions(file, APPLIES))
    .map((file) => repository.textOf(file) ?? '');
});

/** Whether a chart that brings it is installed first. */
export function isInstalledAhead({ cluster, group = '' }: Prerequisite, supplies: readonly Supply[]): boolean {
  const charts = supplies.flatMap(({ unit }) => (unit?.deployer === 'helm-controller' && unit.chartName) || []);
  // A script may take the CRDs from the project's own repository, which is named without `-crds`.
  return [...charts, ...chartsDefining(group)]
    .flatMap((chart) => [chart, chart.replace(/-crds$/, '')])
    .some((name) => bootstrapWords(cluster.world).has(name));
}

/** Whether an instruction applies the file that holds it, or creates an object of its name. */
export function isAppliedAhead({ is, title, cluster: { world } }: Prerequisite, { at, unit }: Supply): boolean {
  const name = title.replace(/.*[ /]/, '');
  // A namespace is named like its app, which a bootstrap may mention for any reason.
  if (is === 'variables' && bootstrapWords(world).has(name)) return true;
  const path = fileOf(at.origin).split('/').slice(-2).join('/');
  const appliesIt = (text: string) =>
    unit?.deployer === 'flux' && text.split('\n').some((line) => line.includes(path) && APPLIES.test(line));
  const createsIt = (text: string) =>
    [...text.matchAll(CREATES)].some(([, kind = '', created]) => NEED_OF_KIND[kind] === is && created === name);
  const isInBootstrap = bootstrapFiles(world).some((file) => world.repository.mentions(file, path));
  return isInBootstrap || instructions(world).some((text) => appliesIt(text) || createsIt(text));
}

/** What is put into a fresh cluster before Flux starts. */

import {
  chartsDefining,
  fileOf,
  filesAppliedByHand,
  GUESSES,
  hasDoubt,
  instructionsIn,
  memoize,
  type Prerequisite,
  type World,
} from '../../../src/analysis/index.ts';
import type { Supply } from './supplies.ts';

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

/** Such as the names of the charts that those files install, and the parts of an address that a command applies. */
const bootstrapWords = memoize((world: World): ReadonlySet<string> => {
  const downloads = instructionsIn(world).filter((line) => /\bapply\b.*https:/.test(line));
  const texts = [...bootstrapFiles(world).map((file) => world.repository.textOf(file) ?? ''), ...downloads];
  return new Set(texts.flatMap((text) => text.match(/[\w-]+/g) ?? []));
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
  if (unit?.deployer === 'flux' && filesAppliedByHand(world).includes(fileOf(at.origin))) return true;
  return instructionsIn(world).some((line) =>
    [...line.matchAll(CREATES)].some(([, kind = '', created]) => NEED_OF_KIND[kind] === is && created === name),
  );
}

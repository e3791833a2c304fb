// Writes src/kube/schema/bundled.json. See docs/schemas.md.
//   node scripts/schemas/write.mjs 'DIR/{owner}/{name}.git'
import { writeFileSync } from 'node:fs';
import { argoReleases, fluxReleases } from './crds.mjs';
import { kubernetesReleases } from './kubernetes.mjs';
import { mergeReleases, shareRepeats } from './merge.mjs';

const [clones] = process.argv.slice(2);
if (!clones) throw new Error("usage: write.mjs 'DIR/{owner}/{name}.git'");

const kubernetes = await kubernetesReleases();
const releases = { kube: kubernetes, flux: fluxReleases(clones), argo: argoReleases(clones) };
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, change(v)]));

const definitions = mergeReleases(kubernetes, 'definitions');
const kinds = mapValues(releases, (each) => mergeReleases(each, 'kinds'));
shareRepeats([kinds.flux, kinds.argo], definitions);

const resources = {};
for (const [group, name] of kubernetes.flatMap((release) => release.resources))
  resources[group] = [...new Set([...(resources[group] ?? []), name])].sort();

const patterns = JSON.stringify([kinds, definitions]).matchAll(/"pattern":("(?:\\.|[^"\\])*")/g);

const sections = {
  releases: mapValues(releases, (each) => [each[0].release, each.at(-1).release]),
  ...kinds,
  definitions,
  resources,
  patterns: Object.fromEntries([...patterns].map(([, text]) => [JSON.parse(text), true])),
};
// One entry to a line, so that a change can be reviewed.
const print = (object, show) =>
  `{\n${Object.keys(object)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${show(object[key])}`)
    .join(',\n')}\n}`;
writeFileSync(
  new URL('../../src/kube/schema/bundled.json', import.meta.url),
  `${print(sections, (section) => print(section, JSON.stringify))}\n`,
);

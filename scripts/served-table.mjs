// Writes src/kube/served-table.ts from clones of kubernetes/api, apiextensions-apiserver and kube-aggregator:
//   node scripts/served-table.mjs CLONE CLONE CLONE && npm run format
// Every release is read, since the packages of removed versions get deleted.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

const NOT_STORED = /^(authentication|authorization|imagepolicy|internal\.apiserver)\.k8s\.io\/|\/(Eviction|Scale)$/;

const git = (clone, ...args) => execFileSync('git', ['-C', clone, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });

function releasesOf(clone) {
  const minors = [...git(clone, 'tag').matchAll(/^kubernetes-1\.(\d+)\.0$/gm)].map(([, minor]) => Number(minor));
  return minors.sort((a, b) => a - b);
}

/** The matching lines of each package's files, as one text. */
function grep(clone, minor, pattern, files) {
  const packages = new Map();
  const output = git(clone, 'grep', '-E', pattern, `kubernetes-1.${minor}.0`, '--', ...files, ':!vendor', ':!examples');
  for (const [, directory, line] of output.matchAll(/^[^:\n]+:([^:\n]*\/v\d\w*)\/[^/:\n]+:(.*)$/gm))
    packages.set(directory, `${packages.get(directory) ?? ''}${line}\n`);
  return packages;
}

function* kindsIn(clone, minor) {
  const pattern = 'GroupName = |\\+genclient$|^type \\w+ struct|APILifecycleRemoved\\(|^\treturn 1, ';
  const files = ['*/register.go', '*/types*.go', '*/zz_generated.prerelease-lifecycle.go'];
  for (const [directory, text] of grep(clone, minor, pattern, files)) {
    const group = /GroupName = "(.*)"/.exec(text)?.[1];
    const apiVersion = [group, directory.split('/').at(-1)].filter(Boolean).join('/');
    for (const [, kind] of text.matchAll(/\+genclient\ntype (\w+) struct/g)) {
      const removal = new RegExp(`\\*${kind}\\) APILifecycleRemoved.*\n\treturn 1, (\\d+)`).exec(text);
      yield { apiVersion, kind, removal: Number(removal?.[1] ?? Number.POSITIVE_INFINITY) };
    }
  }
}

function history(clone) {
  const releases = releasesOf(clone);
  const kinds = new Map();
  for (const minor of releases) {
    for (const found of kindsIn(clone, minor)) {
      const id = `${found.apiVersion}/${found.kind}`;
      const since = kinds.get(id)?.since ?? (minor === releases[0] ? 0 : minor);
      if (!NOT_STORED.test(id)) kinds.set(id, { ...found, since, removal: Math.min(found.removal, minor + 1) });
    }
  }
  // A date past the newest release is only a plan.
  return [...kinds.values()].map((entry) =>
    entry.removal > releases.at(-1) ? { ...entry, removal: undefined } : entry,
  );
}

const clones = process.argv.slice(2);
const rows = new Map();
for (const { apiVersion, kind, since, removal } of clones.flatMap(history)) {
  const key = JSON.stringify([apiVersion, `1.${since}`, ...(removal ? [`1.${removal}`] : [])]);
  rows.set(key, [...(rows.get(key) ?? []), kind]);
}
const lines = [...rows.keys()]
  .sort()
  .map((key) => JSON.stringify(JSON.parse(key).toSpliced(1, 0, rows.get(key).sort().join(' '))));
writeFileSync(
  new URL('../src/kube/served-table.ts', import.meta.url),
  `// Written by scripts/served-table.mjs.

export const NEWEST_RELEASE = '1.${releasesOf(clones[0]).at(-1)}';

/** \`apiVersion\`, kinds, the release that added them, and the one that removed them. */
export const SERVED_TABLE: readonly (readonly [string, string, string, string?])[] = [\n${lines.join(',\n')}\n];\n`,
);

// The notices of all code that the build bundles.
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { EMBEDDED_WORKS } from './embedded-works.mjs';

const INTRODUCTION = `synclint's bundle holds the following code. NOTICE, at the top of the package,
names the sources of its schemas and tables.`;

const read = (file) => readFileSync(file, 'utf8').trimEnd();

/** The text of dist/THIRD-PARTY-LICENSES, for files named as in esbuild's metafile. A package without a licence throws. */
export function noticesOf(root, inputs) {
  const files = inputs.filter((input) => packageOf(input)).map((input) => realpathSync(resolve(root, input)));
  const packages = new Map();
  for (const file of [...files, ...files.flatMap(bundledInto)]) {
    const home = packageOf(file);
    packages.set(home, new Set([...(packages.get(home) ?? []), ...licencesAbove(file, home)]));
  }
  const embedded = EMBEDDED_WORKS.flatMap((work) => {
    const file = inputs.find((input) => work.within.test(input));
    return file ? [embeddedNotice(work, packageOf(resolve(root, file)))] : [];
  });
  const notices = [...packages].map(([home, licences]) => packageNotice(home, [...licences].sort()));
  return `${[INTRODUCTION, ...notices.sort(), ...embedded].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}

const packageOf = (file) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0];

const manifestOf = (home) => JSON.parse(read(join(home, 'package.json')));

/** A file may be a bundle itself, as tar's is. Its source map then names the packages in it. */
function bundledInto(file) {
  if (!existsSync(`${file}.map`)) return [];
  const { sources } = JSON.parse(read(`${file}.map`));
  const names = new Set(sources.flatMap((source) => packageOf(source)?.replace(/.*node_modules\//, '') ?? []));
  return [...names].map((name) => {
    const places = createRequire(file).resolve.paths(name);
    const manifest = places.map((place) => join(place, name, 'package.json')).find(existsSync);
    if (!manifest) throw new Error(`${file} bundles ${name}, which is not installed, so its licence cannot be read`);
    return manifest;
  });
}

/** A directory inside a package may have a licence of its own. */
function licencesAbove(file, home) {
  const directory = dirname(file);
  const names = readdirSync(directory).filter((name) =>
    /^(licen[cs]e|copying|notice)(-\w+)?(\.(md|txt))?$/i.test(name),
  );
  return [...names.map((name) => join(directory, name)), ...(directory === home ? [] : licencesAbove(directory, home))];
}

function packageNotice(home, licenceFiles) {
  const { name, version, license } = manifestOf(home);
  const hasOwn = licenceFiles.some((file) => dirname(file) === home && !/notice[^\\/]*$/i.test(file));
  const own = hasOwn ? [] : [licenceInReadme(home)];
  if (!license || own.includes(undefined))
    throw new Error(`${name} ${version} has no licence, so it cannot be bundled`);
  return [`${name} ${version} (${license})`, ...own, ...licenceFiles.map(read)].join('\n\n');
}

function licenceInReadme(home) {
  const readme = join(home, 'README.md');
  return existsSync(readme)
    ? /^#* ?Licen[cs]e\b.*\n[-=\s]*(Copyright [\s\S]{400,})/m.exec(read(readme))?.[1]
    : undefined;
}

function embeddedNotice({ name, licence, copyright }, home) {
  const terms = read(new URL(`../licences/${licence}.txt`, import.meta.url));
  return [`${name}, within ${manifestOf(home).name} (${licence})`, copyright, terms].join('\n\n');
}

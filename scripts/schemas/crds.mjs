// The CRDs of each release of Flux and Argo CD.
import { execFileSync } from 'node:child_process';
import { loadAll } from 'js-yaml';
import semver from 'semver';
import { install } from '../lib/install.mjs';
import { pruned } from './prune.mjs';

const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });

function cloneOf(clones, repository) {
  const [owner, name] = repository.split('/');
  const git = (...args) => run('git', '--git-dir', clones.replace('{owner}', owner).replace('{name}', name), ...args);
  return {
    /** The text of every file in a directory. */
    read: (tag, directory) =>
      git('ls-tree', '--name-only', tag, `${directory}/`)
        .trim()
        .split('\n')
        .map((file) => git('show', `${tag}:${file}`))
        .join('\n---\n'),
    /** The last patch of each minor release. */
    tags(range) {
      const tags = git('tag').split('\n');
      const sorted = semver.sort(tags.filter((tag) => semver.satisfies(tag, range)));
      return new Map(sorted.map((tag) => [minorOf(tag), tag]));
    },
  };
}

const minorOf = (version) => /\d+\.\d+/.exec(version)[0];

function kindsIn(text) {
  const crds = loadAll(text).filter((document) => document?.kind === 'CustomResourceDefinition');
  return Object.fromEntries(
    crds.flatMap(({ spec: { group, names, versions } }) =>
      versions
        .filter(({ served }) => served)
        .map(({ name, schema }) => [`${group}/${name}/${names.kind}`, pruned(schema.openAPIV3Schema, true)]),
    ),
  );
}

/** The real `flux` prints the CRDs of its own release. conda-forge has no other, so those come from the controllers' tags. */
export function fluxReleases(clones) {
  const program = `${install('flux', ['flux'])}/flux`;
  const extras = '--components-extra=image-reflector-controller,image-automation-controller,source-watcher';
  const installed = minorOf(run(program, '--version'));
  const flux = cloneOf(clones, 'fluxcd/flux2');
  const fromControllers = (tag) =>
    [...flux.read(tag, 'manifests/crds').matchAll(/github\.com\/(.+)\/releases\/download\/(.+)\//g)]
      .map(([, repository, pinned]) => {
        const controller = cloneOf(clones, repository);
        return controller.read(controller.tags(`<=${pinned}`).get(minorOf(pinned)), 'config/crd/bases');
      })
      .join('\n---\n');
  return [...flux.tags('>=2.0')].map(([release, tag]) => ({
    release,
    kinds: kindsIn(release === installed ? run(program, 'install', '--export', extras) : fromControllers(tag)),
  }));
}

/** Argo CD's program does not hold its CRDs. */
export function argoReleases(clones) {
  const argo = cloneOf(clones, 'argoproj/argo-cd');
  return [...argo.tags('>=2.8')].map(([release, tag]) => ({
    release,
    kinds: kindsIn(argo.read(tag, 'manifests/crds')),
  }));
}

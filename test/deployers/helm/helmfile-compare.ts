/** Sets what synclint makes of a helmfile beside what the real helmfile does with it. */
import { execFile } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual, promisify } from 'node:util';
import { parseAllDocuments } from 'yaml';
import { withWorkspace } from '../../../src/workspace/workspace.ts';
import { makeDirectory } from '../../support/repository.ts';
import { PROGRAM_TIMEOUT, toolPath } from '../../support/tools.ts';

/** Stands in for Helm under `helmfile sync`, which needs a cluster. It notes each upgrade, and does nothing. */
const RECORDER = `#!/bin/sh
case $1 in
  version) echo v4.2.0 ;;
  upgrade) echo "$*" >> "$HOME/upgrades" ;;
esac
`;

/** Runs the pinned helmfile with an empty home. It gives `error` if that fails. */
async function helmfile(cwd, args, home = makeDirectory(), helm = toolPath('helm')) {
  const env = { HOME: home, TMPDIR: home, HELMFILE_UPGRADE_NOTICE_DISABLED: 'true' };
  const options = { cwd, env, timeout: PROGRAM_TIMEOUT };
  try {
    return await promisify(execFile)(toolPath('helmfile'), ['--helm-binary', helm, ...args], options);
  } catch (error) {
    if (typeof error.code !== 'number') throw error;
    return { error: error.stderr.trim() };
  }
}

const sorted = (items) => items.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
const essenceOf = ({ kind, metadata, data }) => ({ name: metadata.name, kind, ...data });

/** The releases that `helmfile sync` hands to Helm, and its `error` if it fails. */
export async function sync(directory, flags) {
  const home = makeDirectory({ helm: RECORDER, upgrades: '' });
  chmodSync(join(home, 'helm'), 0o755);
  const { error } = await helmfile(directory, [...flags, 'sync', '--skip-deps'], home, join(home, 'helm'));
  const upgrades = readFileSync(join(home, 'upgrades'), 'utf8').split('\n').filter(Boolean);
  const releases = upgrades.map((line) => ({
    name: /--install (\S+)/.exec(line)[1],
    namespace: /--namespace (\S+)/.exec(line)?.[1] ?? 'default',
    waits: /--wait\b(?!-)/.test(line),
    asksForJobs: line.includes('--wait-for-jobs'),
    timeout: Number(/--timeout (\d+)s/.exec(line)?.[1] ?? 0) || 300,
  }));
  return { error, releases: sorted(releases) };
}

async function byHelmfile(directory, flags) {
  const printed = await helmfile(directory, [...flags, 'template', '--skip-deps']);
  const { error, releases } = printed.error ? printed : await sync(directory, flags);
  if (error) return { error };
  const objects = parseAllDocuments(printed.stdout).flatMap((document) => document.toJS() ?? []);
  return { releases, objects: sorted(objects.map(essenceOf)) };
}

const bySynclint = (cwd) =>
  withWorkspace({ cwd }, [], async (workspace) => {
    const world = await workspace.world(await workspace.snapshot());
    const units = world.units('helm').filter(({ doubts }) => !doubts.includes('open-input'));
    const releases = units.map(({ release: { name, namespace, actions } }) => {
      const [{ waits, asksForJobs, timeout }] = actions;
      return { name, namespace, waits: waits.value, asksForJobs: asksForJobs.value, timeout: timeout.value };
    });
    return {
      faults: units.flatMap(({ failures, invocation }) => [
        ...failures.map(({ message }) => message),
        ...invocation.unmetNeeds.map(({ name }) => `needs ${name}`),
      ]),
      gaps: [...world.gaps, ...units.flatMap(({ gaps }) => gaps)].map(({ reason }) => reason),
      releases: sorted(releases),
      objects: sorted(units.flatMap(({ objects }) => objects.map(({ value }) => essenceOf(value)))),
    };
  });

/** A gap where helmfile fails counts as `refused`, and one where it succeeds as `declined`. */
export async function compare({ files, flags }) {
  const directory = makeDirectory({ ...files, 'deploy.sh': `helmfile '${flags.join("' '")}' sync\n` });
  const [real, { faults, gaps, ...ours }] = await Promise.all([byHelmfile(directory, flags), bySynclint(directory)]);
  // With nothing to deploy, helmfile complains that no release matches.
  if (/no releases found/.test(real.error) && !ours.releases.length) return { verdict: 'refused', detail: real.error };
  if (real.error)
    return faults.length || gaps.length ? { verdict: 'refused', detail: real.error } : different(real.error);
  if (faults.length) return different(`only synclint fails: ${faults}`);
  if (gaps.length) return { verdict: 'declined', detail: gaps.join() };
  if (isDeepStrictEqual(real, ours)) return { verdict: 'equal' };
  const only = (one, other) => linesOf(one).filter((line) => !linesOf(other).includes(line));
  return different(['helmfile:', ...only(real, ours), 'synclint:', ...only(ours, real)].join('\n'));
}

/** One line for each setting and each top-level value. */
const linesOf = ({ releases, objects }) =>
  [...releases, ...objects].flatMap(({ name, values = '{}', ...rest }) =>
    Object.entries({ ...rest, ...JSON.parse(values) }).map(
      ([key, value]) => `${name} ${key}: ${JSON.stringify(value)}`,
    ),
  );

const different = (detail) => ({ verdict: 'different', detail });

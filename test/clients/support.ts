/** What the tests of all editors share: one repository, one slip to type into it, and the way to wait. */
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { CLI } from '../support/built.ts';
import { projectFile } from '../support/project.ts';
import { git, makeDirectory } from '../support/repository.ts';

export const FLEET = projectFile('test/clients/fleet.txtar');
/** It ends with the values of a HelmRelease. */
export const RELEASE = 'apps/shop.yaml';
export const SLIP = 'replicaCont: 3';
export const MENDED = 'replicaCount: 3';
export const FINDING = 'chart shop never reads the value replicaCont';
export const FIX = 'change replicaCont to replicaCount';

/** Only a test that fails waits this long. */
export const PATIENCE = 60_000;

/** `expect`, on what `look` gives as soon as that passes. */
export const eventually = (look) => expect.poll(look, { timeout: PATIENCE, interval: 100 });

export const expectUnchangedOnDisk = (repository) => expect(git(repository, 'status', '--porcelain')).toBe('');

/** The environment of a user who has these files at home, and the built command on PATH. */
export function userWith(files) {
  const [home, bin] = [makeDirectory(files), makeDirectory()];
  symlinkSync(CLI, join(bin, 'synclint'));
  const PATH = [bin, process.env.PATH].join(delimiter);
  return { HOME: home, TMPDIR: makeDirectory(), PATH, LANG: 'C.UTF-8' };
}

/** Ends a program that was started with `detached`, and all that it started. */
export async function killGroup(child) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  const exited = new Promise((resolve) => child.once('exit', resolve));
  process.kill(-child.pid, 'SIGKILL');
  await exited;
}

import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { environmentPath, toolPath } from './tools.mjs';

const INSTALL_TIMEOUT = 15 * 60_000;

/** Installs packages from conda-forge into a new `.tools/NAME`. Gives the directory of their programs. */
export function install(name, packages) {
  const installer = ['micromamba', 'mamba', 'conda'].map(toolPath).find(Boolean);
  if (!installer) throw new Error('micromamba, mamba or conda must be on PATH');
  const prefix = environmentPath(name);
  rmSync(prefix, { recursive: true, force: true });
  const options = ['--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  execFileSync(installer, ['create', ...options, ...packages], { stdio: ['ignore', 2, 2], timeout: INSTALL_TIMEOUT });
  return join(prefix, 'bin');
}

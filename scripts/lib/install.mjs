import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { environmentPath, toolPath } from './tools.mjs';

export const installer = ['micromamba', 'mamba', 'conda'].map(toolPath).find(Boolean);

/** Installs packages from conda-forge into `.tools/NAME`. Gives the directory of their programs. */
export function install(name, packages) {
  if (!installer) throw new Error('micromamba or conda is needed');
  const prefix = environmentPath(name);
  rmSync(prefix, { recursive: true, force: true });
  const options = ['--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  spawnSync(installer, ['create', ...options, ...packages], { stdio: ['ignore', 2, 2] });
  return join(prefix, 'bin');
}

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadTypeScript } from './load-typescript.mjs';

/** Where others can get what is being built, for `synclint init`. There is none for a commit that was never pushed. */
export async function builtSource(root) {
  if (!existsSync(join(root, '.git'))) return undefined;
  // In a hook, Git's variables name the repository that is being committed to.
  const git = (...args) =>
    spawnSync('git', ['--git-dir', join(root, '.git'), ...args], { encoding: 'utf8' }).stdout?.trim() ?? '';
  const address = git('config', '--get', 'remote.origin.url');
  if (!address || !git('for-each-ref', '--contains=HEAD', 'refs/remotes/origin', 'refs/tags')) return undefined;
  const remote = (await loadTypeScript('src/base/remote.ts')).parseRemote(address);
  return remote && { ...remote, revision: git('rev-parse', 'HEAD') };
}

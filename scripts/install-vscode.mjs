// Installs the packages that build and test the VS Code extension, unless they are there. They have a lock of their
// own, because everyone who installs the hook or a Git URL pays for those of the root.
import { execSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXTENSION } from './lib/extension.mjs';

const lock = join(EXTENSION, 'package-lock.json');
const installedLock = join(EXTENSION, 'node_modules/.installed-lock.json');

if (!existsSync(installedLock) || !readFileSync(installedLock).equals(readFileSync(lock))) {
  // The install scripts download programs that only signing and publishing need.
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { cwd: EXTENSION, stdio: ['ignore', 2, 2] });
  copyFileSync(lock, installedLock);
}

import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const EXTENSION = fileURLToPath(new URL('../../editors/vscode', import.meta.url));
export const VSIX = fileURLToPath(new URL('../../synclint.vsix', import.meta.url));

/** Loads one of the packages that scripts/install-vscode.mjs installs. */
export const extensionPackage = createRequire(join(EXTENSION, 'package.json'));

/** Loads the command with the bytecode that the build saved, since compiling it takes a quarter of a small run. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import type * as Command from './command.ts';

/** Bytecode suits only the Node that made it. */
export const BYTECODE = `compiled/${process.version}-${process.arch}.bin`;

export function loadCompiled(dist: URL, cachedData?: Buffer): { command: typeof Command; script: Script } {
  const source = new URL('compiled/command.js', dist);
  const script = new Script(readFileSync(source, 'ascii'), { filename: fileURLToPath(source), cachedData });
  // It finds the files of the package as the modules beside `cli.js` do.
  const address = new URL('cli.js', dist).href;
  return { command: script.runInThisContext()(createRequire(address), address, fileURLToPath(dist)), script };
}

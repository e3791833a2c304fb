#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';
import { BYTECODE, loadCompiled } from './compiled.ts';

const args = process.argv.slice(2);
const dist = new URL('.', import.meta.url);
const bytecode = new URL(BYTECODE, dist);
// The modules load piece by piece, which is quicker if only the version is wanted.
const { run, processTerminal } =
  existsSync(bytecode) && args[0] !== '--version'
    ? loadCompiled(dist, readFileSync(bytecode)).command
    : await import('./command.ts');
process.exitCode = await run(args, processTerminal());

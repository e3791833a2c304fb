#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';
import { BYTECODE, loadCompiled } from './compiled.ts';

/** The compiled command lacks the server and the watcher, and is more than `--version` needs. */
const NEEDS_MODULES = /^(?:lsp|--watch|-[^-]*w.*|--version)$/;

const args = process.argv.slice(2);
const dist = new URL('.', import.meta.url);
const bytecode = new URL(BYTECODE, dist);
const { run, processTerminal } =
  existsSync(bytecode) && !args.some((arg) => NEEDS_MODULES.test(arg))
    ? loadCompiled(dist, readFileSync(bytecode)).command
    : await import('./command.ts');
process.exitCode = await run(args, processTerminal());

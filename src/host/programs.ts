import { type ChildProcess, spawn } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import pLimit from 'p-limit';
import { MAX_FILE_BYTES } from './tree.ts';

export const RENDER_TIMEOUT_MS = 60_000;
/** Output is parsed like a file, so it has the same limit. */
const MAX_OUTPUT_BYTES = MAX_FILE_BYTES;

export interface Invocation {
  readonly cwd: string;
  /** The whole environment: nothing is inherited. */
  readonly env: NodeJS.ProcessEnv;
  readonly input?: string | Buffer;
  readonly timeoutMs?: number;
}

export interface Outcome {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
  /** Set when the program was ended for passing a limit. */
  readonly exceeded?: 'time' | 'output';
}

const pool = pLimit(availableParallelism());
const running = new Set<ChildProcess>();

/** The path of a program on `PATH`. Relative entries are passed over: they could name the repository's own files. */
export function findProgram(name: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const directories = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return directories.map((directory) => join(directory, file)).find(isExecutable);
}

/** Runs a program without a shell, as many at once as there are cores. It never rejects. */
export const runProgram = (program: string, args: readonly string[], invocation: Invocation): Promise<Outcome> =>
  pool(() => start(program, args, invocation));

export function endPrograms(): void {
  pool.clearQueue();
  for (const child of running) child.kill('SIGKILL');
}

function start(program: string, args: readonly string[], invocation: Invocation): Promise<Outcome> {
  const { cwd, env, input, timeoutMs = RENDER_TIMEOUT_MS } = invocation;
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, env, windowsHide: true });
    const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    let size = 0;
    const finish = (outcome: Outcome) => {
      clearTimeout(timer);
      running.delete(child);
      resolve(outcome);
    };
    const end = (exceeded: 'time' | 'output') => {
      child.kill('SIGKILL');
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      finish({ ok: false, stdout: '', stderr: '', exceeded });
    };
    const timer = setTimeout(end, timeoutMs, 'time');
    running.add(child);
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_OUTPUT_BYTES) end('output');
        else output[name].push(chunk);
      });
    }
    child.on('error', (error) => finish({ ok: false, stdout: '', stderr: error.message }));
    child.on('close', (status) => {
      const text = (chunks: Buffer[]) => Buffer.concat(chunks).toString();
      finish({ ok: status === 0, stdout: text(output.stdout), stderr: text(output.stderr) });
    });
    // A program that exits without reading its input is judged by its status.
    child.stdin.on('error', () => {}).end(input);
  });
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

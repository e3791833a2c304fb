import { type ChildProcess, type ExecFileException, execFile } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { MAX_FILE_BYTES } from './tree.ts';

export const RENDER_TIMEOUT_MS = 60_000;
/** Output is parsed like a file, so it has the same limit. */
const MAX_OUTPUT_BYTES = MAX_FILE_BYTES;

/** The remedy when a program fails for a cause of this machine's, which says nothing of the repository. */
export const AFTER_MISHAP = "check this machine's memory, disk and temporary directory, and run again";

/** Whether the complaint of a Go program is about this machine. One that was killed makes none. */
export const isMishap = (complaint: string | undefined): boolean =>
  !complaint ||
  /no space left on device|disk quota exceeded|too many open files|cannot allocate memory/.test(complaint);

export interface RunOptions {
  readonly cwd: string;
  /** The whole environment: nothing is inherited. */
  readonly env: NodeJS.ProcessEnv;
  readonly input?: string | Buffer;
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal | undefined;
}

export interface Outcome {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
  /** Set when the program was ended for passing a limit. */
  readonly exceeded?: 'time' | 'output';
}

const execute = promisify(execFile);
const pool = pLimit(availableParallelism());
const running = new Set<ChildProcess>();

/** The path of a program on `PATH`. Relative entries are passed over: they could name the repository's own files. */
export function findProgram(name: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const directories = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return directories.map((directory) => join(directory, file)).find(isExecutable);
}

/**
 * Runs a program without a shell, as many at once as there are cores. It rejects only when `signal` aborts, with the
 * signal's reason: a run that still waits never starts, and one that has started is killed.
 */
export const runProgram = (program: string, args: readonly string[], options: RunOptions): Promise<Outcome> =>
  pool(() => start(program, args, options));

export function endPrograms(): void {
  pool.clearQueue();
  for (const child of running) child.kill('SIGKILL');
}

async function start(program: string, args: readonly string[], options: RunOptions): Promise<Outcome> {
  const { cwd, env, input, signal, timeoutMs = RENDER_TIMEOUT_MS } = options;
  signal?.throwIfAborted();
  let child: ChildProcess | undefined;
  try {
    const run = execute(program, args, {
      cwd,
      env,
      // Each run gets a signal of its own, because Node warns when more than ten listen to one.
      signal: signal && AbortSignal.any([signal]),
      timeout: timeoutMs,
      maxBuffer: MAX_OUTPUT_BYTES,
      killSignal: 'SIGKILL',
      windowsHide: true,
    });
    child = run.child;
    running.add(child);
    // A program that exits without reading its input is judged by its status.
    child.stdin?.on('error', () => {}).end(input);
    return { ok: true, ...(await run) };
  } catch (error) {
    // On an abort `execFile` sends only SIGTERM, which a program may ignore.
    if (signal?.aborted) child?.kill('SIGKILL');
    signal?.throwIfAborted();
    return outcomeOf(error as ExecFileException);
  } finally {
    if (child) running.delete(child);
  }
}

function outcomeOf({ code, killed, message, stdout = '', stderr = '' }: ExecFileException): Outcome {
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return { ok: false, stdout: '', stderr: '', exceeded: 'output' };
  if (killed) return { ok: false, stdout: '', stderr: '', exceeded: 'time' };
  // The code is the exit status, or a name such as `ENOENT` if the program could not be started.
  return { ok: false, stdout, stderr: typeof code === 'string' ? message : stderr };
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

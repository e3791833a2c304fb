import { EXIT, type Stream, type Terminal } from './terminal.ts';

export const processTerminal = (): Terminal => ({
  cwd: process.cwd(),
  env: process.env,
  stdout: streamOf(() => process.stdout),
  stderr: streamOf(() => process.stderr),
  readStdin: async () => Buffer.concat(await process.stdin.toArray()),
  onInterrupt(cleanUp) {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.once(signal, () => {
        cleanUp();
        // Ending by the same signal tells a calling shell to stop too.
        process.kill(process.pid, signal);
      });
    }
  },
});

/** Node makes a standard stream on first use, which takes time, so an unused one is never touched. */
function streamOf(open: () => NodeJS.WriteStream): Stream {
  return {
    write(text) {
      const stream = open();
      if (!stream.listeners('error').includes(onWriteError)) stream.on('error', onWriteError);
      stream.write(text);
    },
    get columns() {
      return open().isTTY ? open().columns || 80 : undefined;
    },
  };
}

/** A reader such as `head` may close the pipe early, which is harmless. Any other error means that the report is lost. */
function onWriteError(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') process.once('exit', () => process.exit(EXIT.notDone));
}

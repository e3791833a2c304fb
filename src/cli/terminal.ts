export interface Stream {
  write(text: string): void;
  /** The width, if the stream is a terminal. */
  readonly columns?: number | undefined;
}

/** All that a command knows of its process, so that tests can run one in memory. */
export interface Terminal {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly stdout: Stream;
  readonly stderr: Stream;
  readStdin(): Promise<Buffer>;
  /** Runs `cleanUp` if the process is told to end. */
  onInterrupt(cleanUp: () => void): void;
}

export const EXIT = { passed: 0, failed: 1, notDone: 2 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

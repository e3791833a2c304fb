/** The run cannot be done as asked. Its message is the one line that the user sees, with exit status 2. */
export class UsageError extends Error {}

/** A fault at a line of the configuration, or of a custom rule. */
export class SettingsError extends UsageError {
  /** As the user named it, or else from the repository's root. */
  readonly file: string;
  readonly line: number;
  readonly reason: string;

  constructor(file: string, line: number, reason: string) {
    super(`${file}:${line}: ${reason}`);
    this.file = file;
    this.line = line;
    this.reason = reason;
  }
}

/** What to tell the user of an error that ends a run. */
export const complaintOf = (error: unknown): string =>
  error instanceof UsageError ? error.message : `internal error: ${causeOf(error)}`;

/** A mistake of the user's and a cancellation end the run. They are no fault of synclint's to record and pass over. */
export function rethrowIfFatal(error: unknown): void {
  if (error instanceof UsageError || (error instanceof Error && error.name === 'AbortError')) throw error;
}

/** "permission denied", from Node's "EACCES: permission denied, open '/a/b'". */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+),/.exec(message)?.[1] ?? message;
}

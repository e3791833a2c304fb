/** The run cannot be done as asked. Its message is the one line that the user sees, with exit status 2. */
export class UsageError extends Error {}

/** A mistake of the user's and a cancellation end the run. They are no fault of synclint's to record and pass over. */
export function rethrowIfFatal(error: unknown): void {
  if (error instanceof UsageError || (error instanceof Error && error.name === 'AbortError')) throw error;
}

/** "permission denied", from Node's "EACCES: permission denied, open '/a/b'". */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+),/.exec(message)?.[1] ?? message;
}

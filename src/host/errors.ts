/** The run cannot be done as asked. Its message is the one line that the user sees, with exit status 2. */
export class UsageError extends Error {}

/** "permission denied", from Node's "EACCES: permission denied, open '/a/b'". */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+),/.exec(message)?.[1] ?? message;
}

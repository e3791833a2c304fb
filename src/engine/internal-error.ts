import { causeOf, UsageError } from '../host/errors.ts';

/** A mistake of the user's and a cancellation end the run. They are no fault of synclint's to record and pass over. */
export function rethrowIfFatal(error: unknown): void {
  if (error instanceof UsageError || (error as Error | undefined)?.name === 'AbortError') throw error;
}

/** The line for an exception that the run survives. `what` says what failed. */
export function internalError(what: string, error: unknown): string {
  rethrowIfFatal(error);
  return `${what}: ${causeOf(error)}`;
}

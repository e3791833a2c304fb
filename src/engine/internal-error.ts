import { causeOf, rethrowIfFatal } from '../host/errors.ts';

/** The line for an exception that the run survives. `what` says what failed. */
export function internalError(what: string, error: unknown): string {
  rethrowIfFatal(error);
  return `${what}: ${causeOf(error)}`;
}

import { CallError } from '../errors.ts';

/** For the many functions that hide an error of Go's, or put its message in their result. */
export function orElse<T>(attempt: () => T, fallback: (message: string) => T): T {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof CallError) return fallback(error.message);
    throw error;
  }
}

export const noText = (): string => '';

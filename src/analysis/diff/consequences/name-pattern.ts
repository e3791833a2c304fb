/** The library is heavy, so import this module lazily. */
import { RE2JS, RE2JSSyntaxException } from 're2js';

/** A pattern that Go refuses matches nothing. */
export function matchesWhole(pattern: string, name: string): boolean {
  try {
    return RE2JS.compile(`^${pattern}$`).matcher(name).find();
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return false;
    throw error;
  }
}

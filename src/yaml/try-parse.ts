import { loadAll } from 'js-yaml';

/**
 * The documents in a string that may or may not be YAML, or `undefined` if it is not. Use it only to look for
 * something: it follows no deployer's dialect, and its values have no origins.
 */
export function tryParse(text: string): unknown[] | undefined {
  try {
    return loadAll(text, null, { json: true });
  } catch {
    return undefined;
  }
}

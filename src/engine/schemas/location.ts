/** What one entry of `--schemas` names. This file is loaded on every run, and the rest of its folder only for an entry. */

export type SchemaLocation = SchemaDirectory | { readonly url: string };

export interface SchemaDirectory {
  /** Absolute. */
  readonly path: string;
  /** For messages. */
  readonly name: string;
  /** Gives the path of a kind's file in it. Without one, it is searched. */
  readonly template?: string | undefined;
}

export const isSchemaUrl = (entry: string): boolean => /^https?:\/\//i.test(entry);

/** Splits `crds/{{.Group}}/a.json` into the directory that must exist, and the rest. */
export function splitTemplate(entry: string): { directory: string; template?: string } {
  const action = entry.indexOf('{{');
  if (action < 0) return { directory: entry };
  const end = Math.max(entry.lastIndexOf('/', action), entry.lastIndexOf('\\', action)) + 1;
  return { directory: entry.slice(0, end) || '.', template: entry.slice(end) };
}

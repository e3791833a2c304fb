/** Prints whole values as YAML. To change a part of someone's file, see `splice.ts`. */
import { dump } from 'js-yaml';

/** A document for people to read, without aliases or folded lines. Each string goes through `show` first. */
export function dumpDocument(value: unknown, show: (text: string) => string): string {
  const replacer = (_: string, entry: unknown) => (typeof entry === 'string' ? show(entry) : entry);
  return dump(value, { lineWidth: -1, noRefs: true, replacer });
}

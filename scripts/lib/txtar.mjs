const FILE_LINE = /^-- (\S(?:.*\S)?) --\r?\n/m;
/** A file line with a slip in its spaces or dashes. It would join its file to the one before. */
const NEAR_FILE_LINE = /^(?:[ \t]*-{1,3}[ \t]*[^\s-]\S*[ \t]*(?<!-)-{2,3}|--[ \t]*[^\s-]\S*(?:[ \t]+-)?)[ \t]*\r?$/m;

/** Reads an archive in the style of Go's txtar: a header, then each file after a `-- path --` line. */
export function parseTxtar(text) {
  const [header, ...parts] = text.split(FILE_LINE);
  const files = new Map();
  for (let index = 0; index < parts.length; index += 2) {
    if (files.has(parts[index])) throw new Error(`the file ${parts[index]} is there twice`);
    files.set(parts[index], parts[index + 1]);
  }
  for (const content of [header, ...files.values()]) {
    const [line] = NEAR_FILE_LINE.exec(content) ?? [];
    if (line) throw new Error(`"${line}" is not a "-- path --" line`);
  }
  return { header, files };
}

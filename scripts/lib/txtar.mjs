/** Reads a fixture: a header, then each file after a `-- path --` line. */
export function parseTxtar(text) {
  const [header, ...parts] = text.split(/^-- (.+) --\r?\n/m);
  const files = new Map();
  for (let index = 0; index < parts.length; index += 2) files.set(parts[index], parts[index + 1]);
  const values = (name) => [...header.matchAll(new RegExp(`^${name}: *(.*)$`, 'gm'))].map((match) => match[1].trim());
  return { header, files, values };
}

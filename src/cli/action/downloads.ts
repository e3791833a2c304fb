/** The keys under which GitHub keeps the downloads. It never replaces an entry, so a key must follow the content. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../host/cache.ts';
import { ENTRY_FILE } from '../../host/source-store.ts';

/** Nothing removes an old download, so each month starts afresh. */
export const keyPrefixOf = (category: string, now: Date): string =>
  `synclint-${encodeURIComponent(category)}-${now.toISOString().slice(0, 7)}-`;

/** It changes with the downloads and only with them. There is none if nothing was downloaded. */
export function digestOfDownloads(cacheDirectory: string): string | undefined {
  const namesIn = (kind: string) => {
    const directory = join(cacheDirectory, kind);
    return existsSync(directory) ? readdirSync(directory).map((name) => join(directory, name)) : [];
  };
  // A source may be large, and its entry names the commit or digest that it holds.
  const entries = namesIn('sources').map((home) => join(home, ENTRY_FILE));
  const files = [...namesIn('charts'), ...entries].filter((file) => existsSync(file)).sort();
  return files.length ? digest(files.map((file) => digest([file, readFileSync(file)]))) : undefined;
}

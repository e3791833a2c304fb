/** Finds where the rules' pages can be read. synclint has no fixed home, so no address is built in. */
import { existsSync } from 'node:fs';
import { UsageError } from '../host/errors.ts';
import type { Docs } from '../report/links.ts';
import type { Terminal } from './terminal.ts';

/** The fields of `package.json` that a publisher may have set. */
interface Manifest {
  readonly name: string;
  readonly repository?: string | { readonly url?: string };
  readonly homepage?: string;
}

export function docsOf({ SYNCLINT_DOCS_URL: given }: Terminal['env'], manifest: Manifest): Docs {
  // The bundle is in `dist`, beside `docs`.
  const installed = new URL('../docs', import.meta.url);
  const { repository, homepage } = manifest;
  const address = typeof repository === 'object' ? repository.url : repository;
  return {
    published: given ? checked(given) : (docsInRepository(address) ?? docsInRepository(homepage)),
    installed: existsSync(new URL('docs/rules', installed)) ? installed.href : undefined,
  };
}

function checked(given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  // The value is not repeated, since it may hold a password.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash)
    throw new UsageError('SYNCLINT_DOCS_URL must be the http or https URL of a docs directory, with no login or query');
  return url.href.replace(/\/+$/, '').replace(/[()|]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
}

/** The forms that npm takes for a repository on GitHub or GitLab. The layout of any other site is not known. */
const REPOSITORY =
  /^(?:(?:(?:git\+)?\w+:\/\/)?(?:git@)?(github|gitlab)(?:\.com[/:]|:))?([\w-]+\/[\w.-]+?)(?:\.git)?\/?(?:#.*)?$/;

function docsInRepository(address = ''): string | undefined {
  const [, forge = 'github', path] = REPOSITORY.exec(address) ?? [];
  return path && `https://${forge}.com/${path}/${forge === 'gitlab' ? '-/' : ''}blob/HEAD/docs`;
}

import { readFileSync } from 'node:fs';
import type { RulePage } from '../model/result.ts';

/** The build writes these beside the bundle, from each rule's page and fixtures. */
export const builtInPages = (): RulePage[] =>
  JSON.parse(readFileSync(new URL('./pages.json', import.meta.url), 'utf8'));

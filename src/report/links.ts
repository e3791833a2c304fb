/** How a report leads to the page of a finding's rule. None of it is escaped. */
import type { Result } from '../model/result.ts';

/** URLs of the `docs` directory, without a closing slash. */
export interface Docs {
  /** One that resolves on any machine. */
  readonly published?: string | undefined;
  /** The installed copy. It differs between machines, so only a terminal's links lead there. */
  readonly installed?: string | undefined;
}

/** A custom rule has no page among the docs. */
export const pageUrlOf = (rule: string, { customRules }: Result, docs: string | undefined): string | undefined =>
  docs && !customRules.some(({ id }) => id === rule) ? `${docs}/rules/${rule}.md` : undefined;

/** The page's URL, or else the command that prints it. */
export const wayToPage = (rule: string, result: Result, docs: Docs | undefined): string =>
  pageUrlOf(rule, result, docs?.published) ?? `synclint explain ${rule}`;

/** The text of a helmfile, before it is rendered. */
import { Excerpt } from '../../../scripts/shell/excerpt.ts';
import type { Repository } from '../../../snapshot/repository.ts';

/** The top-level blocks that gave the values for the rest of their own part, until helmfile 1.0. */
export const EARLY_BLOCK = /^(?:environments|values|bases):.*(?:\n(?:[ \t#-].*|\r?$))*/gm;

/** Only helmfile has these, so a file that uses one is a template even where quotes make it YAML as it stands. */
const HELMFILE_ACTION =
  /^[^#\n]{0,200}\{\{[^}\n]{0,200}(?:(?<![\w.$])(?:env|requiredEnv|exec) |\.Environment\.|\.StateValues\.)/m;

/** The line of a key whose value is rendered for each release, though its file is not. */
const RELEASE_TEMPLATE = /^\s*(?:- )?(?:values|set|installed|wait|verify)Template:/m;

/** A release's own strings are rendered later, and only then is `.Release` there. */
export function usesHelmfileActions(text: string): boolean {
  const unescaped = text.replace(/`[^`]*`/g, '');
  const isForReleases = /\{\{-?\s*\.Release\./.test(unescaped) || (RELEASE_TEMPLATE.test(text) && unescaped === text);
  return HELMFILE_ACTION.test(text) && !isForReleases;
}

/** What lies between the `---` lines. */
export function partsOf(repository: Repository, file: string): Excerpt[] {
  const text = Excerpt.ofFile(file, repository.text(file));
  let start = 0;
  return [...`${text.text}\n---`.matchAll(/^---[ \t\r]*$/gm)].map(({ 0: separator, index }) => {
    const part = text.slice(Math.min(start, text.text.length), Math.min(index, text.text.length));
    start = index + separator.length;
    return part;
  });
}

/** helmfile 1.0 refuses these two in one part. */
export const mixesEnvironmentsAndReleases = ({ text }: Excerpt): boolean =>
  /^environments:/m.test(text) && /^releases:/m.test(text);

/** A `bases` or `environments` key after `releases`, even in another part. helmfile's `TopConfigKeysVerifier` refuses it. */
export function lateKeyIn(repository: Repository, file: string): Excerpt | undefined {
  const keys = Excerpt.ofFile(file, repository.text(file)).matches(/^(?:bases|environments|releases)(?=:)/gm);
  return keys.find(({ text }, index) => text !== 'releases' && keys[index - 1]?.text === 'releases');
}

/** The repository may be a stranger's, so its text must stay text in every report. */

import { unicodeEscape } from '../base/text.ts';

const UNPRINTABLE = /(?!\t)[\p{Control}\p{Surrogate}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/**
 * One line that no terminal or CI runner acts on. Control and direction characters become `�`, and a runner's
 * `::command` and `##[command]` are broken. The length does not change, so columns stay right.
 */
export const inert = (text: string): string =>
  text
    .replace(/[\r\n]/g, ' ')
    .replace(UNPRINTABLE, '�')
    .replace(/##(?=(vso)?\[)/g, '#♯')
    .replace(/^(\s*):(?=:)/, '$1∶');

/** JSON that is safe in a CI log: what a terminal or runner would act on is written as an escape. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value, undefined, 2);
  return `${json.replace(/[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]|\[(?<=##(vso)?\[)/g, unicodeEscape)}\n`;
}

const entity = (character: string) => `&#${character.charCodeAt(0)};`;

export const escapeXml = (text: string): string => inert(text).replace(/[&<>"']/g, entity);

/** Also keeps links, mentions and issue references from forming. */
export const escapeMarkdown = (text: string): string =>
  inert(text)
    .replace(/[&<>]/g, entity)
    .replace(/[\\`*_[\]|~$!]/g, '\\$&')
    .replace(/@(?=\w)|:(?=\/\/)|(?<=www)(?=\.)|(?<!&)#(?=\d)/g, '$&&#8203;');

/** A run of backticks that is longer than any in the text, so that nothing in the text can end its code. */
export const fenceFor = (text: string, least: number): string =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));

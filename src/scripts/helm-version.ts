import { ancestors, childPath } from '../base/path.ts';
import type { Origin } from '../model/origin.ts';
import type { Repository } from '../snapshot/repository.ts';
import { Excerpt } from './shell/excerpt.ts';

/** A version of Helm, and the text that shows it. */
export interface Pin {
  readonly number: string;
  readonly at: Origin;
}

const NUMBER = String.raw`v?(\d+(?:\.\d+){0,2})(?![\w$]|\.(?!x)[\w$])`;
const before = (prefix: string): RegExp => new RegExp(prefix + NUMBER, 'dm');

const BARE = before('^');
const IMAGE = before('(?:^|/)(?:helm|helm-kubectl|k8s-helm):');
const DOWNLOAD = before(String.raw`get\.helm\.sh/helm-`);
const VARIABLE = before(
  String.raw`^[^#\n]{0,40}?\bHELM_VERSION["']?[ \t]*[:?]*[:=][ \t]*["']?(?:\$\{HELM_VERSION:?[-=])?`,
);
const MISE = before(
  String.raw`^[ \t]*["']?(?:\w+:(?:helm/)?)?helm["']?[ \t]*=[ \t]*(?:\[[ \t]*|\{[ \t]*version[ \t]*=[ \t]*)?["']`,
);
const AQUA = before(String.raw`^[ \t-]*name:[ \t]*["']?helm/helm(?:@|["']?\r?\n[ \t]+version:[ \t]*["']?)`);

const TOOL_FILES: Readonly<Record<string, RegExp>> = {
  '.tool-versions': before(String.raw`^helm[ \t]+`),
  'mise.toml': MISE,
  '.mise.toml': MISE,
  '.mise/config.toml': MISE,
  '.config/mise.toml': MISE,
  'aqua.yaml': AQUA,
  '.aqua.yaml': AQUA,
};

export function pinIn(text: Excerpt | undefined, pattern = BARE): Pin | undefined {
  const [start, end] = (text && pattern.exec(text.text)?.indices?.[1]) ?? [];
  const number = start === undefined ? undefined : text?.slice(start, end);
  return number && { number: number.text, at: number.origin };
}

export const imagePin = (image: Excerpt | undefined): Pin | undefined => pinIn(image, IMAGE);

export const downloadPin = (word: Excerpt): Pin | undefined => pinIn(word, DOWNLOAD);

/** The pin of the nearest tool manager's file, else a `HELM_VERSION` in the file itself. */
export const pinNear = (repository: Repository, file: string): Pin | undefined =>
  repository.query(`helm pin ${file}`, (read) => searchNear(read, file));

function searchNear(repository: Repository, file: string): Pin | undefined {
  const inFile = (path: string, pattern: RegExp) =>
    repository.kind(path) === 'file' ? pinIn(Excerpt.ofFile(path, repository.textOf(path) ?? ''), pattern) : undefined;
  for (const directory of ancestors(file)) {
    for (const [name, pattern] of Object.entries(TOOL_FILES)) {
      const pin = inFile(childPath(directory, name), pattern);
      if (pin) return pin;
    }
  }
  return inFile(file, VARIABLE);
}

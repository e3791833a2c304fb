/** Recognises the unlisted files that are left out on purpose, or that something other than kustomize uses. */

import { memoizeText } from '../../base/collections.ts';
import { basename, dirname, isYamlFile, relativePath } from '../../base/path.ts';
import { rootUnitOf } from '../../model/ancestry.ts';
import { fileOf } from '../../model/origin.ts';
import type { World } from '../../model/world.ts';
import { GUESSES } from '../../tools/guesses.ts';
import type { Unlisted } from './unlisted.ts';
import { usageOf } from './usage.ts';

const BY_HAND = /\b(?:kubectl|oc) +(?:\S+ +)*?(?:apply|create)\b|\bmanually\b|\bby hand\b/i;
const NOT_IN_USE =
  /\bnot (?:yet |currently )?(?:deployed|applied|listed|included|used)\b|\b(?:disabled|deprecated|example)\b/i;

export function withoutParked(world: World, all: readonly Unlisted[]): Unlisted[] {
  const rest = all.filter((unlisted) => !saysSo(world, unlisted) && !isBootstrap(world, unlisted));
  if (!rest.length) return [];
  const { repository } = world;
  const { overlays, directories: inUse } = usageOf(world);
  // A kustomization that cannot be read lists nothing, but its text still shows what it means to.
  const unread = [...inUse].filter((directory) => !overlays.listingsIn(directory).length);
  const kustomizations = new Set([...rest.map(({ owner }) => owner), ...unread].map((each) => overlays.fileIn(each)));
  const directories = new Set(rest.map(({ path }) => dirname(path)));
  const mayMention = (file: string) =>
    GUESSES.scriptOrPage.test(file) ||
    kustomizations.has(file) ||
    (isYamlFile(file) && (directories.has(dirname(file)) || !world.isReached(file)));
  const others = repository.files.filter(mayMention);
  const naming = memoizeText((name) => others.filter((file) => repository.mentions(file, name)));
  const isMentioned = (unlisted: Unlisted) =>
    naming(basename(unlisted.path)).some((file) => mentions(file, repository.textOf(file) ?? '', unlisted));
  return rest.filter((unlisted) => !isMentioned(unlisted));
}

/** Its name, the comment at its top, or a comment about "this file" says that it is not in use. */
function saysSo({ repository }: World, { path, file, among, layout }: Unlisted): boolean {
  // An environment may be called `test`.
  if (layout !== 'environment' && GUESSES.parkedPath.test(relativePath(among, path))) return true;
  const text = repository.textOf(file) ?? '';
  if (text.match(/#.*\bthis file\b.*/gi)?.some(saysParked)) return true;
  const heading = text.split(/^(?!#|---|\r?$)/m, 1)[0] ?? '';
  const comments = heading.split('\n').filter((line) => line.startsWith('#') && !line.includes('$schema'));
  return comments.some(saysParked);
}

const saysParked = (comment: string): boolean => BY_HAND.test(comment) || NOT_IN_USE.test(comment);

/** It declares the unit from which its own kustomization is deployed, so someone applies it by hand. */
function isBootstrap(world: World, { file, owner }: Unlisted): boolean {
  return usageOf(world)
    .buildersOf(owner)
    .some((unit) => fileOf(rootUnitOf(unit).declaredAt) === file);
}

/** A script, a plugin's configuration, a comment or an instruction names it. */
function mentions(file: string, text: string, unlisted: Unlisted): boolean {
  const { path, deadEntry } = unlisted;
  if (file === unlisted.file) return false;
  if (deadEntry && file === fileOf(deadEntry.at.origin)) return false;
  const relative = relativePath(dirname(file), path);
  const tail = path.split('/').slice(-2).join('/');
  const isIt = (word: string) =>
    word === relative ||
    word === path ||
    word.endsWith(`/${path}`) ||
    (!isYamlFile(file) && `/${word}`.endsWith(`/${tail}`));
  return text.split('\n').some((line) => {
    // A page may also just describe every file of a directory.
    if (!line.includes(basename(path)) || (file.endsWith('.md') && !BY_HAND.test(line))) return false;
    // The name of a directory is also that of its app, so it counts only when it is written as a path.
    const words = line.split(/[^\w./-]+/).filter((word) => path === unlisted.file || word.includes('/'));
    return words.some((word) => isIt(word.replace(/^\.\/|[./]$/g, '')));
  });
}

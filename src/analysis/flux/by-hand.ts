/** What the repository's scripts and pages put into a cluster with kubectl, beside what Flux applies. */

import { memoize } from '../../base/collections.ts';
import { isYamlFile } from '../../base/path.ts';
import { mayShareNamespace, type Reference } from '../../model/object.ts';
import type { World } from '../../model/world.ts';
import { GUESSES } from '../../tools/guesses.ts';

const APPLIES = /\b(?:kubectl|oc)\b.*\b(?:apply|create)\b/;

/** The lines of each script that runs `kubectl apply` or `create`. A page also describes, so only such lines of it count. */
export const instructionsIn = memoize(({ repository }: World): readonly string[] =>
  repository.files
    .filter((file) => GUESSES.scriptOrPage.test(file) && repository.mentions(file, APPLIES))
    .flatMap((file) =>
      (repository.textOf(file) ?? '').split('\n').filter((line) => !file.endsWith('.md') || APPLIES.test(line)),
    ),
);

/** The start of a path is often a variable, so its last two parts decide. */
const tailOf = (path: string): string => path.split('/').slice(-2).join('/');

/** The YAML files that those lines name. */
export const filesAppliedByHand = memoize((world: World): readonly string[] => {
  const words = instructionsIn(world).flatMap((line) => line.split(/[^\w./-]+/));
  const tails = new Set(words.filter(isYamlFile).map(tailOf));
  return tails.size ? world.repository.files.filter((file) => tails.has(tailOf(file))) : [];
});

export const isSuppliedByHand = (world: World, { group, kind, namespace, name }: Reference): boolean =>
  filesAppliedByHand(world)
    .flatMap((file) => world.repository.objects(file))
    .some((object) => object.is(group, kind) && object.name === name && mayShareNamespace(object.namespace, namespace));

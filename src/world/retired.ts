/** Recognises the roots and open input that are probably not deployed. Their findings are notes at most. */

import { ancestors } from '../base/path.ts';
import type { DeployContext } from '../deployers/deployer.ts';
import { controllerOf, DECLARATION_MARK } from '../deployers/index.ts';
import type { KubeObject } from '../model/object.ts';
import type { Repository } from '../snapshot/repository.ts';
import { GUESSES } from '../tools/guesses.ts';
import type { WorldBuilder } from './builder.ts';
import { overlaysOf } from './overlays.ts';
import { isInSoftwareTemplate, isScaffold, isTerraformTemplate } from './placeholders.ts';

/** Whether the path lies among test data, skeletons, archives or examples. A directory that a PATH names does not: its findings are wanted. */
export function isNotForUse(context: DeployContext, path: string): boolean {
  const example = exampleIn(path);
  const found =
    GUESSES.testDataDirectory.exec(path) ??
    GUESSES.skeletonDirectory.exec(path) ??
    GUESSES.archiveDirectory.exec(path) ??
    (example && hasMoreThanExamples(context.repository) ? example : null);
  return found !== null && !context.isAimedAt(path.slice(0, found.index + found[0].length).replace(/\/$/, ''));
}

const exampleIn = (path: string) => GUESSES.exampleDirectory.exec(path);

/** In a repository of nothing but examples, they are what its owner ships. Beside `prod`, `demo` is an environment. */
const hasMoreThanExamples = (repository: Repository): boolean =>
  repository.query('more than examples', (read) => {
    const others = [...read.charts, ...read.mentioning(DECLARATION_MARK)].filter((path) => !exampleIn(path));
    return others.length > 0 && !others.some((path) => GUESSES.environmentDirectory.test(path));
  });

/** `home` is the overlay or file that holds the root. */
export const isRetiredRoot = (builder: WorldBuilder, declaration: KubeObject, home: string): boolean =>
  [GUESSES.archiveDirectory, GUESSES.templateDirectory].some((directory) => directory.test(`${home}/`)) ||
  overlaysOf(builder.context.repository).isCommentedOut(home) ||
  isNotForUse(builder.context, home) ||
  isScaffold(declaration) ||
  isInSoftwareTemplate(builder.context.repository, home) ||
  isTerraformTemplate(builder.context.repository, home) ||
  isSnapshot(declaration) ||
  isLeftOut(builder, declaration, home);

/** Whether it is the output of `kubectl get`, kept as a record or a backup. */
const isSnapshot = (declaration: KubeObject): boolean =>
  declaration.at('status').present && declaration.at('metadata', 'uid').present;

/** Whether no entry point leads to it, though it needs a parent or lies where the units of one are listed. */
const isLeftOut = (builder: WorldBuilder, declaration: KubeObject, home: string): boolean =>
  isBesideEntryPoint(builder, declaration) &&
  (!declaration.namespace || GUESSES.baseDirectory.test(`${home}/`) || liesBelowOverlayInUse(builder, home));

/** Whether it is of a kind that entry points lead to, in a repository that has one. */
export const isBesideEntryPoint = (builder: WorldBuilder, declaration: KubeObject): boolean =>
  controllerOf(declaration)?.rootsShareCluster === true && builder.hasEntryPoint;

function liesBelowOverlayInUse(builder: WorldBuilder, home: string): boolean {
  const overlays = overlaysOf(builder.context.repository);
  const leavesOut = (holder: string) =>
    builder.isReached(overlays.fileIn(holder) ?? '') && !overlays.closureOf(holder).has(home);
  return [...ancestors(home)].some((holder) => holder !== '.' && leavesOut(holder));
}

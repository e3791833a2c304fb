/** What the repository shows that nothing deploys as it stands. Its findings are notes at most. */

import type { DeployContext } from '../deployers/deployer.ts';
import { controllerOf } from '../deployers/index.ts';
import type { KubeObject } from '../model/object.ts';
import { GUESSES } from '../tools/guesses.ts';
import type { WorldBuilder } from './builder.ts';
import { overlaysOf } from './overlays.ts';
import { isScaffold } from './placeholders.ts';

/** Test data is often wrong on purpose. Whoever points a PATH into it still wants to know. */
export function isTestData(context: DeployContext, path: string): boolean {
  const found = GUESSES.testDataDirectory.exec(path);
  return found !== null && !context.isAimedAt(path.slice(0, found.index + found[0].length));
}

/** `home` is the overlay or file that the root stands in. */
export const isRetiredRoot = (builder: WorldBuilder, declaration: KubeObject, home: string): boolean =>
  [GUESSES.archiveDirectory, GUESSES.templateDirectory].some((directory) => directory.test(`${home}/`)) ||
  overlaysOf(builder.context.repository).isCommentedOut(home) ||
  isTestData(builder.context, home) ||
  isScaffold(declaration) ||
  isSnapshot(declaration) ||
  isLeftOut(builder, declaration, home);

/** What `kubectl get` printed, kept as a record or a backup. */
const isSnapshot = (declaration: KubeObject): boolean =>
  declaration.at('status').present && declaration.at('metadata', 'uid').present;

/** It is written for a parent to complete, with a namespace or an overlay, and those in view do not list it. */
const isLeftOut = (builder: WorldBuilder, declaration: KubeObject, home: string): boolean =>
  controllerOf(declaration)?.rootsShareCluster === true &&
  (!declaration.namespace || GUESSES.baseDirectory.test(`${home}/`)) &&
  builder.hasEntryPoint;

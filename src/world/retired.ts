/** Recognises the roots and open input that are probably not deployed. Their findings are notes at most. */

import type { DeployContext } from '../deployers/deployer.ts';
import { controllerOf } from '../deployers/index.ts';
import type { KubeObject } from '../model/object.ts';
import { GUESSES } from '../tools/guesses.ts';
import type { WorldBuilder } from './builder.ts';
import { overlaysOf } from './overlays.ts';
import { isScaffold, isTerraformTemplate } from './placeholders.ts';

/** A directory that a PATH names does not count as test data, since the user asked for its findings. */
export function isTestData(context: DeployContext, path: string): boolean {
  const found = GUESSES.testDataDirectory.exec(path);
  return found !== null && !context.isAimedAt(path.slice(0, found.index + found[0].length));
}

/** `home` is the overlay or file that holds the root. */
export const isRetiredRoot = (builder: WorldBuilder, declaration: KubeObject, home: string): boolean =>
  [GUESSES.archiveDirectory, GUESSES.templateDirectory].some((directory) => directory.test(`${home}/`)) ||
  overlaysOf(builder.context.repository).isCommentedOut(home) ||
  isTestData(builder.context, home) ||
  isScaffold(declaration) ||
  isTerraformTemplate(builder.context.repository, home) ||
  isSnapshot(declaration) ||
  isLeftOut(builder, declaration, home);

/** Whether it is the output of `kubectl get`, kept as a record or a backup. */
const isSnapshot = (declaration: KubeObject): boolean =>
  declaration.at('status').present && declaration.at('metadata', 'uid').present;

/** Whether it needs a parent to give it a namespace or an overlay, though no entry point leads to it. */
const isLeftOut = (builder: WorldBuilder, declaration: KubeObject, home: string): boolean =>
  controllerOf(declaration)?.rootsShareCluster === true &&
  (!declaration.namespace || GUESSES.baseDirectory.test(`${home}/`)) &&
  builder.hasEntryPoint;

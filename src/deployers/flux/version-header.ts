/** `flux bootstrap` writes its version at the top of `gotk-components.yaml`. */

import { basename, childPath } from '../../base/path.ts';
import type { ShownVersion } from '../../model/version.ts';
import type { DeployContext } from '../deployer.ts';

export function versionHeaderIn({ repository }: DeployContext, inputs: readonly string[]): ShownVersion | undefined {
  const file = inputs.find((input) => input.includes('gotk-') && /^gotk-components\.ya?ml$/.test(basename(input)));
  const header = file && /^# Flux Version: v?(\d+\.\d+\.\d+)/m.exec(repository.textOf(file)?.slice(0, 1000) ?? '');
  if (!file || !header) return undefined;
  const [line, number = ''] = header;
  return { number, at: { kind: 'text', file, start: header.index, end: header.index + line.length } };
}

/** The header of the bootstrap files in a cluster's directory, whether or not its build reads them. */
export const bootstrapVersionIn = (context: DeployContext, directory: string): ShownVersion | undefined =>
  versionHeaderIn(context, [childPath(directory, 'flux-system/gotk-components.yaml')]);

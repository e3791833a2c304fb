import { memoize } from '../base/collections.ts';
import { startOf } from '../model/origin.ts';
import type { Gap } from '../model/rendered.ts';
import { downloadPin, type Pin } from './helm-version.ts';
import type { ShellCommand } from './shell/script.ts';

/** Commands that run together: a script, a Make target or a CI job. */
export interface Pipeline {
  readonly file: string;
  /** Its name among the pipelines of its file, such as `deploy (env: prod)`. */
  readonly part?: string | undefined;
  readonly commands: readonly ShellCommand[];
  /** Something besides its commands sets up a throwaway cluster: an action, or a target that it depends on. */
  readonly startsCluster?: boolean | undefined;
  /** A Makefile includes it, so it may have been written for other directories. */
  readonly isIncluded?: boolean;
  /** The version of Helm that an action or an image provides. */
  readonly pin?: Pin | undefined;
  readonly gaps?: readonly Gap[] | undefined;
}

/** The pipelines of one file, or a gap if its nesting overflows the shell parser's stack. */
export function withinLimits(file: string, read: () => Pipeline[]): Pipeline[] {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const reason = `the commands of ${file} are nested too deeply to be read`;
    return [{ file, commands: [], gaps: [{ reason, remedy: 'simplify them', at: startOf(file) }] }];
  }
}

const CLUSTER_TOOLS = ['kind', 'minikube', 'k3d', 'k3s', 'microk8s'];

export const namesClusterTool = (text: string): boolean =>
  text
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .some((word) => CLUSTER_TOOLS.includes(word));

export const usesClusterTool = ({ program, args }: ShellCommand): boolean =>
  CLUSTER_TOOLS.includes(program) || args.some(({ text }) => text.startsWith('https://get.k3s.io'));

/** Whether the pipeline deploys to a throwaway cluster, as a test does. */
export const isTrial = memoize(
  (pipeline: Pipeline): boolean => pipeline.startsCluster === true || pipeline.commands.some(usesClusterTool),
);

/** The version of Helm that a pipeline sets up or downloads. */
export const pinOf = memoize(
  ({ pin, commands }: Pipeline): Pin | undefined =>
    pin ?? commands.flatMap(({ args }) => args.flatMap((word) => downloadPin(word) ?? []))[0],
);

export function awaitsJob({ program, args }: ShellCommand): boolean {
  const words = args.map(({ text }) => text);
  const namesJob = (word: string) => /^jobs?(\.[\w.]+)?(\/|$)|condition=complete$/i.test(word);
  return ['kubectl', 'oc'].includes(program) && words.includes('wait') && words.some(namesJob);
}

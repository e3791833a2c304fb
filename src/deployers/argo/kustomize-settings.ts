/** Which kustomize Argo CD runs, and with which flags. */

import { dirname } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import { shippedWith } from '../../model/version.ts';
import {
  type KustomizeRequest,
  kustomizationFilesIn,
  type OlderKustomize,
  olderKustomize,
} from '../../render/kustomize/index.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { hasDiscoveringPlugin } from '../../tools/argo/plugins.ts';
import type { DeployContext } from '../deployer.ts';
import { argoVersion, showsInstallation } from './installation.ts';

/** Each kustomize with the first Argo CD that has it, by `hack/tool-versions.sh`. */
const BUNDLED = Object.entries({
  '3.9': '0',
  '4.2': '2.1',
  '4.4': '2.3',
  '4.5': '2.5',
  '5.0': '2.7',
  '5.1': '2.8',
  '5.2': '2.9',
  '5.4': '2.12',
  '5.6': '3.0',
  '5.7': '3.1',
});

/** The repo server mounts another program over its own, as KSOPS has it do. */
const REPLACED = /mountPath["']?: *["']?\/usr\/local\/bin\/kustomize\b/;

/** `kustomize.version` only names a program in `argocd-cm`, but the name is by custom its version. */
export function kustomizeOf(context: DeployContext, source: Field): OlderKustomize {
  const named = source.at('kustomize', 'version').string();
  if (named) return olderKustomize(/^v?([345]\.\d+)/.exec(named)?.[1]);
  if (source.at('plugin').present) return undefined;
  const bundled = olderKustomize(shippedWith(argoVersion(context), BUNDLED));
  return bundled && !context.repository.mentioning(REPLACED).length ? bundled : undefined;
}

type BuildOptions = Pick<KustomizeRequest, 'inflatesCharts' | 'isRootOnly'>;

/** Where a flag could be written, besides in YAML. */
const SCRIPT = /(?:\.(?:sh|bash|py|mk|tf|tfvars|tftpl|hcl|env|properties|\w+sonnet|cue|nix|ts|j2|\w*tm?pl|md)|file)$/;
/** Options that a variable, a cipher or a file of that name gives. */
const UNSEEN_OPTIONS = /[bB]uildOptions[\w.]*(?:["']? *[:=] *["']?(?:\$|\{\{|<|ENC\[)|=\S+\.\w+$|$)/m;

/** Another project's base, which may set options of its own. */
const FOREIGN_BASE = /(?:- +|[[,] *)["']?(?:https?:|git[@:]|ssh:|github\.com)(?!\S*argoproj)/;

const patchesUnseenBase = (repository: Repository, file: string): boolean =>
  kustomizationFilesIn(repository, dirname(file)).some((beside) => repository.mentions(beside, FOREIGN_BASE));

/**
 * A flag is taken to be in `kustomize.buildOptions` unless `argocd-cm` is in view and nothing in the repository names the
 * flag. Patches, values and scripts can all add it, and few of those are rendered here.
 */
export const buildOptions = (outer: Repository): BuildOptions =>
  outer.query('argo build options', (repository) => {
    const isShown =
      repository
        .mentioning('argocd-cm')
        .some(
          (file) =>
            showsInstallation(file) &&
            !patchesUnseenBase(repository, file) &&
            repository.objects(file).some((o) => o.is('', 'ConfigMap') && o.name === 'argocd-cm'),
        ) &&
      !repository.mentioning(UNSEEN_OPTIONS).length &&
      !hasDiscoveringPlugin(repository);
    const mayHave = (flag: RegExp) =>
      !isShown ||
      repository.mentioning(flag).length > 0 ||
      repository.files.some((file) => SCRIPT.test(file) && repository.mentions(file, flag));
    // Other builds leave the option out too, and so share their bases with these.
    return { inflatesCharts: mayHave(/enable-helm/), ...(!mayHave(/load[-_]restrictor/) && { isRootOnly: true }) };
  });

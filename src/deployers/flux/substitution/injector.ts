/** An admission webhook or policy can give each Kustomization variables that none of them declares. */

import { childPath, dirname } from '../../../base/path.ts';
import type { KubeObject } from '../../../model/object.ts';
import { fileOf } from '../../../model/origin.ts';
import { fieldKey } from '../../../snapshot/keys.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import { KUSTOMIZE_GROUP } from '../../../tools/flux/kinds.ts';
import { GUESSES } from '../../../tools/guesses.ts';

const MENTION = new RegExp(
  `${GUESSES.variableInjectorChart.source}|MutatingWebhookConfiguration|Mutating(?:Admission)?Policy|\\bmutate\\b`,
);

/** Any file may hold it, since the unit that deploys it may be built after those that it changes. */
export const injectorIn = (repository: Repository): KubeObject | undefined =>
  repository.query('flux variable injector', (read) =>
    read
      .mentioning(MENTION)
      .filter((file) => ['kustomiz', 'postBuild'].some((word) => read.mentions(file, word)))
      .flatMap((file) => read.objects(file))
      .find(injects),
  );

/**
 * The names in its settings, among which are those of the ConfigMaps and Secrets that it takes the variables from. A
 * release's values often lie beside it, in a file that a generator reads.
 */
export const namesGivenTo = (repository: Repository, injector: KubeObject): readonly string[] =>
  repository.query(`flux variable injector names ${fieldKey(injector)}`, (read) => {
    const beside = injector.at('spec', 'valuesFrom').present
      ? read.documentsOf(childPath(dirname(fileOf(injector.origin)), 'values.yaml'))
      : undefined;
    return [injector.at('spec', 'values'), injector.at('spec', 'rules'), ...(beside ?? [])]
      .flatMap((settings) => [...settings.leaves()])
      .flatMap(([path, leaf]) => (path.at(-1) === 'name' && leaf.string()) || []);
  });

function injects(object: KubeObject): boolean {
  const spec = object.at('spec');
  switch (object.kind) {
    case 'HelmRelease':
      return [spec.at('chart', 'spec', 'chart'), spec.at('chartRef', 'name')].some((name) =>
        GUESSES.variableInjectorChart.test(name.string() ?? ''),
      );
    case 'MutatingWebhookConfiguration':
      return object
        .at('webhooks')
        .items()
        .flatMap((webhook) => webhook.at('rules').items())
        .some((rule) => mentions(rule.at('apiGroups').value, KUSTOMIZE_GROUP));
    case 'MutatingAdmissionPolicy':
    case 'MutatingPolicy':
      return mentions(spec.at('mutations').value, 'postBuild');
    case 'ClusterPolicy':
    case 'Policy':
      return spec
        .at('rules')
        .items()
        .some((rule) => mentions(rule.at('mutate').value, 'postBuild'));
    default:
      return false;
  }
}

const mentions = (value: unknown, word: string): boolean => JSON.stringify(value ?? '').includes(word);

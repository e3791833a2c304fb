/** An admission webhook or policy can give each Kustomization variables that none of them declares. */

import type { KubeObject } from '../../../model/object.ts';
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

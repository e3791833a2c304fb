import { compareText, uniqueBy } from '../../../base/collections.ts';
import { IN_CLUSTER } from '../../../kube/argo-application.ts';
import { isEmptySelector } from '../../../kube/selector.ts';
import type { Field, Mapping } from '../../../model/field.ts';
import type { KubeObject } from '../../../model/object.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { atLeast } from '../../../model/version.ts';
import { STRINGS } from '../../../render/gotemplate/data.ts';
import { SECRET_TYPE, secretValue } from '../../../tools/argo/destinations.ts';
import { type Expansion, type Generator, unseen } from './expansion.ts';
import { doubted, flattened, normalize, type Parameters, parameters } from './parameters.ts';
import { checkSelector, selects } from './selector.ts';

const LOCAL = { ...IN_CLUSTER, nameNormalized: IN_CLUSTER.name };

const projectOf = ({ version }: Expansion, project = '') => (atLeast(version, '2.14') ? { project } : {});

export const clusters: Generator = (expansion, settings) => {
  const selector = settings.at('selector');
  checkSelector(selector, { ofLabels: true });
  const secrets = expansion.secrets.filter((secret) => secret.label(SECRET_TYPE).value === 'cluster');
  const matches = secrets.flatMap((secret) => {
    const answer = selects(selector, strings(secret.at('metadata', 'labels')));
    return answer === 'no' ? [] : [fromSecret(expansion, secret, answer === 'maybe')];
  });
  const readable = matches.filter((match) => match !== undefined);
  const sets = uniqueBy(readable, ({ values }) => values.name).sort((a, b) =>
    compareText(`${a.values.name}`, `${b.values.name}`),
  );
  if (isEmptySelector(selector) && !sets.some(({ values }) => values.server === LOCAL.server)) {
    sets.push(doubted(parameters({ ...LOCAL, ...projectOf(expansion) })));
  }
  if (readable.length && readable.length === matches.length) return sets;
  const reason = 'a clusters generator selects clusters that are not in the repository';
  const remedy = "commit each cluster's Secret with its name and server in plain text";
  return [...sets, unseen(expansion, { reason, remedy, at: settings.keyOrigin })];
};

/** `undefined` if the Secret is encrypted, or its content is filled in later. */
function fromSecret(expansion: Expansion, secret: KubeObject, isDoubtful: boolean): Parameters | undefined {
  const [name = '', server = '', project = ''] = ['name', 'server', 'project'].map((key) => secretValue(secret, key));
  if (secret.at('sops').present || !(isUnknown(server) || /^[a-z]+:\/\/[^<$\s]+\s*$/.test(server))) return undefined;
  // Whatever applies the Secret annotates it, so the live one has annotations though the manifest has none.
  const metadata = ['labels', 'annotations'].map((key) => [key, strings(secret.at('metadata', key))]);
  const values = {
    name,
    nameNormalized: normalize(name),
    server,
    ...projectOf(expansion, project),
    metadata: Object.fromEntries(metadata),
  };
  const elements = [{ at: secret.at('metadata', 'name').origin, label: 'generated for this cluster' }];
  return doubted(parameters(expansion.interpolator.goTemplate ? values : flattened(values), { elements }), isDoubtful);
}

const strings = (field: Field): Mapping => ({
  ...Object.fromEntries(field.entries().map(([key, value]) => [key, value.text() ?? ''])),
  [STRINGS]: true,
});

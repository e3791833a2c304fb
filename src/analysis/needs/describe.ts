/** The words that rules about references share. */
import { fileOf } from '../../model/origin.ts';
import type { Report } from '../../model/rule.ts';
import type { Evidence } from './evidence.ts';
import type { Relation } from './mention.ts';
import type { Use } from './supplies.ts';

const POD = 'the pod never starts';

const CONSEQUENCES: Readonly<Record<Relation, string>> = {
  account: 'no pod is created',
  environment: POD,
  volume: POD,
  pull: POD,
  certificate: 'the host is not served with its certificate',
  backend: 'no request gets through',
  parent: 'no Gateway takes the route',
  scale: 'nothing is scaled',
  role: 'the binding grants nothing',
  subject: 'the account gets no rights',
  store: 'the Secret is never synced',
  issuer: 'no certificate is issued',
  values: 'it never becomes Ready',
};

export const effect = 'the apply succeeds, and {{consequence}}';

/** The part of a report that says who names what. */
export const describeUse = ({ object, kind, name, namespace, relation }: Use) => ({
  owner: object.shortTitle,
  kind,
  name,
  namespace,
  consequence: CONSEQUENCES[relation],
});

/**
 * The message data and related locations for some evidence. An object that a change removed has no location any more.
 */
export function describeEvidence(evidence: Evidence): Pick<Report, 'data' | 'related'> {
  if (evidence.is === 'unapplied') {
    const { object, resources } = evidence;
    const related = [
      { at: object.at('metadata', 'name'), label: `nothing applies this ${object.kind}` },
      { at: resources?.keyOrigin, label: 'its file is not listed here' },
    ];
    return { data: { file: fileOf(object.origin) }, related };
  }
  const { object, kind, name, namespace, at } = evidence.supply;
  const data = { rendered: name, renderedKind: kind, renderedIn: namespace, supplier: object.shortTitle };
  if (evidence.is === 'removed') return { data: { ...data, file: fileOf(object.origin) } };
  return { data, related: [{ at, label: `the ${kind} that it probably means` }] };
}

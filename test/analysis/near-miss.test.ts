import { describe, expect, it } from 'vitest';
import { nearMisses } from '../../src/analysis/near-miss.ts';
import { Field } from '../../src/model/field.ts';
import { KubeObject, type Provenance } from '../../src/model/object.ts';
import { startOf } from '../../src/model/origin.ts';

const at = startOf('app.yaml');
const reference = { group: 'apps', kind: 'Deployment', namespace: 'shop', name: 'checkout-1' };

function object(title: string, provenance?: Provenance): KubeObject {
  const [kind, namespace, name] = title.split(/[ /]/);
  const apiVersion = kind === 'Service' ? 'v1' : 'apps/v1';
  return new KubeObject(new Field({ apiVersion, kind, metadata: { namespace, name } }, at), provenance);
}

describe('nearMisses', () => {
  it.each([
    ['Deployment staging/checkout-1', 'namespace'],
    ['Deployment shop/Checkout-1', 'case'],
    ['Deployment shop/chekcout-1', 'spelling'],
    ['StatefulSet shop/checkout-1', 'kind'],
  ])('finds that %s differs in %s', (title, differs) => {
    expect(nearMisses(reference, [object(title)])).toMatchObject([{ differs }]);
  });

  it.each([
    ['the object itself', 'Deployment shop/checkout-1'],
    ['another number', 'Deployment shop/checkout-2'],
    ['two differences', 'StatefulSet staging/checkout-1'],
    ['an unrelated kind', 'Service shop/checkout-1'],
    ['a prefix that kustomize did not add', 'Deployment shop/prod-checkout-1'],
  ])('passes over %s', (_, title) => expect(nearMisses(reference, [object(title)])).toEqual([]));

  it('puts what kustomize renamed first', () => {
    const renamed = object('Deployment shop/prod-checkout-1', { renames: [{ from: 'checkout-1', by: 'prefix', at }] });
    const misses = nearMisses(reference, [object('Deployment staging/checkout-1'), renamed]);
    expect(misses.map(({ differs }) => differs)).toEqual(['rename', 'namespace']);
  });
});

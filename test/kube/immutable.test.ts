import fc from 'fast-check';
import { expect, test } from 'vitest';
import { refusalsOf } from '../../src/kube/immutable/updates.ts';
import { faultsOf } from '../../src/kube/validation/objects.ts';
import { unknownValue } from '../../src/model/unknown.ts';
import { causedBy } from '../../src/model/write.ts';
import { sample } from './manifests.ts';
import { updateCases } from './update-cases.ts';

for (const { title, outcome, predicted } of updateCases) test(title, () => expect(predicted()).toBe(outcome));

function differences(kind: string, base: string, change: string) {
  const refusals = refusalsOf({
    before: sample(kind, 'a', base),
    after: sample(kind, 'a', base, change),
    fixedSize: false,
  });
  return refusals
    .flatMap((refusal) => refusal.differences)
    .map(({ path, before, after }) => [path.at(-1), before.value, after.value]);
}

test('an item that is put into a list, or taken out, is the only difference', () => {
  expect(differences('Job', 'MAIN.args: [a, c, d]', 'MAIN.args: [a, b, c, d]')).toEqual([[1, undefined, 'b']]);
  expect(differences('Job', 'MAIN.args: [a, b, c, d]', 'MAIN.args: [a, c, d]')).toEqual([[1, 'b', undefined]]);
});

test('a default that follows the image is no difference of its own', () => {
  expect(differences('Job', '', 'MAIN.image: "app:latest"')).toEqual([['image', 'app:1', 'app:latest']]);
});

test('unknown and encrypted values differ from nothing', () => {
  expect(differences('Job', '', `MAIN.image: ${unknownValue('${IMAGE}')}`)).toEqual([]);
  expect(
    differences('Secret', 'immutable: true, data.a: "ENC[AES256_GCM,data:a]"', 'data.a: "ENC[AES256_GCM,data:b]"'),
  ).toEqual([]);
});

test('a Pod may gain tolerations', () => {
  expect(differences('Pod', 'spec.tolerations: [{key: a}]', 'spec.tolerations: [{key: b}, {key: a}]')).toEqual([]);
});

test('whatever stands in a field, nothing throws, and a copy is no change', () => {
  const mangled = fc.tuple(fc.constantFrom(...updateCases), fc.nat(), fc.nat(), fc.jsonValue({ maxDepth: 3 }));
  const property = fc.property(mangled, ([{ before, after }, leaf, depth, value]) => {
    const paths = [...after.leaves()].map(([path]) => path).filter(([key]) => key !== 'kind' && key !== 'apiVersion');
    const path = paths[leaf % paths.length];
    const object = after.with(path.slice(0, 1 + (depth % path.length)), causedBy(after, value));
    const copy = object.replaced(causedBy(object, structuredClone(object.value)));
    refusalsOf({ before, after: object, fixedSize: true });
    refusalsOf({ before: object, after: before, fixedSize: true });
    faultsOf(object, '1.34');
    expect(refusalsOf({ before: object, after: copy, fixedSize: true })).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

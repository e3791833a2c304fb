import { expect, test } from 'vitest';
import { lossesIn } from '../../../src/render/kustomize/losses.ts';
import { parseFile } from '../../../src/yaml/parse.ts';

// Each pair is what `flux build kustomization` 2.8.8 makes of an unquoted value under `commonAnnotations`.
test.each([
  ['1.10', '1.1'],
  ['1.0', '1'],
  ['2.4', '2.4'],
  ['0123', '83'],
  ['089', '89'],
  ['0x1F', '31'],
  ['1_000', '1000'],
  ['1e3', '1000'],
  ['1234e56', '+Inf'],
  ['0.00001', '1e-05'],
  ['12345.125', '12345.125'],
  ['2024.1231', '2024.123'],
  ['20240101.1', '2.0240102e+07'],
  ['9007199254740993', '9007199254740993'],
  ['12345678901234567890123', '1.2345679e+22'],
  ['yes', 'true'],
  ['2024-01-01', '2024-01-01'],
])('Flux reads %s as %s', (written, read) => {
  const [document] = parseFile(`tag: ${written}\n`, 'kustomization.yaml', 'kubectl');
  const losses = lossesIn(document, { tag: 'string' }, () => written);
  expect(losses).toMatchObject(read === written ? [] : [{ is: 'respelt', key: 'tag', read }]);
});

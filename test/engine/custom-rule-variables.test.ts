import { expect, it } from 'vitest';
import { briefly, lintFiles } from '../support/run.ts';
import { fluxApp } from '../support/samples.ts';

const lintWithCel = (cel, kind = 'Job') =>
  lintFiles(
    fluxApp({
      '.synclint.yaml': 'customRules: [rule.yaml]\nrules: {flux/*: off}\n',
      'rule.yaml': `id: acme/rule\nmatch: {kind: ${kind}}\nmessage: broken\ncel: |\n  ${cel}\n`,
    }),
  );

it.each([
  ['objct.spec.replicas > 1', 'objct', 5],
  ['has(spec.replicas)', 'spec', 5],
  ['has(object.spec) &&\n  spec.replicas > 1', 'spec', 6],
  ['true || oldSelf == self', 'oldSelf', 5],
  ['[1].all(x, y > 0)', 'y', 5],
  ['[1].all(x, x > 0) && x > 0', 'x', 5],
  ['x.exists(x, x > 0)', 'x', 5],
  ['[1].map(x, keep, x) == []', 'keep', 5],
  ['cel.bind(o, objct, has(o.spec))', 'objct', 5],
  ['cel.bind(o, o.spec, has(o.spec))', 'o', 5],
  ['{Job: 1}.size() == 1', 'Job', 5],
])('refuses %j, though no object matches', async (cel, name, line) => {
  await expect(lintWithCel(cel, 'Nothing')).rejects.toThrow(
    `rule.yaml:${line}: cel names the unknown variable "${name}"; the variables are object and self`,
  );
});

it.each([
  'self.spec.template.spec.containers.all(c, [c].exists(d, d.name == c.name))',
  '[1, 2].exists_one(n, n == 1) && [1].filter(n, n > 0).map(n, n > 0, n + 1) == [2]',
  'cel.bind(spec, object.spec, cel.bind(spec, spec.template.spec, has(spec.containers)))',
  'type(object.kind) == string && type(1) == int && type([]) == list && type(null) == null_type',
  "type(duration('1s')) == google.protobuf.Duration",
  'object.?nothing.orValue(1) == 1 && optional.of(1).hasValue()',
  "'unknown.name' != object.kind // nor is this a variable",
])('takes %j, which holds', async (cel) => {
  expect(briefly(await lintWithCel(cel))).toEqual([]);
  expect(briefly(await lintWithCel(`!(${cel}\n  )`))).toHaveLength(1);
});

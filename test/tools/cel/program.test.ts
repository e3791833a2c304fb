import { describe, expect, it } from 'vitest';
import { compileCel } from '../../../src/tools/cel/program.ts';

const object = { kind: 'Job', spec: { replicas: 2, ratio: 0.5, ports: [80, 443] }, name: `${'a'.repeat(50)}!` };

function run(source: string) {
  const program = compileCel(source);
  return typeof program === 'function' ? program({ object }) : program;
}

describe('compileCel', () => {
  it.each([
    'object.spec.replicas + 1 == 3',
    'object.spec.ratio < 1.0',
    '443 in object.spec.ports',
    'object.spec.ports.all(port, port % 1 == 0)',
    'has(object.spec) && !has(object.status)',
    'object.?status.phase.orValue("none") == "none"',
    'object.kind.matches("(?i)^job$")',
    'matches(object.kind, "o")',
    '"x.matches(" == "x.matc" + "hes("',
    '!object.name.matches("^(a+)+$")',
    '!(object.name + "") // all(\n . matches // why\n ("^(a+)+$")',
    '(([1]) + ([2])).map(n, [n].filter(m, m > 1)).exists(list, size(list) == 1)',
    '(true ? ["é😀"] : []).all(text, text.matches(r"^é"))',
    '{"a": 1}.exists_one(key, (key).matches("a"))',
    '5 - (3 - 1) == 3',
  ])('finds %s true', (source) => expect(run(source)).toEqual({ value: true }));

  it('stops nested comprehensions at the cost limit', () => {
    const list = `([${Array.from({ length: 200 }, (_, index) => index)}])`;
    expect(run(`${list}.map(a, ${list}.map(b, ${list}.map(c, 1)))`).error).toMatch(/cost limit/);
  });

  it('gives errors as values, on one line', () => {
    expect(run('a = b')).toEqual({ error: 'Unexpected character: =' });
    expect(run('object.status')).toEqual({ error: 'No such key: status' });
  });
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Field } from '../../../src/model/field.ts';
import { startOf } from '../../../src/model/origin.ts';
import { attempt, Failure } from '../../../src/model/rendered.ts';
import { mergeLayers } from '../../../src/render/helm/values/merge.ts';
import { configMap, describeHelms, setFlag } from './support.ts';

const merged = (...layers) => mergeLayers(layers, startOf('deploy.sh'));

describe('--set', () => {
  it.each([
    ['set', 'a.b=1,c=true,d=null,e=007,f=1.5,g=', { a: { b: 1 }, c: true, d: null, e: '007', f: '1.5', g: '' }],
    ['set', 'a={x,2},b[1].c=y,d[0][0]=z', { a: ['x', 2], b: [null, { c: 'y' }], d: [['z']] }],
    ['set', 'a\\.b=x\\,y,c=d=e', { 'a.b': 'x,y', c: 'd=e' }],
    ['set-string', 'a=1,b={true}', { a: '1', b: ['true'] }],
    ['set-literal', 'a.b=x,y=\\z', { a: { b: 'x,y=\\z' } }],
    ['set-json', 'a={"b":[1,"x,\\"]"]},c=2', { a: { b: [1, 'x,"]'] }, c: 2 }],
    ['set-json', '{"a":{"b":1}}', { a: { b: 1 } }],
  ])('reads --%s %s', (flag, text, value) => {
    expect(merged(setFlag(text, flag)).value).toEqual(value);
  });

  it.each(['a', 'a=1,b', 'a={1', 'a[x]=1', 'a[99999999]=1'])('refuses %s', (text) => {
    expect(() => merged(setFlag(text))).toThrow(/Helm cannot read this --set/);
  });

  it('changes one item of a list from a file, and keeps both origins', () => {
    const values = new Field({ hosts: ['a', 'b'] }, { kind: 'yaml', file: 'prod.yaml', document: 0, path: [] });
    const hosts = merged({ kind: 'values', values }, setFlag('hosts[1]=c')).at('hosts');
    expect(hosts.value).toEqual(['a', 'c']);
    expect(hosts.items().map(({ origin }) => origin)).toMatchObject([
      { file: 'prod.yaml', path: ['hosts', 0] },
      { text: 'hosts[1]' },
    ]);
  });

  it('gives a mapping or a failure for any text', () => {
    const text = fc.array(fc.constantFrom(...'ab0.=,[]{}\\"', '__proto__')).map((parts) => parts.join(''));
    const flag = fc.constantFrom('set', 'set-string', 'set-json', 'set-literal');
    const holds = (assignment, kind) => {
      const result = attempt(() => merged(setFlag(assignment, kind)));
      return result instanceof Failure || Object.getPrototypeOf(result.value ?? 0) === Object.prototype;
    };
    fc.assert(fc.property(text, flag, holds), { seed: 1, numRuns: 2000 });
  });
});

describeHelms('values', (render) => {
  it('prints a large number as Helm does: whole from --set, and as a float from a file', async () => {
    const files = {
      'values.yaml': 'a: 1000000',
      'templates/a.yaml': configMap('a: "{{ .Values.a }}"\nb: "{{ .Values.b }}"'),
    };
    expect((await render(files, { values: [setFlag('b=1000000')] })).data.value).toEqual({ a: '1e+06', b: '1000000' });
  });
});

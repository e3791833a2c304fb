import { test } from 'vitest';
import { expectFailure, expectSuccess, prove } from './trial.ts';

const apply = (trial, ...flags) => trial.kubectl('apply', '--validate=false', '--filename=app', ...flags);

prove('k8s/invalid', (open) => {
  test('the server refuses the values', async () => {
    expectFailure(await apply(await open('wrong')), /between 0 and 0777.*less than or equal to memory limit/s);
    expectSuccess(await apply(await open('right')));
  });

  test('client-side apply fails for want of a field that is misnamed', async () => {
    expectFailure(await apply(await open('misnamed')), 'secretName: Required value');
  });

  test('server-side apply refuses managedFields', async () => {
    expectFailure(await apply(await open('pasted'), '--server-side'), 'managedFields must be nil');
  });

  test.each([
    ['resourceVersion', 'client-side', "'48151'", 'has been modified'],
    ['resourceVersion', 'server-side', "'48151'", 'has been modified'],
    ['uid', 'client-side', '6f1c2f0e', /uid/i],
    ['uid', 'server-side', '6f1c2f0e', /uid/i],
  ])('a copied %s fails a %s apply', async (key, method, value, cause) => {
    const trial = await open('pasted');
    const flags = method === 'server-side' ? ['--server-side'] : [];
    const write = (extra) =>
      trial.write({ 'app/settings.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, ${extra}}` });
    write('');
    expectSuccess(await apply(trial, ...flags));
    write(`${key}: ${value}`);
    expectFailure(await apply(trial, ...flags), cause);
  });
});

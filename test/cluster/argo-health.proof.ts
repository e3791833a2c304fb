/** An Argo CD of its own, since a health check in `argocd-cm` holds for every Application. */
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readFixture } from '../support/fixture.ts';
import { useArgoCd } from './argo-cd.ts';
import { proverOn } from './argo-trial.ts';
import { expectSuccess } from './trial.ts';

const { data } = parse(readFixture('argo/app-waves-no-wait/right').files.get('apps/argocd-cm.yaml'));
const prove = proverOn(useArgoCd({ controllers: ['application'], settings: data }));

prove('argo/app-waves-no-wait', (open) => {
  test('with a health check, the second wave waits for the first Application', async () => {
    const trial = open('right');
    await trial.apply();
    await trial.startSync('root');
    await trial.is('OutOfSync', 'db');
    await trial.refresh('root');
    await trial.syncSays(`waiting for healthy state of argoproj.io/Application/${trial.name('db')}`, 'root');
    expect(await trial.application('shop')).toBeUndefined();
    expectSuccess(await trial.sync('db'));
    expectSuccess(await trial.syncEnds('root'));
    expect(await trial.application('shop')).toBeDefined();
  });
});

import { expect, test } from 'vitest';
import { until } from './api-server.ts';
import { expectFailure, expectSuccess, HELMS, prove } from './trial.ts';

const NEW_APP_VERSION = ['appVersion: 2.8.1', 'appVersion: 2.9.0'];

/** Installs the fixture, edits it, and gives the outcome of the upgrade. */
async function upgradeAfter(trial, from, to) {
  expectSuccess(await trial.deploy());
  trial.edit(from, to);
  return trial.deploy();
}

prove('helm/job-immutable', (open) => {
  test.each(HELMS)('Helm %i cannot give the Job a new image, unless its name changes', async (helm) => {
    const upgrade = async (fixture) => upgradeAfter(await open(fixture, helm), 'shop:1.4.0', 'shop:1.5.0');
    expectFailure(await upgrade('wrong'), 'field is immutable');
    expectSuccess(await upgrade('right'));
  });
});

prove('helm/selector-unstable', (open) => {
  test.each(HELMS)('Helm %i cannot upgrade to the next version', async (helm) => {
    expectFailure(
      await upgradeAfter(await open('wrong', helm), ...NEW_APP_VERSION),
      /spec\.selector.*field is immutable/,
    );
    expectSuccess(await upgradeAfter(await open('right', helm), ...NEW_APP_VERSION));
  });
});

prove('helm/job-name-length', (open) => {
  test.each(HELMS)('Helm %i installs the Job, and is refused at revision 100', async (helm) => {
    const upgrade = async (fixture) =>
      upgradeAfter(await open(fixture, helm), '.Release.Revision', 'add 98 .Release.Revision');
    expectFailure(await upgrade('wrong'), 'must be no more than 63');
    expectSuccess(await upgrade('right'));
  });
});

prove('helm/job-name-unstable', (open) => {
  test.each([
    ['wrong', 2],
    ['right', 1],
  ])('applying two renders of %s leaves %i Jobs', async (fixture, count) => {
    const trial = await open(fixture);
    expectSuccess(await trial.template('apply'));
    const second = () => Math.floor(Date.now() / 1000);
    const first = second();
    await until('the next second', async () => second() > first);
    expectSuccess(await trial.template('apply'));
    expect(await trial.jobs()).toHaveLength(count);
  });

  test.each(HELMS)('Helm %i cannot upgrade twice in the day that names a Job', async (helm) => {
    const trial = await open('helm-only', helm);
    const outcome = await upgradeAfter(trial, ...NEW_APP_VERSION);
    // Midnight may have passed, but not twice.
    trial.edit('2.9.0', '2.10.0');
    expectFailure(outcome.ok ? await trial.deploy() : outcome, /seed-\d{8}.*field is immutable/);
  });
});

prove('helm/unstable-output', (open) => {
  test.each(HELMS)('Helm %i writes a new password on an upgrade that changes nothing', async (helm) => {
    const passwordsOf = async (trial) => {
      const deployed = async () => {
        expectSuccess(await trial.deploy('--set=password=chosen'));
        return (await trial.get('Secret', 'shop-db')).data.password;
      };
      return new Set([await deployed(), await deployed()]).size;
    };
    expect(await passwordsOf(await open('wrong', helm))).toBe(2);
    expect(await passwordsOf(await open('right', helm))).toBe(1);
  });
});

prove('helm/reuse-values', (open) => {
  test.each(HELMS)('Helm %i keeps the old default', async (helm) => {
    const levelAfterEdit = async (trial) => {
      expectSuccess(await upgradeAfter(trial, 'logLevel: info', 'logLevel: debug'));
      return (await trial.get('ConfigMap', 'shop')).data.LOG_LEVEL;
    };
    expect(await levelAfterEdit(await open('wrong', helm))).toBe('info');
    expect(await levelAfterEdit(await open('right', helm))).toBe('debug');
  });
});

prove('helm/values-unused', (open) => {
  test.each(HELMS)('Helm %i reports success and deploys the default', async (helm) => {
    const replicasOf = async (trial) => {
      expectSuccess(await trial.deploy());
      return (await trial.get('ConfigMap', 'shop')).data.replicas;
    };
    expect(await replicasOf(await open('wrong', helm))).toBe('1');
    expect(await replicasOf(await open('right', helm))).toBe('3');
  });
});

prove('helm/crd-order', (open) => {
  test.each(HELMS)('Helm %i installs a resource only after a CRD from crds/', async (helm) => {
    const install = async (fixture) => {
      const trial = await open(fixture, helm);
      // A CRD belongs to no namespace, so each trial gets a group of its own.
      trial.edit('acme.example', `${trial.namespace}.example.com`);
      // A busy server may list a new kind late, which a second attempt outlasts. It must not help the others.
      const first = await trial.deploy();
      return first.ok ? first : trial.deploy();
    };
    expectFailure(await install('wrong'), 'ensure CRDs are installed first');
    expectFailure(await install('hook'), 'ensure CRDs are installed first');
    expectSuccess(await install('right'));
  });
});

prove('helm/flag-invalid', (open) => {
  const runLine = async (fixture, helm, line) => {
    const trial = await open(fixture, helm);
    trial.command = trial.commands[line];
    return trial.deploy();
  };

  test.each(HELMS)('Helm %i refuses a bare timeout, --name and --wait true', async (helm) => {
    expectFailure(await runLine('wrong', helm, 0), 'missing unit in duration');
    expectSuccess(await runLine('right', helm, 0));
    expectFailure(await runLine('any-version', helm, 0), 'unknown flag: --name');
    expectFailure(await runLine('any-version', helm, 1), 'requires 2 arguments');
    expectFailure(await runLine('any-version', helm, 2), 'unknown unit');
  });

  test('each major refuses the flags of the other', async () => {
    for (const line of [0, 1, 2]) {
      expectFailure(await runLine('helm-3', 3, line), /unknown flag|invalid argument "legacy"/);
      expectSuccess(await runLine('helm-3', 4, line));
    }
    expectFailure(await runLine('helm-4', 4, 0), 'unknown flag: --recreate-pods');
    expectSuccess(await runLine('helm-4', 3, 0));
    expectFailure(await runLine('helm-4', 4, 1), 'plugin');
  });

  test.each([
    [3, /spec\.selector/],
    [4, /server-side apply and force replace/],
  ])('with --force, Helm %i installs and then fails an upgrade that changes nothing', async (helm, cause) => {
    const trial = await open('force-assumed', helm);
    expectSuccess(await trial.deploy());
    expectFailure(await trial.deploy(), cause);
  });
});

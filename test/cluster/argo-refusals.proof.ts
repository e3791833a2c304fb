/** The faults for which the real Argo CD refuses a first sync, or makes no Application. */
import { expect, test } from 'vitest';
import { useArgoCd } from './argo-cd.ts';
import { ARGO_API } from './argo-servers.ts';
import { proverOn } from './argo-trial.ts';
import { expectFailure, expectSuccess } from './trial.ts';

/** The fixtures' plugin, but each Application says what follows `kustomize build`. */
const generate = { command: ['sh', '-c', 'eval "kustomize build . $ARGOCD_ENV_PIPE"'] };
const plugin = {
  apiVersion: ARGO_API,
  kind: 'ConfigManagementPlugin',
  metadata: { name: 'envsubst' },
  spec: { generate },
};
const argo = useArgoCd({ plugin: JSON.stringify(plugin) });
const prove = proverOn(argo);

/** What Argo CD says of each rule's `wrong` fixture. */
const REFUSALS = {
  'argo/apply-too-large': /metadata.annotations: Too long/,
  'argo/appset-parameter': /function "path" not defined/,
  'argo/generate-name': /cannot use generate name with apply|resource name may not be empty/,
  'argo/namespace-missing': /InvalidSpecError: Namespace for settings .* is missing/,
  'argo/project-denied': /ClusterRole is not permitted in project/,
  'argo/source-missing': /ComparisonError.*values-prod.yml: no such file/,
  'argo/spec-invalid': /multiple application sources defined: Helm,Directory/,
  'argo/wrong-tool': /could not find kustomize.config.k8s.io\/Kustomization/,
};

for (const [rule, refusal] of Object.entries(REFUSALS)) {
  prove(rule, (open) => {
    test('Argo CD refuses the wrong fixture', async () => expectFailure(await open('wrong').deploy(), refusal));
    test('Argo CD syncs the right one', async () => expectSuccess(await open('right').deploy()));
  });
}

prove('argo/duplicate-application', (open) => {
  /** There is one cluster, and the names do not depend on which. */
  const inCluster = (trial) => {
    trial.edit("name: '{{cluster}}'", 'name: in-cluster');
    return trial;
  };

  test('a set that gives one name twice has an error', async () => {
    expect(await inCluster(open('wrong')).apply()).toEqual({
      error: expect.stringContaining('duplicate name'),
      names: [],
    });
  });

  test('with two names it makes both', async () => {
    expect(await inCluster(open('right')).apply()).toEqual({ error: undefined, names: ['shop-eu', 'shop-us'] });
  });
});

prove('argo/crd-order', (open) => {
  const withSchema = (trial) => {
    trial.edit('storage: true', 'storage: true, schema: {openAPIV3Schema: {type: object}}');
    return trial;
  };

  test('the unknown kind fails the sync before it creates the child', async () => {
    const trial = withSchema(open('wrong'));
    expectFailure(await trial.deploy(), /could not find \S*acme.example\/Queue/);
    expect(await trial.application('operator')).toBeUndefined();
  });

  test('without the dry run the child is created, and a later sync finds its CRD', async () => {
    const trial = withSchema(open('right'));
    await trial.apply();
    await trial.sync('root');
    expectSuccess(await trial.sync('operator'));
    await trial.until(async () => (await trial.sync('root')).ok, 'root');
  });
});

prove('argo/plugin-input-missing', (open) => {
  const piped = (trial) => {
    trial.edit('{name: envsubst}', '{name: envsubst, env: [{name: PIPE, value: "| cat"}]}');
    return trial;
  };

  test('a plugin that runs kustomize fails', async () => {
    expectFailure(await open('wrong').deploy(), /ComparisonError.*no such file/);
  });

  test('a pipe hides the failure, and the Application is empty and Synced', async () => {
    const trial = piped(open('wrong'));
    expectSuccess(await trial.deploy());
    expect((await trial.is('Synced', 'relay')).status.resources).toBeUndefined();
  });

  test('with the file, the plugin gives the object', async () => {
    const trial = piped(open('right'));
    expectSuccess(await trial.deploy());
    expect(await trial.get('ConfigMap', 'relay')).toBeDefined();
  });
});

import { isMapping } from '../../model/field.ts';
import { buildFailure } from '../../model/rendered.ts';
import { duration, each, fields, flag, mapping, oneOf, type Shape, strings, text } from './shape.ts';

const reference = (...kinds: string[]): Shape =>
  fields({ kind: oneOf(...kinds), name: text, namespace: text }, 'kind', 'name');

const configSource = (more: Record<string, Shape> = {}): Shape =>
  each(fields({ kind: oneOf('ConfigMap', 'Secret'), name: text, optional: flag, ...more }, 'kind', 'name'));

const edits = {
  patches: each(fields({ patch: text, target: mapping }, 'patch')),
  images: each(fields({ name: text, newName: text, newTag: text, digest: text }, 'name')),
};

const common = {
  interval: duration,
  timeout: duration,
  suspend: flag,
  targetNamespace: text,
  kubeConfig: mapping,
  commonMetadata: fields({ labels: strings, annotations: strings }),
  dependsOn: each(fields({ name: text, namespace: text, readyExpr: text }, 'name')),
  healthCheckExprs: each(fields({ apiVersion: text, kind: text, current: text, failed: text, inProgress: text })),
};

export const kustomizationSpec = fields(
  {
    ...common,
    ...edits,
    sourceRef: reference('GitRepository', 'OCIRepository', 'Bucket', 'ExternalArtifact'),
    path: text,
    retryInterval: duration,
    prune: flag,
    wait: flag,
    force: flag,
    namePrefix: text,
    nameSuffix: text,
    components: each(text),
    decryption: fields({ provider: oneOf('sops') }, 'provider'),
    healthChecks: each(fields({ apiVersion: text, kind: text, name: text, namespace: text }, 'kind', 'name')),
    postBuild: fields({ substitute: strings, substituteFrom: configSource() }),
  },
  'sourceRef',
);

const action = { timeout: duration, disableWait: flag, disableWaitForJobs: flag, disableHooks: flag };

const helmReleaseFields = fields({
  ...common,
  chart: fields(
    {
      spec: fields(
        {
          chart: text,
          version: text,
          sourceRef: fields({ kind: oneOf('HelmRepository', 'GitRepository', 'Bucket'), name: text }, 'kind', 'name'),
          reconcileStrategy: oneOf('ChartVersion', 'Revision'),
          valuesFiles: each(text),
        },
        'chart',
        'sourceRef',
      ),
    },
    'spec',
  ),
  chartRef: reference('OCIRepository', 'HelmChart', 'ExternalArtifact'),
  releaseName: text,
  values: mapping,
  valuesFrom: configSource({ valuesKey: text, targetPath: text }),
  install: fields(action),
  upgrade: fields({ ...action, force: flag, preserveValues: flag }),
  driftDetection: fields({ mode: oneOf('enabled', 'warn', 'disabled') }),
  postRenderers: each(fields({ kustomize: fields(edits) })),
});

export const helmReleaseSpec: Shape = (spec, name, failures) => {
  const [chart, chartRef] = [spec.at('chart'), spec.at('chartRef')];
  if (isMapping(spec.value) && chart.present === chartRef.present) {
    failures.push(buildFailure(`${name} must have exactly one of chart and chartRef`, chartRef));
  } else helmReleaseFields(spec, name, failures);
};

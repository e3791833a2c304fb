/** Small builders, so that each test shows only the fields that it is about. */
import { dump } from 'js-yaml';
import { showUnknowns } from '../../../src/model/unknown.ts';
import { ORIGIN } from '../../support/repository.ts';

export const yaml = (...documents) => documents.map((document) => dump(document, { noRefs: true })).join('---\n');

export const object = (apiVersion, kind, name, rest = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'flux-system', ...metadata },
  ...rest,
});

export const gitRef = (name = 'flux-system') => ({ kind: 'GitRepository', name });

export const kustomization = (name, path, spec = {}) =>
  object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, {
    spec: { interval: '10m', prune: true, sourceRef: gitRef(), ...(path && { path }), ...spec },
  });

export const gitRepository = (name, spec = {}) =>
  object('source.toolkit.fluxcd.io/v1', 'GitRepository', name, {
    spec: { interval: '10m', url: ORIGIN, ref: { branch: 'main' }, ...spec },
  });

export const helmRelease = (name, spec = {}, chartSpec = {}) =>
  object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, {
    spec: { interval: '10m', chart: { spec: { chart: './chart', sourceRef: gitRef(), ...chartSpec } }, ...spec },
  });

export const configMap = (name, data = {}, metadata = {}) => object('v1', 'ConfigMap', name, { data }, metadata);

/** A bootstrapped cluster in `cluster/` that applies these objects. */
export const cluster = (...objects) => ({
  'cluster/flux-system/gotk-sync.yaml': yaml(gitRepository('flux-system'), kustomization('flux-system', './cluster')),
  'cluster/units.yaml': yaml(...objects),
});

export const unitNamed = (world, name) => world.units().find((unit) => unit.name === name);

export const namesIn = (unit) => unit.objects.map((each) => each.name).sort();

export const failuresOf = (unit) => unit.failures.map((failure) => failure.message);

export const gapsOf = (unit) => unit.gaps.map((gap) => showUnknowns(gap.reason));

import { dump } from 'js-yaml';
import { ORIGIN } from '../../support/repository.ts';
import { withWorld } from '../../support/run.ts';

export const yaml = (...documents) => documents.map((document) => dump(document, { lineWidth: -1 })).join('---\n');

export const source = (fields) => ({ repoURL: ORIGIN, ...fields });

const specOf = (fields) => ({
  project: 'default',
  destination: { server: 'https://kubernetes.default.svc', namespace: 'shop' },
  ...fields,
});

export const application = (spec, name = 'shop') => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name, namespace: 'argocd' },
  spec: specOf(spec),
});

export const applicationSet = ({ name, spec = {}, ...settings }) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'ApplicationSet',
  metadata: { name: 'fleet', namespace: 'argocd' },
  spec: { ...settings, template: { metadata: { name }, spec: specOf({ source: source({ path: 'app' }), ...spec }) } },
});

export const configMap = (name, data = {}, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});

/** The Argo CD units of a repository that holds `files`. */
export const unitsOf = (files, options = {}) => withWorld(files, (world) => world.units('argo'), options);

export const names = (things) => things.map(({ name }) => name);

export const causes = (unit) => unit.failures.map(({ message }) => message);

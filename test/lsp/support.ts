import { kustomization } from '../support/samples.ts';

export const deployment = (spec = '') => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: default
spec:
${spec}  replicas: 1
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: web
          image: ghcr.io/acme/web:1.4.0
`;

/** A Flux repository without a finding: `web` is a patched base, and `after` depends on it. */
export const fleet = (files = {}) => ({
  'clusters/prod/web.yaml': kustomization({ name: 'web', path: './web/prod', spec: '  wait: true\n' }),
  'clusters/prod/after.yaml': kustomization({
    name: 'after',
    path: './after',
    spec: '  dependsOn:\n    - name: web\n',
  }),
  'after/settings.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n  namespace: default\n',
  'web/base/kustomization.yaml': 'resources:\n  - deployment.yaml\n',
  'web/base/deployment.yaml': deployment(),
  'web/prod/kustomization.yaml': 'resources:\n  - ../base\npatches:\n  - path: patch.yaml\n',
  'web/prod/patch.yaml':
    'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n  namespace: default\nspec:\n  replicas: 3\n',
  ...files,
});

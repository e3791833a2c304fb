/** Its name shows in what `rendered` gives. */
export const marker = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: got-${name}, namespace: apps}\n`;

export const misspeltService = `apiVersion: v1
kind: Service
metadata: {name: web, namespace: apps}
spec:
  ports: [{port: 80}]
  selecter: {app: web}
`;

export const kustomization = (
  name,
  source,
  path = './deploy',
  kind = 'GitRepository',
) => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: ${name}, namespace: apps}
spec:
  interval: 1h
  prune: true
  sourceRef: {kind: ${kind}, name: ${source}}
  path: ${path}
---
`;

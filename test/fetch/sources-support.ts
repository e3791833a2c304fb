import { beforeEach, vi } from 'vitest';
import { makeDirectory } from '../support/repository.ts';

/** Each test has a home without Git's settings. */
export function withEmptyHome() {
  beforeEach(() => {
    vi.stubEnv('HOME', makeDirectory());
    for (const name of ['XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL', 'GIT_SSL_CAINFO']) vi.stubEnv(name, undefined);
  });
}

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

export const errorsIn = ({ findings }) =>
  findings
    .filter(({ level }) => level === 'error')
    .map(({ location, message }) => `${location.file}:${location.line} ${message}`);

export const reasonsIn = ({ gaps }) => gaps.map(({ reason }) => reason);

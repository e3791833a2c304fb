import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeEach, expect, vi } from 'vitest';
import { makeDirectory, makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { describeWith } from '../support/tools.ts';
import { packChart } from './servers.ts';

const SETTINGS =
  `HELM_REGISTRY_CONFIG HELM_REPOSITORY_CONFIG HELM_CONFIG_HOME XDG_CONFIG_HOME DOCKER_CONFIG SSL_CERT_FILE
  GIT_CONFIG_GLOBAL GIT_SSL_CAINFO SSL_CERT_DIR NODE_EXTRA_CA_CERTS HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy`.split(
    /\s+/,
  );

/** Each test is run by a user who has no `helm`, no login and no proxy. */
export function withoutSettings() {
  beforeEach(() => {
    const directories = process.env.PATH.split(delimiter).filter((each) => !existsSync(join(each, 'helm')));
    vi.stubEnv('PATH', directories.join(delimiter));
    vi.stubEnv('HOME', makeDirectory());
    for (const name of SETTINGS) vi.stubEnv(name, undefined);
  });
}

/** Runs `body` without settings. `tools` are for the test's own use. */
export function asNewUser(tools, body) {
  describeWith(tools, 'without helm on PATH', () => {
    withoutSettings();
    body();
  });
}

export const reasons = ({ gaps }) => gaps.map(({ reason }) => reason);

/** `FILE:LINE message` for each error. */
export const errors = ({ findings }) =>
  findings
    .filter(({ level }) => level === 'error')
    .map(({ location, message }) => `${location.file}:${location.line} ${message}`);

/** A repository that installs `shop` from a chart repository or a registry. */
export const installing = (url, version = '1.0.0') =>
  open(
    script(
      `helm upgrade --install a ${url.startsWith('oci:') ? `${url}/shop` : `shop --repo ${url}`} --version '${version}'`,
    ),
  );

export const INSTALLED = ['a-shop-1.0.0-small'];

/** A chart whose one object shows which version was rendered, under which name and with which value. */
export const shop = (version, files = {}) =>
  packChart('shop', version, {
    'values.yaml': 'size: small\n',
    'templates/config.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: got-{{ .Release.Name }}-{{ .Chart.Name }}-{{ .Chart.Version }}-{{ .Values.size }}\n',
    ...files,
  });

export function open(files) {
  const directory = makeRepository(files);
  const run = async (...args) => {
    const { status, stdout, stderr } = await synclint(directory, args);
    expect(status, stderr).toBeLessThan(2);
    return stdout;
  };
  return {
    directory,
    run,
    lint: async (...args) => JSON.parse(await run('--format', 'json', ...args)),
    /** `RELEASE-CHART-VERSION-SIZE` for each use of `shop`. */
    rendered: async (...args) =>
      [...(await run('render', ...args)).matchAll(/got-([\w.+-]+)/g)].map(([, name]) => name).sort(),
  };
}

export const script = (...lines) => ({ 'deploy.sh': ['#!/bin/sh', ...lines, ''].join('\n') });

export const fluxSource = (kind, name, spec) => `apiVersion: source.toolkit.fluxcd.io/v1
kind: ${kind}
metadata: {name: ${name}, namespace: apps}
spec: {interval: 1h, ${spec}}
---
`;

export const helmRelease = (name, spec) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: ${name}, namespace: apps}
spec:
  interval: 1h
  ${spec}
---
`;

export const fromRepository = (more = '') =>
  `chart: {spec: {chart: shop, version: 1.0.0, sourceRef: {kind: HelmRepository, name: acme}, ${more}}}`;

export const application = (name, source) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: ${name}, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: default}
  source: {${source}}
---
`;

export const umbrella = (dependencies, files = {}) => ({
  ...script('helm upgrade --install all ./all'),
  'all/Chart.yaml': `apiVersion: v2\nname: all\nversion: 0.1.0\ndependencies:\n${dependencies.map((entry) => `  - {${entry}}\n`).join('')}`,
  ...files,
});

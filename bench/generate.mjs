/** Repositories for the benchmark. They have no faults, as on most commits. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const ORIGIN = 'https://github.com/acme/fleet';

export function writeFiles(directory, files) {
  for (const [name, text] of files) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text);
  }
  return directory;
}

export function writeRepository(directory, files) {
  writeFiles(directory, files);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd: directory });
  git('init', '-q');
  git('remote', 'add', 'origin', ORIGIN);
  git('add', '-A');
  git('commit', '-qm', 'bench');
  return directory;
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(`app-${index}`)).flat();

const deployment = (name, image) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      containers:
        - name: main
          image: ${image}
          ports:
            - containerPort: 8080
`;

const service = (name) => `apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  selector:
    app: ${name}
  ports:
    - port: 80
      targetPort: 8080
`;

const patch = (name) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  replicas: 3
  template:
    spec:
      containers:
        - name: main
          env:
            - name: STAGE
              value: prod
`;

const kustomization = (name) => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: ${name}
  namespace: flux-system
spec:
  interval: 10m
  path: ./apps/${name}/prod
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
`;

const application = (name) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
  namespace: argocd
spec:
  project: default
  source:
    repoURL: ${ORIGIN}
    path: apps/${name}/prod
  destination:
    server: https://kubernetes.default.svc
    namespace: default
`;

export const fluxApps = (count) => apps(count, kustomization);

export const argoApps = (count) => apps(count, application);

/** Each app is a base and a patched overlay. */
const apps = (count, declaration) =>
  times(count, (name) => [
    [`clusters/prod/${name}.yaml`, declaration(name)],
    [`apps/${name}/base/kustomization.yaml`, 'resources:\n  - deployment.yaml\n  - service.yaml\n'],
    [`apps/${name}/base/deployment.yaml`, deployment(name, `ghcr.io/acme/${name}:1.4.0`)],
    [`apps/${name}/base/service.yaml`, service(name)],
    [
      `apps/${name}/prod/kustomization.yaml`,
      'namespace: default\nresources:\n  - ../base\npatches:\n  - path: patch.yaml\n',
    ],
    [`apps/${name}/prod/patch.yaml`, patch(name)],
  ]);

/** Each chart has three more sets of values. */
export const charts = (count) =>
  times(count, (name) => [
    [`charts/${name}/Chart.yaml`, `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`],
    [`charts/${name}/values.yaml`, 'tag: 1.4.0\n'],
    [
      `charts/${name}/templates/deployment.yaml`,
      deployment('{{ .Release.Name }}', 'ghcr.io/acme/web:{{ .Values.tag }}'),
    ],
    [`charts/${name}/templates/service.yaml`, service('{{ .Release.Name }}')],
    ...[1, 2, 3].map((minor) => [`charts/${name}/ci/v${minor}-values.yaml`, `tag: 2.${minor}.0\n`]),
  ]);

/** One chart of twenty services, with a `ci/` file for each of `count` ways to set it up. */
export function chartWithCiFiles(count) {
  const services = Array.from({ length: 20 }, (_, index) => `service${index}`);
  const labels =
    '  labels:\n    {{- include "labels" . | nindent 4 }}\n  annotations:\n    {{- toYaml .Values.annotations | nindent 4 }}\nspec:';
  const template = (name) =>
    `{{- if .Values.${name}.enabled }}\n${deployment(`{{ .Release.Name }}-${name}`, `ghcr.io/acme/web:{{ .Values.${name}.tag }}`).replace('spec:', labels)}---\n${service(`{{ .Release.Name }}-${name}`)}{{- end }}\n`;
  return new Map([
    ['shop/Chart.yaml', 'apiVersion: v2\nname: shop\nversion: 1.0.0\n'],
    [
      'shop/values.yaml',
      `annotations: {team: retail}\n${services.map((name) => `${name}: {enabled: true, tag: 1.4.0}\n`).join('')}`,
    ],
    [
      'shop/templates/_helpers.tpl',
      '{{- define "labels" -}}\nchart: {{ printf "%s-%s" .Chart.Name .Chart.Version | trunc 63 | quote }}\n{{- end }}\n',
    ],
    ...services.map((name) => [`shop/templates/${name}.yaml`, template(name)]),
    ...Array.from({ length: count }, (_, index) => [
      `shop/ci/${index}-values.yaml`,
      `annotations: {case: "${index}"}\n${services[index % services.length]}: {tag: 2.${index}.0}\n`,
    ]),
  ]);
}

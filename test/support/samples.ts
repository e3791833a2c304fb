/** Small manifests for tests of the engine, which need some finding and not a particular one. */

export const job = ({
  name = 'migrate',
  spec = '  ttlSecondsAfterFinished: 60\n',
  metadata = '',
} = {}) => `apiVersion: batch/v1
kind: Job
metadata:
  name: ${name}
  namespace: default
${metadata}spec:
${spec}  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: ghcr.io/acme/shop:1.4.0
`;

export const kustomization = ({
  name = 'app',
  path = './app',
  spec = '',
} = {}) => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: ${name}
  namespace: flux-system
spec:
  interval: 10m
  path: ${path}
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
${spec}`;

export const application = ({
  name = 'app',
  path = 'app',
  repoURL = 'https://github.com/acme/fleet',
} = {}) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
  namespace: argocd
spec:
  project: default
  source:
    repoURL: ${repoURL}
    path: ${path}
  destination:
    server: https://kubernetes.default.svc
    namespace: default
`;

export const WRONG_HEALTH_CHECK = `  healthChecks:
    - apiVersion: v1
      kind: Job
      name: migrate
      namespace: default
`;

/** A Flux repository with one warning: `flux/job-ttl` at `app/job.yaml:7`. */
export const fluxApp = (files = {}) => ({ 'clusters/prod/app.yaml': kustomization(), 'app/job.yaml': job(), ...files });

export const chart = (directory, files) => ({
  [`${directory}/Chart.yaml`]: 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  ...Object.fromEntries(Object.entries(files).map(([name, content]) => [`${directory}/${name}`, content])),
});

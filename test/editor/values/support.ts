import { ORIGIN } from '../../support/repository.ts';
import { editorOn } from '../support.ts';

export const indented = (text, width) => text.replace(/^(?=.)/gm, ' '.repeat(width));

export const configMap = (data) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\ndata:\n${indented(data, 2)}\n`;

export const chartFile = (name, more = '') => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;

export const DEFAULTS = `# -- How many pods run
replicas: 1
image:
  repository: shop
  tag: v1 # Empty for the app's version
debug: false
`;

/** Line 6 reads `replicas`, 7 and 8 `image`, and 10 `region`, which has no default. */
export const TEMPLATE = configMap(`replicas: {{ .Values.replicas | quote }}
{{- with .Values.image }}
image: {{ .repository }}:{{ .tag }}
{{- end }}
region: {{ .Values.region | default "eu" }}`);

const SHOP = {
  'shop/Chart.yaml': chartFile('shop'),
  'shop/values.yaml': DEFAULTS,
  'shop/templates/config.yaml': TEMPLATE,
};

export const helmRelease = (more) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: flux-system}
spec:
  interval: 1h
  chart: {spec: {chart: ./shop, sourceRef: {kind: GitRepository, name: flux-system}}}
${indented(more, 2)}
`;

/** A cluster that deploys this directory. */
export const cluster = (name, path) => ({
  [`clusters/${name}/sync.yaml`]: `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 1h, url: '${ORIGIN}'}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec: {interval: 1h, prune: true, path: ./${path}, sourceRef: {kind: GitRepository, name: flux-system}}
`,
});

export const application = (helm, name = 'shop') => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: ${name}, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: default}
  source:
    repoURL: ${ORIGIN}
    path: shop
    helm:
${indented(helm, 6)}
`;

const on = (files) => editorOn({ ...SHOP, ...files });

export const definitions = async (files) => (await on(files)).definitions();

export const hover = async (files) => (await on(files)).hover();

export const completions = async (files) => (await on(files)).completions();

/** What each completion would write, apart from paths. */
export const offered = async (files) =>
  (await completions(files)).filter(({ kind }) => kind !== 'file' && kind !== 'directory').map(({ text }) => text);

import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * The conda-forge environments that supply the real tools. `packages` gives each package's exact version, and `tools`
 * maps the name that tests use to a program in the environment.
 */
export const environments = {
  main: {
    packages: { 'kubernetes-helm': '4.2.0', kustomize: '5.8.1' },
    tools: { helm: 'helm', kustomize: 'kustomize' },
  },
  kubectl: { packages: { 'kubernetes-client': '1.34.3' }, tools: { kubectl: 'kubectl' } },
  helm3: { packages: { 'kubernetes-helm': '3.19.0' }, tools: { helm3: 'helm' } },
  workflows: {
    packages: { actionlint: '1.7.12', shellcheck: '0.11.0' },
    tools: { actionlint: 'actionlint', shellcheck: 'shellcheck' },
  },
  'pre-commit': { packages: { 'pre-commit': '4.7.0' }, tools: { 'pre-commit': 'pre-commit' } },
  // Before 4.6.2, pre-commit installs a hook in another way.
  'pre-commit-4.3': { packages: { 'pre-commit': '4.3.0' }, tools: { 'pre-commit-4.3': 'pre-commit' } },
  tofu: { packages: { opentofu: '1.11.5', 'terraform-provider-helm': '3.1.2' }, tools: { tofu: 'tofu' } },
  nvim: { packages: { nvim: '0.12.2' }, tools: { nvim: 'nvim' } },
  helix: { packages: { helix: '25.07.1', tmux: '3.6a' }, tools: { hx: 'hx', tmux: 'tmux' } },
  'code-server': { packages: { 'code-server': '4.114.0' }, tools: { 'code-server': 'code-server' } },
  flux: { packages: { flux: '2.8.8' }, tools: { flux: 'flux' } },
  helmfile: { packages: { helmfile: '1.5.2' }, tools: { helmfile: 'helmfile' } },
  // The one program is also each of Argo CD's controllers.
  argo: {
    packages: { 'argocd-cli': '3.4.3', 'redis-server': '8.8.0' },
    tools: { argocd: 'argocd', 'redis-server': 'redis-server' },
  },
  cluster: {
    packages: { etcd: '3.4.16', 'kubernetes-server': '1.34.3' },
    tools: { etcd: 'etcd', 'kube-apiserver': 'kube-apiserver', 'kube-controller-manager': 'kube-controller-manager' },
  },
};

export const environmentPath = (name) => fileURLToPath(new URL(`../../.tools/${name}`, import.meta.url));

/** Whether the environment at `prefix` has exactly these versions. Conda records each as `NAME-VERSION-BUILD.json`. */
export function holds(prefix, packages) {
  const directory = join(prefix, 'conda-meta');
  const records = existsSync(directory) ? readdirSync(directory) : [];
  return Object.entries(packages).every(([name, version]) =>
    records.some((record) => record.startsWith(`${name}-${version}-`)),
  );
}

export const isInstalled = (name) => holds(environmentPath(name), environments[name].packages);

/** Where a tool is, or `undefined`. A pinned tool comes only from its environment, and any other from PATH. */
export function toolPath(tool) {
  const name = Object.keys(environments).find((each) => environments[each].tools[tool]);
  if (name) return isInstalled(name) ? join(environmentPath(name), 'bin', environments[name].tools[tool]) : undefined;
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((directory) => join(directory, tool))
    .find((path) => existsSync(path));
}

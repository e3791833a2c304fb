import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The conda-forge environments that supply the real tools. A tool's name maps to its program. */
export const environments = {
  main: { packages: ['kubernetes-helm>=4', 'kustomize'], tools: { helm: 'helm', kustomize: 'kustomize' } },
  kubectl: { packages: ['kubernetes-client'], tools: { kubectl: 'kubectl' } },
  helm3: { packages: ['kubernetes-helm=3'], tools: { helm3: 'helm' } },
  workflows: { packages: ['actionlint', 'shellcheck'], tools: { actionlint: 'actionlint', shellcheck: 'shellcheck' } },
  'pre-commit': { packages: ['pre-commit'], tools: { 'pre-commit': 'pre-commit' } },
  // Before 4.6.2, pre-commit installs a hook in another way.
  'pre-commit-4.3': { packages: ['pre-commit=4.3'], tools: { 'pre-commit-4.3': 'pre-commit' } },
  cluster: {
    packages: ['etcd', 'kubernetes-server'],
    tools: { etcd: 'etcd', 'kube-apiserver': 'kube-apiserver', 'kube-controller-manager': 'kube-controller-manager' },
  },
};

export const environmentPath = (name) => fileURLToPath(new URL(`../../.tools/${name}`, import.meta.url));

/** A real tool from PATH, else from its environment, else `undefined`. */
export function toolPath(tool) {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((directory) => join(directory, tool));
  const installed = Object.entries(environments).flatMap(([name, { tools }]) =>
    tools[tool] ? [join(environmentPath(name), 'bin', tools[tool])] : [],
  );
  return [...onPath, ...installed].find((path) => existsSync(path));
}

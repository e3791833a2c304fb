/** Who applies a unit. It stands apart from the units, so that the library's types need not ship theirs. */
export type DeployerName = 'flux' | 'helm-controller' | 'argo' | 'helm' | 'none';

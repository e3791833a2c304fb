import { describe, expect, it } from 'vitest';
import { makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';

const kustomization = (name: string, spec = '', path = name) => `---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: ${name}, namespace: flux-system}
spec: {interval: 10m, prune: true, path: ./${path}, sourceRef: {kind: GitRepository, name: flux-system}, ${spec}}
`;

const configMap = (name: string, annotations = '') =>
  `---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}, namespace: shop, annotations: {${annotations}}}\n`;

const flux = {
  'fleet/units.yaml':
    kustomization('web', 'dependsOn: [{name: infra}], healthChecks: [{kind: Deployment, name: web, namespace: shop}]') +
    kustomization('infra', 'wait: true'),
  'infra/db.yaml': kustomization('db'),
  'db/settings.yaml': configMap('db'),
  'web/settings.yaml': configMap('web') + configMap('theme'),
};

async function graph(files: Record<string, string>, format = 'text'): Promise<string> {
  const { status, stdout } = await synclint(makeRepository(files), ['graph', '--format', format]);
  expect(status).toBe(0);
  return stdout;
}

describe('synclint graph', () => {
  it('puts Flux units under their parents, and after their dependencies', async () => {
    expect(await graph(flux)).toMatchInlineSnapshot(`
      "fleet
      ├─ Kustomization flux-system/infra · infra · 1 object · waits
      │  └─ Kustomization flux-system/db · db · 1 object
      └─ Kustomization flux-system/web · web · 2 objects
           after flux-system/infra
           awaits Deployment shop/web
      "
    `);
  });

  it('draws the same in Mermaid', async () => {
    expect(await graph(flux, 'mermaid')).toMatchInlineSnapshot(`
      "flowchart LR
        subgraph c1["fleet"]
          n1["Kustomization flux-system/infra"]
          n2["Kustomization flux-system/db"]
          n3["Kustomization flux-system/web"]
        end
        n1 -->|awaits| n2
        n1 ==>|before| n3
      "
    `);
  });

  it('gives nodes and edges as JSON', async () => {
    const { clusters, edges } = JSON.parse(await graph(flux, 'json'));
    expect(clusters[0].nodes).toMatchObject([
      { id: 'n1', label: 'Kustomization flux-system/infra', file: 'fleet/units.yaml', waits: true },
      { id: 'n2', parent: 'n1', objects: 1 },
      { id: 'n3', dependsOn: ['flux-system/infra'], healthChecks: ['Deployment shop/web'] },
    ]);
    expect(edges).toHaveLength(2);
    expect(edges).toContainEqual({ from: 'n3', to: 'n1', kind: 'dependsOn' });
    expect(edges).toContainEqual({ from: 'n1', to: 'n2', kind: 'awaits' });
  });

  it("shows a set's Applications with their phases and waves", async () => {
    const files = {
      'argo/set.yaml': `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: teams, namespace: argocd}
spec:
  generators: [{list: {elements: [{team: shop}]}}]
  template:
    metadata: {name: '{{team}}'}
    spec:
      project: default
      source: {repoURL: 'https://github.com/acme/fleet', path: '{{team}}'}
      destination: {server: 'https://kubernetes.default.svc', namespace: shop}
`,
      'shop/all.yaml':
        configMap('last', 'argocd.argoproj.io/sync-wave: "2"') +
        configMap('plain') +
        configMap('first', 'argocd.argoproj.io/hook: PreSync'),
    };
    expect(await graph(files)).toMatchInlineSnapshot(`
      "argo/set.yaml#teams
      └─ ApplicationSet argocd/teams
         └─ Application argocd/shop · shop · 3 objects
              PreSync: ConfigMap first
              Sync: ConfigMap plain
              Sync wave 2: ConfigMap last
      "
    `);
  });

  it('ends on a cycle', async () => {
    const ring = kustomization('db', 'dependsOn: [{name: web}]') + kustomization('web', 'dependsOn: [{name: db}]');
    expect(await graph({ 'fleet/units.yaml': ring })).toMatch(/after flux-system\/web.*after flux-system\/db/s);
  });

  it("keeps a repository's text from acting", async () => {
    const files = { 'fleet/units.yaml': kustomization('"x\\"] <b>`\\e[2J\\n::error::"', '', 'web') };
    expect(await graph(files)).toContain('x"] <b>`�[2J ::error::');
    expect(await graph(files, 'mermaid')).toContain('x#34;#93; #60;b#62;#96;#65533;#91;2J #58;#58;error#58;#58;"]');
  });

  it('says so when nothing is deployed', async () => {
    expect(await graph({ 'README.md': 'Nothing here.\n' })).toContain('Nothing in this repository is deployed');
  });
});

describe('synclint graph of a helm command', () => {
  it('shows the hooks around the release', async () => {
    const files = {
      'deploy.sh': 'helm upgrade --install shop ./chart --wait\n',
      'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'chart/templates/all.yaml': configMap('settings') + configMap('seed', 'helm.sh/hook: "pre-install,post-upgrade"'),
    };
    expect(await graph(files)).toMatchInlineSnapshot(`
      "deploy.sh
      └─ helm upgrade shop (deploy.sh) · chart chart · 2 objects · waits
           pre-install: ConfigMap seed
           release: ConfigMap settings
           post-upgrade: ConfigMap seed
      "
    `);
  });
});

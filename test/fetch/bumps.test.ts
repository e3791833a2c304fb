import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { chartMovesOf } from '../../src/analysis/changes/chart-moves.ts';
import { fileOf } from '../../src/model/origin.ts';
import { withWorkspace } from '../../src/workspace/workspace.ts';
import { claim, job, object, workload } from '../analysis/consequences/support.ts';
import { writeFiles } from '../support/repository.ts';
import { kustomization } from '../support/samples.ts';
import { startGitServer } from './git-server.ts';
import { packChart, startRegistry, startRepository } from './servers.ts';
import { asNewUser, fluxSource, open, script } from './support.ts';

const templates = (...objects) => ({
  'templates/all.yaml': objects.map((each) => dump(each, { skipInvalid: true })).join('---\n'),
});
const service = (name, port) => object('v1', 'Service', name, { spec: { ports: [{ port }] } });
const SIZE = { 'values.yaml': 'size: small\n', 'templates/NOTES.txt': '{{ .Values.size }}' };

/** Every version has the Service `old`, whose port is not valid. */
const CHARTS = {
  '1.0.0': { ...SIZE, ...templates(service('old', 70000), workload(), claim()) },
  '2.0.0': { ...SIZE, ...templates(service('old', 70000), workload({ selects: 'new' }), service('new', 80000)) },
  '3.0.0': { ...SIZE, 'templates/all.yaml': '{{ fail "set a licence" }}' },
  '4.0.0': {
    ...SIZE,
    ...templates(claim()),
    'values.schema.json': JSON.stringify({ properties: { size: { enum: ['small', 'medium'] } } }),
  },
  '5.0.0': { 'values.yaml': 'scale: small\n', 'templates/NOTES.txt': '{{ .Values.scale }}', ...templates(claim()) },
};
const packed = () => Object.entries(CHARTS).map(([version, files]) => packChart('shop', version, files));

const release = (chart, more = '') => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: apps}
spec:
  interval: 1h
  ${chart}
  values:
    size: large
${more}`;

const fromRepository = (url, version, more) => ({
  'source.yaml': fluxSource('HelmRepository', 'acme', `url: '${url}'`),
  'release.yaml': release(
    `chart:\n    spec:\n      chart: shop\n      version: ${version}\n      sourceRef: {kind: HelmRepository, name: acme}`,
    more,
  ),
});

const application = (source) => ({
  'app.yaml': `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
${source.map((line) => `    ${line}\n`).join('')}`,
});
const OWN = 'repoURL: https://github.com/acme/fleet';

const umbrella = (url, version) => ({
  ...script('helm upgrade --install all ./all'),
  'all/Chart.yaml': `apiVersion: v2\nname: all\nversion: 0.1.0\ndependencies:\n  - name: shop\n    repository: ${url}\n    version: ${version}\n`,
  'all/values.yaml': 'shop:\n  size: large\n',
});

/** Each gives the files that install a version of the chart in a chart repository, and then the file that holds it. */
const WAYS = {
  'a HelmRelease': [fromRepository, 'release.yaml'],
  'a Flux variable': [
    (url, version) => ({
      'cluster/app.yaml': kustomization({ spec: `  postBuild:\n    substitute:\n      SHOP: ${version}\n` }),
      ...Object.fromEntries(
        Object.entries(fromRepository(url, `\${SHOP}`)).map(([file, text]) => [`app/${file}`, text]),
      ),
    }),
    'cluster/app.yaml',
  ],
  'an Application': [
    (url, version) =>
      application([
        `repoURL: ${url}`,
        'chart: shop',
        `targetRevision: ${version}`,
        'helm: {valuesObject: {size: large}}',
      ]),
    'app.yaml',
  ],
  'a dependency': [umbrella, 'all/Chart.yaml'],
  'a lock': [
    (url, version) => ({
      ...umbrella(url, "'*'"),
      'all/Chart.lock': `dependencies:\n  - name: shop\n    repository: ${url}\n    version: ${version}\n`,
    }),
    'all/Chart.lock',
  ],
  helmCharts: [
    (url, version) => ({
      ...application([OWN, 'path: shop']),
      'shop/kustomization.yaml': `helmCharts:\n  - name: shop\n    repo: ${url}\n    version: ${version}\n    valuesInline: {size: large}\n`,
    }),
    'shop/kustomization.yaml',
  ],
  helmfile: [
    (url, version) => ({
      'helmfile.yaml': `repositories: [{name: acme, url: '${url}'}]\nreleases:\n  - name: shop\n    chart: acme/shop\n    version: ${version}\n    values: [{size: large}]\n`,
    }),
    'helmfile.yaml',
  ],
  '--version': [
    (url, version) =>
      script(`helm upgrade --install a shop --repo ${url} \\`, `  --version ${version} \\`, '  --set size=large'),
    'deploy.sh',
  ],
  'a shell variable': [
    (url, version) =>
      script(`SHOP=${version}`, `helm upgrade --install a shop --repo ${url} --version "$SHOP" --set size=large`),
    'deploy.sh',
  ],
  'an archive': [
    (url, version) => script(`helm upgrade --install a ${url}/shop-${version}.tgz \\`, '  --set size=large'),
    'deploy.sh',
  ],
  Terraform: [
    (url, version) => ({
      'main.tf': `resource "helm_release" "shop" {\n  name = "shop"\n  repository = "${url}"\n  chart = "shop"\n  version = "${version}"\n  values = ["size: large"]\n}\n`,
    }),
    'main.tf',
  ],
  'a local of Terraform': [
    (url, version) => ({
      'versions.tf': `locals {\n  other = 1\n  shop = "${version}"\n}\n`,
      'main.tf': `resource "helm_release" "shop" {\n  name = "shop"\n  repository = "${url}"\n  chart = "shop"\n  version = local.shop\n  values = ["size: large"]\n}\n`,
    }),
    'versions.tf',
  ],
};

/** A repository that holds `before`, with `after` in its work tree. */
function editing(before, after) {
  const project = open(before);
  writeFiles(project.directory, after);
  const findings = async (...args) =>
    (await project.lint('--fetch', ...args)).findings
      .flatMap((finding) => finding.members ?? finding)
      .filter(({ level }) => level !== 'note');
  return { ...project, findings, judged: (...args) => findings('--base', 'HEAD', ...args) };
}

const isMoved = ({ message }) => message.includes(' goes from ');
const rulesOf = (findings) => findings.map(({ rule }) => rule).sort();

async function expectBumped(project, { file, text, to }, rules) {
  const findings = await project.judged();
  const moved = findings.filter(isMoved);
  expect(rulesOf(moved)).toEqual(rules);
  for (const { location, sourceLine, message } of moved) {
    expect([location.file, sourceLine]).toEqual([file, expect.stringContaining(text)]);
    expect(message).toContain(`(chart shop goes from 1.0.0 to ${to})`);
  }
  return findings;
}

const OF_SECOND = ['k8s/immutable-change', 'k8s/invalid', 'k8s/prunes-data'];

asNewUser([], () => {
  describe.each(Object.entries(WAYS))('a bump through %s', (_, [filesOf, file]) => {
    const bumped = async (to) => {
      const { url } = await startRepository(packed());
      return [editing(filesOf(url, '1.0.0'), filesOf(url, to)), { file, text: to, to }];
    };

    it('has its faults shown at the version, and leaves the old one where it was', async () => {
      const findings = await expectBumped(...(await bumped('2.0.0')), OF_SECOND);
      expect(findings.filter((each) => !isMoved(each))).toMatchObject([
        { message: expect.stringContaining('Service old') },
      ]);
    });

    it('has a render that now fails shown at the version', async () => {
      await expectBumped(...(await bumped('3.0.0')), ['input/build-failed']);
    });

    it('keeps the line of a value that is now refused', async () => {
      const [{ related }] = await expectBumped(...(await bumped('4.0.0')), ['input/build-failed']);
      expect(related).toContainEqual(expect.objectContaining({ label: 'the fault shows here' }));
    });

    it('is a move, though nothing is downloaded', async () => {
      const { directory } = editing(
        ...['1.0.0', '2.0.0'].map((version) => filesOf('https://charts.example.com', version)),
      );
      const moves = await withWorkspace({ cwd: directory }, [], async (workspace) => {
        const base = await workspace.world(await workspace.snapshot({ at: 'HEAD' }));
        const world = { ...(await workspace.world(await workspace.snapshot())), base };
        return chartMovesOf(world, { before: base.units().at(-1), after: world.units().at(-1) });
      });
      expect(moves.map(({ name, from, to, at }) => [name, from, to, fileOf(at)])).toEqual([
        ['shop', '1.0.0', '2.0.0', file],
      ]);
    });
  });

  it.each([
    ['a GitRepository', 'source.yaml'],
    ['an Application', 'app.yaml'],
  ])('follows the Git ref of %s', async (_, file) => {
    const { url, commit } = (await startGitServer()).repository('charts');
    for (const [version, tag] of [
      ['1.0.0', 'first'],
      ['2.0.0', 'second'],
    ]) {
      const files = { ...CHARTS[version], 'Chart.yaml': `apiVersion: v2\nname: shop\nversion: ${version}\n` };
      commit(Object.fromEntries(Object.entries(files).map(([name, text]) => [`charts/shop/${name}`, text])), tag);
    }
    const filesOf = (tag) =>
      file === 'app.yaml'
        ? application([`repoURL: ${url}`, 'path: charts/shop', `targetRevision: ${tag}`])
        : {
            'source.yaml': fluxSource('GitRepository', 'acme', `url: '${url}', ref: {tag: ${tag}}`),
            'release.yaml': release(
              'chart: {spec: {chart: charts/shop, sourceRef: {kind: GitRepository, name: acme}}}',
            ),
          };
    await expectBumped(editing(filesOf('first'), filesOf('second')), { file, text: 'second', to: '2.0.0' }, OF_SECOND);
  });

  describe('a bump of a HelmRelease', () => {
    const second = { file: 'release.yaml', text: '2.0.0', to: '2.0.0' };
    const bumping = async (to, edit = (files) => files, beside = {}) => {
      const { url } = await startRepository(packed());
      return editing({ ...fromRepository(url, '1.0.0'), ...beside }, edit(fromRepository(url, to)));
    };
    const replacing = (old, text) => (files) => ({ 'release.yaml': files['release.yaml'].replace(old, text) });

    it('keeps fingerprints, and so baselines', async () => {
      const { url } = await startRepository([
        packed()[0],
        packChart('shop', '2.0.0', templates(service('new', 80000))),
      ]);
      const project = editing(fromRepository(url, '1.0.0'), fromRepository(url, '2.0.0'));
      expect(rulesOf((await project.judged()).filter(isMoved))).toContain('k8s/invalid');
      const invalid = (findings) =>
        findings.flatMap(({ rule, fingerprint }) => (rule === 'k8s/invalid' ? fingerprint : [])).sort();
      expect(invalid(await project.judged())).toEqual(invalid(await project.findings()));
      await project.run('--fetch', '--baseline', 'known.json', '--update-baseline');
      expect(rulesOf(await project.judged('--baseline', 'known.json'))).not.toContain('k8s/invalid');
    });

    it('does not take a fault for old because another object had it', async () => {
      expect(rulesOf(await (await bumping('2.0.0')).judged('--new-only'))).toEqual(OF_SECOND);
    });

    it.each(['chart: shop', 'version: 2.0.0'])('takes an ignore comment at %s', async (line) => {
      const project = await bumping('2.0.0', replacing(line, `${line} # synclint-ignore k8s/prunes-data: meant`));
      expect(rulesOf(await project.judged())).toEqual(['k8s/immutable-change', 'k8s/invalid', 'k8s/invalid']);
    });

    it('names a value that is dropped', async () => {
      const [{ related }] = await expectBumped(await bumping('5.0.0'), { ...second, text: '5.0.0', to: '5.0.0' }, [
        'helm/values-dropped',
      ]);
      expect(related[0]).toMatchObject({ file: 'release.yaml', line: 12 });
    });

    it('is still found beside an edit of the values', async () => {
      await expectBumped(await bumping('2.0.0', replacing('size: large', 'size: huge')), second, OF_SECOND);
    });

    it('is not blamed for a value that the same change writes', async () => {
      const findings = await (await bumping('4.0.0', replacing('size: large', 'size: huge'))).judged();
      expect(findings).toMatchObject([{ rule: 'input/build-failed', sourceLine: '    size: huge' }]);
    });

    it('is not blamed for a fault in another edit', async () => {
      const project = await bumping('2.0.0', (files) => ({
        ...replacing('interval: 1h', 'interval: 1h\n  timeot: 5m')(files),
        'job.yaml': dump(job({ spec: { parallelism: -1 } }), { skipInvalid: true }),
      }));
      const findings = await expectBumped(project, second, OF_SECOND);
      expect(findings.some(({ sourceLine }) => sourceLine.includes('timeot'))).toBe(true);
    });
  });

  it('blames a bump for what it breaks in another unit', async () => {
    const charts = ['1', '2'].map((major) =>
      packChart('shop', `${major}.0.0`, templates(service('web', 8080 + Number(major)))),
    );
    const { url } = await startRepository(charts);
    const backend = { service: { name: 'web', port: { number: 8081 } } };
    const filesOf = (version) => ({
      'cluster/app.yaml': kustomization(),
      'app/ingress.yaml': dump(
        object('networking.k8s.io/v1', 'Ingress', 'web', { spec: { defaultBackend: backend } }),
        { skipInvalid: true },
      ),
      ...Object.fromEntries(
        Object.entries(fromRepository(url, version)).map(([file, text]) => [
          `app/${file}`,
          text.replace('size: large', '{}'),
        ]),
      ),
    });
    const bump = { file: 'app/release.yaml', text: '2.0.0', to: '2.0.0' };
    const [{ related }] = await expectBumped(editing(filesOf('1.0.0'), filesOf('2.0.0')), bump, ['k8s/route-target']);
    expect(related[0].file).toBe('app/ingress.yaml');
  });

  it('tells two dependencies apart', async () => {
    const others = ['1.0.0', '2.0.0'].map((version) => packChart('cache', version, templates(service('cache', 80))));
    const { url } = await startRepository([...packed(), ...others]);
    const filesOf = (version) => {
      const files = umbrella(url, version);
      return {
        ...files,
        'all/Chart.yaml': `${files['all/Chart.yaml']}  - {name: cache, repository: '${url}', version: ${version}}\n`,
      };
    };
    await expectBumped(
      editing(filesOf('1.0.0'), filesOf('2.0.0')),
      { file: 'all/Chart.yaml', text: '    version: 2.0.0', to: '2.0.0' },
      OF_SECOND,
    );
  });
});

asNewUser(['helm', 'docker-registry'], () => {
  it.each(['tag', 'digest'])('follows the %s of an OCIRepository, also if only its file is linted', async (key) => {
    const registry = await startRegistry();
    const refs = [];
    for (const chart of packed().slice(0, 2))
      refs.push({ tag: chart.version, digest: await registry.push(chart) }[key]);
    const [before, after] = refs.map((ref) => ({
      'source.yaml': fluxSource(
        'OCIRepository',
        'shop',
        `url: '${registry.url}/shop', insecure: true, ref: {${key}: '${ref}'}`,
      ),
      'release.yaml': release('chartRef: {kind: OCIRepository, name: shop}'),
    }));
    const project = editing(before, after);
    await expectBumped(project, { file: 'source.yaml', text: refs[1], to: '2.0.0' }, OF_SECOND);
    expect(rulesOf((await project.judged('source.yaml')).filter(isMoved))).toEqual(OF_SECOND);
  });
});

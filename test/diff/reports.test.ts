import { expect, test } from 'vitest';
import { snippets } from '../support/project.ts';
import { chartFile, cluster, configMap, deployment, object, printed, release, repositoryOf, yaml } from './support.ts';

const PROD = cluster('prod');
const withoutCommit = (text) => text.replace(/\(\w{7}\)/, '(commit)');

function chartBump() {
  const labels = { 'helm.sh/chart': 'web-{{ .Chart.Version }}' };
  const labelled = (each) => ({ ...each, metadata: { ...each.metadata, labels } });
  const service = labelled(object('v1', 'Service', 'web', { spec: { ports: [{ port: 80 }] } }));
  const routes = ['web', 'admin'].map((name) => object('gateway.networking.k8s.io/v1', 'HTTPRoute', name));
  const claim = object('v1', 'PersistentVolumeClaim', 'uploads', {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  });
  const charts = {
    'v1/Chart.yaml': chartFile('1.0.0'),
    'v1/templates/all.yaml': yaml(labelled(deployment()), service, claim, ...routes),
    'v2/Chart.yaml': chartFile('2.0.0'),
    'v2/templates/all.yaml': yaml(
      labelled(deployment({ image: 'acme/web:2.0' })),
      service,
      configMap('web', { mode: 'fast' }),
    ),
  };
  const at = (chart) => ({ 'apps/web.yaml': yaml(release()).replace('./chart', chart) });
  return repositoryOf({ ...PROD, ...cluster('staging'), ...charts }, at('./v1'), at('./v2'));
}

test.each(['text', 'markdown'])('a chart bump as %s', async (format) => {
  const { stdout } = await printed(chartBump(), '--format', format);
  await expect(withoutCommit(stdout)).toMatchFileSnapshot(`snapshots/${format}.txt`);
});

test("the README's diff is an excerpt of that", async () => {
  const [, excerpt] = snippets('README.md', 'text');
  const lines = (await printed(chartBump())).stdout.split('\n');
  expect(lines).toEqual(expect.arrayContaining(excerpt.split('\n')));
});

test('an edit is shown once, though the text around it differs between clusters', async () => {
  const clusters = ['a', 'b'].map((name) => cluster(name, { postBuild: { substitute: { NAME: name } } }));
  const side = (size) => ({ 'apps/a.yaml': yaml(configMap('a', { text: `name $\{NAME}\nsize ${size}\n` })) });
  const { stdout } = await printed(repositoryOf(Object.assign({}, ...clusters), side(1), side(2)));
  expect(stdout.match(/^~ .*/gm)).toEqual(['~ ConfigMap shop/a']);
  expect(stdout).toContain('(clusters/a, clusters/b)');
});

test('what has no width, and an item that only moves, can be seen', async () => {
  const side = (text, args) => ({ 'apps/a.yaml': yaml(configMap('a', { text }), deployment({ args })) });
  const { stdout } = await printed(repositoryOf(PROD, side('a\nb\n', ['x', 'y']), side('a \nb\n', ['y', 'x'])));
  expect(stdout).toContain(String.raw`+ text: "a \nb\n"`);
  expect(stdout).toMatch(/- - x {2}# item 1\n {2}\+ - x {2}# item 2/);
});

test('a long text shows only the lines that differ, and a long line the place where it does', async () => {
  const side = (word) => {
    const lines = Array.from({ length: 20_000 }, (_, index) => (index === 100 ? word : `line ${index}`));
    return {
      'apps/a.yaml': yaml(
        configMap('a', { text: lines.join('\n'), json: `${'x'.repeat(5000)}${word}${'y'.repeat(5000)}` }),
      ),
    };
  };
  const { stdout } = await printed(repositoryOf(PROD, side('old'), side('new')));
  expect(stdout).toMatch(/line 99\n {2}- {3}old\n {2}\+ {3}new\n +line 101/);
  expect(stdout).toMatch(/- json: x+…x+oldy+…\n {2}\+ json: x+…x+newy+…/);
  expect(stdout.length).toBeLessThan(1500);
});

test.each([
  ['many objects', 1500, 1],
  ['long objects', 20, 3000],
])(
  'the Markdown of %s fits a comment, and counts what it leaves out',
  async (_, objects, keys) => {
    const side = (word) => {
      const dataOf = (name) =>
        Object.fromEntries(Array.from({ length: keys }, (_, key) => [`k${key}`, `${word} ${name} 語語語語`]));
      return {
        'apps/all.yaml': yaml(...Array.from({ length: objects }, (_, name) => configMap(`c${name}`, dataOf(name)))),
      };
    };
    const { stdout } = await printed(repositoryOf(PROD, side('old'), side('new')), '--format', 'markdown');
    expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(60_000);
    expect(stdout).toMatch(/\d more (diffs did not fit|lines)/);
    expect(stdout.split('<details').length).toBe(stdout.split('</details>').length);
  },
  60_000,
);

test("the repository's text stays text", async () => {
  const HOSTILE = '</code></summary><img src=x> @octocat [a](http://b) \u001b[31m';
  const side = (word) => ({
    'apps/@octocat <b>.yaml': yaml(
      configMap(HOSTILE, { [HOSTILE]: `\`\`\`\n::error::${word}\n\`\`\`\`\n` }),
      deployment({ image: `<b>|@octocat:${word}` }),
    ),
  });
  const cwd = repositoryOf(PROD, side('old'), side('new'));
  const markdown = (await printed(cwd, '--format', 'markdown')).stdout;
  const outsideFences = markdown.replace(/^(`{3,})diff\n[\s\S]*?^\1$/gm, '');
  expect(outsideFences).not.toMatch(/<img|<b>|@octocat|(?<!\\)\[a|```/);
  expect(markdown).toContain('`````diff');
  for (const output of [markdown, (await printed(cwd)).stdout]) {
    expect(output).not.toContain('\u001b');
    expect(output).not.toMatch(/^\s*::/m);
  }
});

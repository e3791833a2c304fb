import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { generatedDocs } from '../scripts/lib/generated-docs.mjs';
import { ruleIds } from '../scripts/lib/pages.mjs';
import { makeOptions } from '../src/cli/options.ts';
import { differences } from './support/compare-report.ts';
import { parseFixture, ROOT } from './support/fixture.ts';
import { projectFile, snippets, snippetWith } from './support/project.ts';
import { briefly, lintFiles } from './support/run.ts';
import { chart, fluxApp, job } from './support/samples.ts';

const allPages = readdirSync(join(ROOT, 'docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const pages = allPages.filter((page) => !page.startsWith('docs/rules/'));

it('has a current index and page of each rule; `npm run docs` writes them', () => {
  const written = allPages.filter((page) => page.startsWith('docs/rules')).map((page) => [page, projectFile(page)]);
  expect(Object.fromEntries(written)).toEqual(Object.fromEntries(generatedDocs(ROOT)));
});

describe('the Evidence of a rule', () => {
  const rules = ruleIds(ROOT).map((id) => {
    const evidence = projectFile(`rules/${id}.md`).split('\n## Evidence\n')[1];
    return { id, evidence, named: evidence.match(/test\/[\w/.-]+\.ts/g) ?? [] };
  });
  const proofs = readdirSync(join(ROOT, 'test/cluster'))
    .filter((name) => name.endsWith('.proof.ts'))
    .map((name) => ({ file: `test/cluster/${name}`, text: projectFile(`test/cluster/${name}`) }));

  it('says what was run, or "Not run."', () => {
    expect(rules.filter(({ evidence }) => !/\bruns?\b/i.test(evidence)).map(({ id }) => id)).toEqual([]);
  });

  it('names only tests that exist, and only proofs that name the rule', () => {
    const backs = (file, id) =>
      proofs.find((proof) => proof.file === file)?.text.includes(id) ?? existsSync(join(ROOT, file));
    expect(
      rules.flatMap(({ id, named }) => named.filter((file) => !backs(file, id)).map((file) => `${id} ${file}`)),
    ).toEqual([]);
  });

  it('names each proof that has the rule as a title, or as a row of a table', () => {
    const proves = ({ text }, id) => new RegExp(`prove\\('${id}'|'${id}'?:`).test(text);
    const unnamed = ({ id, named }) =>
      proofs.filter((proof) => proves(proof, id) && !named.includes(proof.file)).map(({ file }) => `${id} ${file}`);
    expect(rules.flatMap(unnamed)).toEqual([]);
  });
});

it('links every page from the README, and only to files that exist', () => {
  const linksOf = (page) =>
    [...projectFile(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => join(dirname(page), target));
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(pages));
  expect(['README.md', ...allPages].flatMap(linksOf).filter((file) => !existsSync(join(ROOT, file)))).toEqual([]);
});

it('describes every option', () => {
  const described = projectFile('docs/command-line.md').match(/--[\w-]+/g);
  expect(makeOptions().filter(({ long }) => !described.includes(long))).toEqual([]);
});

it('shows a configuration and custom rules that work', async () => {
  const [config, ...rules] = snippets('docs/configuration.md', 'yaml');
  const files = {
    ...fluxApp({ '.synclint.yaml': config, 'policy/rules.yaml': rules.join('---\n'), 'vendor/apps/.keep': '' }),
    ...chart('charts/web', { 'prod.yaml': '', 'templates/NOTES.txt': '' }),
    'vendor/crds/widget_v1.json': '{}',
    'ci/baseline.json': '{"version": 1, "findings": []}',
  };
  expect(briefly(await lintFiles(files))).toEqual([
    'note input/unused-ignore .synclint.yaml:9',
    'warning flux/job-without-force app/job.yaml:2',
    'error acme/job-deadline app/job.yaml:6',
    'warning acme/own-registry app/job.yaml:13',
  ]);
});

it('shows an ignore that works', async () => {
  const spec = snippetWith('docs/command-line.md', 'yaml', 'synclint-ignore').replace('spec:\n', '');
  expect(await lintFiles(fluxApp({ 'app/job.yaml': job({ spec }) }))).toMatchObject({
    findings: [],
    summary: { ignored: 1 },
  });
});

it('shows a fixture that passes', async () => {
  const fixture = parseFixture(snippetWith('docs/testing.md', 'text', 'expect:'));
  expect(differences(fixture, 'flux/job-ttl', await lintFiles(fixture.files))).toEqual([]);
});

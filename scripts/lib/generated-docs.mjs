import { readPage, ruleIds } from './pages.mjs';

const GROUPS = { flux: 'Flux', argo: 'Argo CD', helm: 'Helm', k8s: 'Kubernetes, under any deployer', input: 'Input' };

/** The text of each generated page, by its path: the index, and each rule's page with its examples filled in. */
export function generatedDocs(root) {
  const pages = ruleIds(root).map((id) => readPage(root, id));
  const copyOf = ({ id, markdown }) =>
    `<!-- Written by \`npm run docs\` from rules/${id}.md. -->\n\n${markdown.replaceAll('](../../docs/', '](../../')}`;
  return new Map([
    ['docs/rules.md', indexOf(pages)],
    ...pages.map((page) => [`docs/rules/${page.id}.md`, copyOf(page)]),
  ]);
}

function indexOf(pages) {
  const row = ({ id, level, summary }) =>
    `| [\`${id}\`](rules/${id}.md) | ${level} | ${summary.replaceAll('|', '\\|')} |\n`;
  const tables = Object.entries(GROUPS).map(([group, title]) => {
    const rows = pages.filter(({ id }) => id.startsWith(`${group}/`)).map(row);
    return `## ${title}\n\n| rule | level | fault |\n| --- | --- | --- |\n${rows.join('')}`;
  });
  const introduction = `<!-- Written by \`npm run docs\` from the rules' pages. -->

# Rules

Each page has a wrong and a right example, and \`synclint explain RULE\` prints it. The level is the usual one; the page says when a finding has another.
`;
  return [introduction, ...tables].join('\n');
}

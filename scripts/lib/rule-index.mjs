import { readPage, ruleIds } from './pages.mjs';

const GROUPS = { flux: 'Flux', argo: 'Argo CD', helm: 'Helm', k8s: 'Kubernetes, under any deployer', input: 'Input' };

/** The text of docs/rules.md. */
export function ruleIndex(root) {
  const pages = ruleIds(root).map((id) => readPage(root, id));
  const row = ({ id, level, summary }) => {
    const examples = ['wrong', 'right'].map((name) => `[${name}](../fixtures/${id}/${name}.txtar)`).join(', ');
    return `| [\`${id}\`](../rules/${id}.md) | ${level} | ${summary.replaceAll('|', '\\|')} | ${examples} |\n`;
  };
  const tables = Object.entries(GROUPS).map(([group, title]) => {
    const rows = pages.filter(({ id }) => id.startsWith(`${group}/`)).map(row);
    return `## ${title}\n\n| rule | level | fault | examples |\n| --- | --- | --- | --- |\n${rows.join('')}`;
  });
  const introduction = `<!-- Written by \`npm run docs\` from the rules' pages. -->

# Rules

\`synclint explain RULE\` prints a rule's page with its examples. The level is the usual one; the page says when a finding has another.
`;
  return [introduction, ...tables].join('\n');
}

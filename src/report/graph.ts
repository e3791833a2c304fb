import { groupBy } from '../base/collections.ts';
import type { Graph, GraphCluster, GraphNode } from '../model/graph.ts';
import { inert, toJson } from './escape.ts';

export const graphFormats = { text, mermaid, json: toJson } satisfies Record<string, (graph: Graph) => string>;

const MAX_LISTED = 4;

const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

const shortList = (items: readonly string[]): string =>
  items.length > MAX_LISTED
    ? `${items.slice(0, MAX_LISTED - 1).join(', ')} and ${items.length - MAX_LISTED + 1} more`
    : items.join(', ');

function text({ clusters, openInput }: Graph): string {
  const sections = clusters.map((cluster) => [cluster.name, ...treeOf(cluster)]);
  if (openInput.length)
    sections.push(['Deployed by nothing in this repository', ...openInput.map((label) => `  ${label}`)]);
  if (!sections.length) return 'Nothing in this repository is deployed by Flux, Argo CD or Helm.\n';
  return `${sections.map((lines) => lines.map(inert).join('\n')).join('\n\n')}\n`;
}

function treeOf({ nodes }: GraphCluster): string[] {
  const byParent = groupBy(nodes, ({ parent }) => parent);
  const branches = (parent: string | undefined, indent: string): string[] =>
    (byParent.get(parent) ?? []).flatMap((node, index, siblings) => {
      const last = index === siblings.length - 1;
      const inner = `${indent}${last ? '   ' : '│  '}`;
      const details = detailsOf(node).map((detail) => `${inner}${byParent.has(node.id) ? '│' : ' '} ${detail}`);
      return [`${indent}${last ? '└─' : '├─'} ${headingOf(node)}`, ...details, ...branches(node.id, inner)];
    });
  return branches(undefined, '');
}

function headingOf({ label, deployer, sources, objects, failures, gaps, waits }: GraphNode): string {
  const facts = [
    ...sources,
    objects > 0 && count(objects, 'object'),
    failures.length > 0 && 'does not build',
    !failures.length && gaps.length > 0 && (objects ? 'more not seen' : 'not seen'),
    // A HelmRelease waits unless it is told not to; the others only when they are told to.
    deployer === 'helm-controller' ? !waits && 'does not wait' : waits && 'waits',
  ].filter(Boolean);
  return [label, ...facts].join(' · ');
}

const detailsOf = ({ dependsOn, healthChecks, steps }: GraphNode): string[] => [
  ...(dependsOn.length ? [`after ${dependsOn.join(', ')}`] : []),
  ...(healthChecks.length ? [`awaits ${healthChecks.join(', ')}`] : []),
  ...steps.map(({ name, objects }) => `${name}: ${shortList(objects)}`),
];

/** Arrows run with time: from what comes first to what follows it. */
function mermaid({ clusters, edges }: Graph): string {
  const parents = new Map(clusters.flatMap(({ nodes }) => nodes.map(({ id, parent }) => [id, parent] as const)));
  const awaited = new Set(edges.filter(({ kind }) => kind === 'awaits').map(({ from, to }) => `${from} ${to}`));
  const lines = [
    ...clusters.flatMap(({ name, nodes }, index) => [
      `subgraph c${index + 1}["${entities(name)}"]`,
      ...nodes.map((node) => `  ${node.id}["${captionOf(node)}"]`),
      'end',
    ]),
    ...[...parents].flatMap(([id, parent]) =>
      parent ? `${parent} -->${awaited.has(`${parent} ${id}`) ? '|awaits|' : ''} ${id}` : [],
    ),
    ...edges.flatMap(({ from, to, kind }) => {
      if (kind === 'dependsOn') return `${to} ==>|before| ${from}`;
      return parents.get(to) === from ? [] : `${to} -.->|awaited by| ${from}`;
    }),
  ];
  return `flowchart LR\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

const captionOf = ({ label, steps }: GraphNode): string =>
  [label, ...steps.map(({ name, objects }) => `${name}: ${count(objects.length, 'object')}`)]
    .map(entities)
    .join('<br>');

/** Anything else could end the label, or be read as HTML, Markdown or a directive. */
const entities = (label: string): string =>
  inert(label).replace(/[^\p{L}\p{N} /.,-]/gu, (character) => `#${character.codePointAt(0)};`);

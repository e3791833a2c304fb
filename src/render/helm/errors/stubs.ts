/** What stands in for a helper that is missing, or cannot run. */
import { cachePer, memoize } from '../../../base/collections.ts';
import { unknownValue } from '../../../model/unknown.ts';
import { lineAt } from '../../../yaml/lines.ts';
import { commandsIn, functionOf, literalOf, pipelineOf } from '../../gotemplate/syntax/operands.ts';
import { type Node, nodesIn } from '../../gotemplate/syntax/tree.ts';
import { type Chart, templatesOf } from '../chart/load.ts';
import { bodiesIn } from '../engine/search.ts';

/** A place that includes a helper. */
interface Use {
  readonly name: string;
  /** Its output is indented, or parsed. */
  readonly isBlock: boolean;
  readonly prints: boolean;
  readonly hasOwnLine: boolean;
  /** The helper that it stands in. */
  readonly wrapper: string | undefined;
}

const functionsIn = (node: Node | undefined) => [...commandsIn(node && pipelineOf(node))].map(functionOf);

function usesIn(node: Node, wrapper: string | undefined): Use[] {
  const { source, start, end } = node.place;
  if (node.is === 'text' || !/include|printf|template|block/.test(source.text.slice(start, end))) return [];
  const calls = [...commandsIn(pipelineOf(node))].filter((command) =>
    /^(?:include|printf)$/.test(functionOf(command) ?? ''),
  );
  const names = [
    ...(node.is === 'template' ? [node.name] : []),
    ...calls.map((command) => (functionOf(command) === 'include' ? literalOf(command) : undefined)),
  ];
  if (!names.length) return [];
  const printer = node.is === 'with' ? node.body.find(({ is }) => is !== 'text') : node;
  const isBlock = functionsIn(printer).some((name) => /^(?:n?indent|fromYaml|fromJson)$/.test(name ?? ''));
  const prints = node.is === 'template' || (node.is === 'action' && !node.pipeline.variables.length);
  const line = lineAt(node.place.source.text, node.place.start);
  const hasOwnLine = line.start === node.place.start && line.end <= node.place.end;
  // Any call but the first only gives it an argument.
  return names.flatMap((name, index) =>
    name ? { name, isBlock: isBlock && !index, prints, hasOwnLine: hasOwnLine && !index, wrapper } : [],
  );
}

const usesOf = memoize((chart: Chart): readonly Use[] =>
  templatesOf(chart)
    .flatMap(bodiesIn)
    .flatMap(([wrapper, body]) => [...nodesIn(body)].flatMap((node) => usesIn(node, wrapper))),
);

export const undefinedHelpers = memoize((chart: Chart): readonly string[] => {
  const defined = new Set(
    templatesOf(chart)
      .flatMap(bodiesIn)
      .map(([name]) => name),
  );
  return [...new Set(usesOf(chart).map(({ name }) => name))].filter((name) => !defined.has(name));
});

const stubsOf = cachePer<Chart, string, string>();

/** It prints nothing if the helper writes whole lines, and otherwise an unknown value. */
export const stubFor = (chart: Chart, name: string): string =>
  stubsOf(chart, name, () => (writesLines(chart, name) ? '' : unknownValue('…')));

/**
 * Whether a helper writes whole lines of YAML, judged by how it is included. If another helper only passes its output
 * on, the uses of that one decide.
 */
function writesLines(chart: Chart, name: string, seen = new Set<string>()): boolean {
  if (seen.has(name)) return false;
  seen.add(name);
  const uses = usesOf(chart).filter((use) => use.name === name);
  const isWord = uses.some((use) => use.prints && !use.hasOwnLine && !use.isBlock);
  if (isWord && seen.size > 1) return false;
  return uses.some(({ isBlock, prints, hasOwnLine, wrapper }) => {
    if (isBlock || !prints || !hasOwnLine) return isBlock;
    return wrapper === undefined || (!isWord && writesLines(chart, wrapper, seen));
  });
}

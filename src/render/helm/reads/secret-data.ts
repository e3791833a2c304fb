/** Finds the values that a chart can write into a Secret, in any branch and whether or not it renders. */
import { cachePer } from '../../../base/collections.ts';
import type { Span } from '../../../base/span.ts';
import type { Path } from '../../../model/origin.ts';
import type { Body, Node } from '../../gotemplate/syntax/tree.ts';
import type { Chart } from '../chart/load.ts';
import { membersOf } from '../chart/members.ts';
import { parseFile } from '../engine/parse.ts';
import type { HelmMajor } from '../request.ts';
import { Analysis } from './analysis.ts';
import { bounded, contentOf, defineAll, readsFrom } from './chart.ts';
import type { Reads } from './reads.ts';

const SECRET_KIND = /^kind:\s*["']?Secret\b/m;
/** From the key to the next one at the margin that a Secret has. */
const DATA = /^(?:data|stringData):[\s\S]*?(?=^(?:apiVersion|kind|metadata|type|immutable):|(?![\s\S]))/gm;

const known = cachePer<object, HelmMajor, Reads | undefined>();

/** It is true of every value if the chart's Secrets are too intricate to follow. */
export function feedsSecret(chart: Chart, helm: HelmMajor, keys: Path): boolean {
  const reads = known(contentOf(chart), helm, () => bounded(() => readsOfSecrets(chart, helm)));
  if (!reads) return true;
  const reach = reads.at(keys);
  return reach.isCovered || reads.isWhole(reach);
}

function readsOfSecrets(chart: Chart, helm: HelmMajor): Reads {
  const analysis = new Analysis(helm, false);
  const defined = defineAll(analysis, membersOf(chart), (file) => parseFile(file, helm));
  const roots = defined.flatMap(({ file, template, context }) => {
    const spans = dataIn(file.text);
    const bodies = spans.length ? [template.body, ...template.defines.values()] : [];
    return bodies.map((body) => [printingOnly(body, spans), context] as const);
  });
  analysis.run(roots);
  return readsFrom(analysis, chart);
}

function dataIn(text: string): Span[] {
  let offset = 0;
  return text.split(/^(?=---|\{\{-?\s*define\b)/m).flatMap((document) => {
    const start = offset;
    offset += document.length;
    const found = SECRET_KIND.test(document) ? [...document.matchAll(DATA)] : [];
    return found.map(({ index, 0: data }) => ({ start: start + index, end: start + index + data.length }));
  });
}

/** Without the actions that print outside these spans. */
const printingOnly = (body: Body, spans: readonly Span[]): Body =>
  body.flatMap((node): Node | [] => {
    if ('body' in node)
      return { ...node, body: printingOnly(node.body, spans), otherwise: printingOnly(node.otherwise, spans) };
    const prints = node.is === 'template' || (node.is === 'action' && !node.pipeline.variables.length);
    return prints && !spans.some(({ start, end }) => start <= node.place.start && node.place.start < end) ? [] : node;
  });

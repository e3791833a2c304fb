/** Sets up the analysis of a chart as Helm sets up a render, once for the chart and a little more for each release. */
import { BoundedMap, cachePer, getOrMake, memoize } from '../../../base/collections.ts';
import { basename } from '../../../base/path.ts';
import { type Field, isMapping } from '../../../model/field.ts';
import type { Origin } from '../../../model/origin.ts';
import { TemplateError } from '../../gotemplate/errors.ts';
import type { Template } from '../../gotemplate/syntax/tree.ts';
import type { ChartFile } from '../chart/file.ts';
import { type Chart, withSubcharts } from '../chart/load.ts';
import { keyOfDependency, type Member, membersOf } from '../chart/members.ts';
import { parseFile } from '../engine/parse.ts';
import type { HelmMajor } from '../request.ts';
import { type Abstract, ANYTHING, Box, Files, HOLE } from './abstract.ts';
import { Analysis } from './analysis.ts';
import { share, TooIntricate } from './heap.ts';
import { Marks, type ValuePath } from './paths.ts';
import { Reads } from './reads.ts';

const analyses = cachePer<object, HelmMajor, Analysis | undefined>();
/** The values of many releases hold the same few templates, such as `{{ .Release.Name }}`. */
const forksOf = memoize((_: Analysis) => new BoundedMap<string, Marks | undefined>(50));
const ofChart = cachePer<Chart, HelmMajor, Reads>();

/**
 * What a chart can read, whichever branches it takes. `values` matter only for the templates in them. It is `undefined`
 * if a template does not parse, or the chart is too intricate.
 */
export function readsOf(chart: Chart, helm: HelmMajor, values: readonly Field[] = []): Reads | undefined {
  const base = analyses(contentOf(chart), helm, () => bounded(() => analyse(chart, helm)));
  if (!base) return undefined;
  const reads = ofChart(chart, helm, () => readsFrom(base, chart));
  const texts = values.flatMap(({ value }) => templatesIn(value)).filter((text) => base.lacks(text));
  if (!texts.length) return reads;
  const unique = [...new Set(texts)];
  const marks = getOrMake(forksOf(base), JSON.stringify(unique), () => bounded(() => marksWith(base, unique)));
  return marks && reads.withMarks(marks);
}

function marksWith(base: Analysis, texts: readonly string[]): Marks {
  const analysis = base.fork();
  for (const text of texts) analysis.offer(text);
  analysis.run([]);
  return analysis.heap.marks;
}

/** Each release loads a packed chart anew, but from the same bytes, so one analysis serves them all. */
export function contentOf(chart: Chart): object {
  const file = chart.files.find(({ name }) => name === 'Chart.yaml');
  const isWhole = withSubcharts(chart).every(({ resolved, missing }) => !resolved.size && !missing.size);
  return file?.isPacked && isWhole ? file.bytes : chart;
}

export const lacksDependency = (members: readonly Member[]): boolean => members.some(({ chart }) => chart.missing.size);

export function bounded<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    // Nested blocks at each level of calls can fill the stack first.
    if (error instanceof TooIntricate || error instanceof RangeError) return undefined;
    throw error;
  }
}

function analyse(chart: Chart, helm: HelmMajor): Analysis | undefined {
  const members = membersOf(chart);
  const parse = (file: ChartFile) => parseFile(file, helm);
  const isBroken = (file: ChartFile) => file.isTemplate && parse(file) instanceof TemplateError;
  if (members.some((member) => member.chart.files.some(isBroken))) return undefined;
  const analysis = new Analysis(helm, lacksDependency(members));
  runChart(analysis, members, parse);
  return analysis;
}

type Parse = (file: ChartFile) => Template | TemplateError;

/** A template, with the dot that it starts with in one use of its chart. */
interface Defined {
  readonly file: ChartFile;
  readonly template: Template;
  readonly context: Abstract;
}

/** Tells an analysis of each template that parses. */
export function defineAll(analysis: Analysis, members: readonly Member[], parse: Parse): Defined[] {
  const defined: Defined[] = [];
  for (const [member, context] of contextsOf(members, analysis.top)) {
    for (const file of member.chart.files.filter(({ isTemplate }) => isTemplate)) {
      analysis.heap.spend(10);
      const template = parse(file);
      if (template instanceof TemplateError) continue;
      analysis.define(member.prefix + file.name, template.body);
      for (const [name, body] of template.defines) analysis.define(name, body);
      defined.push({ file, template, context });
    }
  }
  return defined;
}

/** Runs all that Helm would. */
export function runChart(analysis: Analysis, members: readonly Member[], parse: Parse): void {
  const roots = defineAll(analysis, members, parse).filter(({ file }) => !basename(file.name).startsWith('_'));
  for (const { defaults } of new Set(members.map((member) => member.chart)))
    for (const text of templatesIn(defaults.value)) analysis.offer(text);
  for (const member of members) readByHelm(member, analysis.top, analysis.heap.marks);
  analysis.run(roots.map(({ template, context }) => [template.body, context]));
}

export function readsFrom({ top, heap: { marks } }: Analysis, chart: Chart): Reads {
  const members = membersOf(chart);
  const declared = new Map(members.flatMap((member) => readByHelm(member, top, new Marks())));
  const scopes = members.flatMap(({ scope, chart }) => [
    scope,
    ...[...chart.missing.keys()].map((entry) => [...scope, keyOfDependency(entry)]),
  ]);
  return new Reads({ chart, top, scopes, declared, isPartial: lacksDependency(members), uses: marks.uses }, marks);
}

function boxOf(entries: Readonly<Record<string, Abstract>>): Box {
  const box = new Box();
  for (const [key, value] of Object.entries(entries)) box.entries.set(key, value);
  return box;
}

/** The dot that the templates of each member start with. */
function contextsOf(members: readonly Member[], top: ValuePath): Map<Member, Abstract> {
  const subcharts = new Map(members.map((member) => [member, new Box()]));
  const contexts = new Map<Member, Abstract>();
  for (const [member, below] of subcharts) {
    const { chart, scope, prefix, parent } = member;
    const values = scope.reduce((path, key) => path.child(key), top);
    const context = boxOf({
      Values: [values],
      Files: [new Files(chart)],
      Subcharts: [below],
      Chart: ANYTHING,
      Template: [boxOf({ BasePath: [`${prefix}templates`], Name: [`${prefix}templates/${HOLE}`] })],
      Release: ANYTHING,
      Capabilities: ANYTHING,
    });
    for (const entry of chart.missing.keys()) below.entries.set(keyOfDependency(entry), ANYTHING);
    if (parent) subcharts.get(parent)?.entries.set(scope.at(-1) ?? '', [context]);
    contexts.set(member, [context]);
  }
  for (const context of contexts.values()) share(context);
  return contexts;
}

/** Marks what Helm itself reads for a member's dependencies, and gives the place that names each path. */
function readByHelm({ chart, scope, entry }: Member, top: ValuePath, marks: Marks): [ValuePath, Origin][] {
  const name = (keys: readonly string[], field: Field, isWhole = true): [ValuePath, Origin] => {
    const path = keys.reduce((parent, key) => marks.lookUp(parent, key), top);
    if (isWhole) marks.readWhole(path);
    return [path, field.origin];
  };
  const named = chart.dependencies.flatMap((dependency) => {
    const condition = dependency.at('condition');
    const own = [...scope, keyOfDependency(dependency)];
    const imported = (item: Field) => item.at('child').string() ?? `exports.${item.text()}`;
    return [
      ...(condition.string()?.split(',') ?? []).map((path) => name([...scope, ...path.trim().split('.')], condition)),
      ...dependency
        .at('tags')
        .items()
        .flatMap((tag) => [[], scope].map((outer) => name([...outer, 'tags', tag.text() ?? ''], tag))),
      ...dependency
        .at('import-values')
        .items()
        .map((item) => name([...own, ...imported(item).split('.').filter(Boolean)], item)),
      ...(chart.missing.has(dependency) ? [name(own, dependency.at('name'))] : []),
    ];
  });
  return [name(scope, entry?.at('alias').ifPresent() ?? (entry ?? chart.metadata).at('name'), false), ...named];
}

/** The strings and keys that hold an action. */
function templatesIn(value: unknown, found: string[] = []): string[] {
  if (typeof value === 'string' && value.includes('{{')) found.push(value);
  else if (Array.isArray(value)) for (const item of value) templatesIn(item, found);
  else if (isMapping(value)) for (const entry of Object.entries(value)) templatesIn(entry, found);
  return found;
}

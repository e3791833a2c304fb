/** Leads from `include "name"` to the `define` that wins, and completes such names. */
import { compareText, memoize, uniqueBy } from '../../base/collections.ts';
import { ancestors, childPath, isUnder } from '../../base/path.ts';
import type { Span } from '../../base/span.ts';
import { decode } from '../../host/encoding.ts';
import { ChartFile } from '../../render/helm/chart/file.ts';
import type { Member } from '../../render/helm/chart/members.ts';
import type { Assistant, Cursor, View } from '../assistant.ts';
import { spansOf } from '../places.ts';
import { shownComment } from './conceal.ts';
import { actionAt, usesOf } from './templates.ts';

const CALL = /\b(?:include|template)\s+"([^"\n]*)$/;
/** A comment, or the action that starts a definition. They are read from the text, which need not parse. */
const COMMENT_OR_DEFINE = /\{\{-?\s*(?:\/\*([\s\S]*?)(?:\*\/\s*-?\}\}|$)|(?:define|block)\s+["`]([^"`\n]*)["`])/dg;
const BLANK_BODY = /\s*-?\}\}\s*\{\{-?\s*end\s*-?\}\}/y;

interface Helper extends Span {
  readonly name: string;
  /** The comment just before it. */
  readonly comment: string | undefined;
  readonly isBlank: boolean;
}

type Defined = Helper & { readonly file: ChartFile; readonly chart: string | undefined };

const helpersIn = memoize((bytes: Buffer): Helper[] => {
  const text = decode(bytes);
  const matches = [...text.matchAll(COMMENT_OR_DEFINE)];
  return matches.flatMap(({ 2: name, index, indices }, at) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    if (name === undefined) return [];
    const before = matches[at - 1];
    const isAdjacent = before && !text.slice(before.index + before[0].length, index).trim();
    BLANK_BODY.lastIndex = end + 1;
    return { name, start, end, comment: isAdjacent ? before[1]?.trim() : undefined, isBlank: BLANK_BODY.test(text) };
  });
});

/** As in `templatesOfRelease`: the file nearest to the top wins, and then the first by name. A blank one never does. */
const winnersAmong = memoize((members: readonly Member[]): Defined[] => {
  const files = members
    .flatMap(({ chart, prefix }) => chart.files.map((file) => ({ file, chart, source: prefix + file.name })))
    .filter(({ file }) => file.isTemplate)
    .sort((a, b) => a.source.split('/').length - b.source.split('/').length || compareText(a.source, b.source));
  return winners(files.map(({ file, chart }) => ({ file, chart: chart.name })));
});

function winners(files: readonly Pick<Defined, 'file' | 'chart'>[]): Defined[] {
  const all = files.flatMap((each) => helpersIn(each.file.bytes).map((helper) => ({ ...helper, ...each })));
  return uniqueBy(
    all.toSorted((a, b) => Number(a.isBlank) - Number(b.isBlank)),
    ({ name }) => name,
  );
}

/** A release that switches this chart off runs none of its calls, so there all charts count. */
function helpersFor(view: View, file: string): Defined[] {
  const uses = usesOf(view, file);
  if (!uses.length) return helpersBeside(view, file);
  const running = uses.filter(({ release, member }) => release.enabled.includes(member));
  const charts = running.length
    ? running.map(({ release }) => release.enabled)
    : uses.map((use) => use.release.members);
  return [...new Set(charts)].flatMap(winnersAmong);
}

/** No release has the file, as in a library that nothing in view uses. */
function helpersBeside({ repository }: View, file: string): Defined[] {
  const chart = [...ancestors(file)].find((directory) => repository.kind(childPath(directory, 'Chart.yaml')));
  if (chart === undefined) return [];
  const paths = repository.files.filter((path) => isUnder(path, childPath(chart, 'templates')));
  const read = (path: string) => new ChartFile(path, Buffer.from(repository.textOf(path) ?? ''), path);
  return winners(paths.map((path) => ({ file: read(path), chart: undefined })));
}

/** The name that is called at the cursor, without its quotes. */
function nameAt(cursor: Cursor): Span | undefined {
  const { text, offset } = cursor;
  const action = actionAt(cursor);
  const typed = action && CALL.exec(text.slice(action.start, offset))?.[1];
  if (typed === undefined) return undefined;
  const rest = /^[^"\s}]*/.exec(text.slice(offset, action?.end))?.[0] ?? '';
  return { start: offset - typed.length, end: offset + rest.length };
}

async function calledAt(cursor: Cursor) {
  const span = nameAt(cursor);
  if (!span) return undefined;
  const view = await cursor.view();
  const name = cursor.text.slice(span.start, span.end);
  return { span, view, helpers: helpersFor(view, cursor.file).filter((helper) => helper.name === name) };
}

const commentOf = (view: View, { comment }: Helper): string[][] => (comment ? [[shownComment(view, comment)]] : []);

export const helpersAssistant: Assistant = {
  async definitions(cursor) {
    const called = await calledAt(cursor);
    if (!called) return [];
    const origins = called.helpers.flatMap((helper) => (helper.file.isPacked ? [] : helper.file.at(helper)));
    return (await spansOf(called.view, origins)).map((to) => ({ from: called.span, to }));
  },

  async hover(cursor) {
    const called = await calledAt(cursor);
    const helper = called?.helpers[0];
    if (!helper?.comment) return undefined;
    return called && { about: called.span, paragraphs: commentOf(called.view, helper) };
  },

  async completions(cursor) {
    const replaces = nameAt(cursor);
    if (!replaces) return [];
    const view = await cursor.view();
    return uniqueBy(helpersFor(view, cursor.file), ({ name }) => name).map((helper) => ({
      label: helper.name,
      kind: 'name',
      replaces,
      text: helper.name,
      detail: helper.chart,
      documentation: commentOf(view, helper),
    }));
  },
};

/** Without `helm`, a Job is read from its template's text: only its name, its TTL and whether it is a hook. */

import { uniqueBy } from '../../../base/collections.ts';
import { splice } from '../../../base/span.ts';
import { Field } from '../../../model/field.ts';
import { KubeObject } from '../../../model/object.ts';
import { type Call, fileOf, type Labelled, type Origin, originId, type Render } from '../../../model/origin.ts';
import { unknownValue } from '../../../model/unknown.ts';
import { templatesOf } from '../chart/load.ts';
import { isEnabled, type Member } from '../chart/members.ts';
import type { Release } from '../run/release.ts';
import { type Action, definedBy, enclosing, includedBy, keywordOf, prints } from '../templates/actions.ts';
import { callsIn } from '../templates/calls.ts';
import { type Mark, marksIn } from '../templates/marks.ts';
import { actionsUnder, type Entry, entriesAt, outlineOf, valueText } from '../templates/outline.ts';
import { StaticTrace } from './static-trace.ts';

const HOOK_KEYS = ['helm.sh/hook', 'argocd.argoproj.io/hook'];
/** What may stand around a value without changing it. */
const PASSES_THROUGH = /^(?:[|()]|int|int64|default|\d+|[.$].*)$/;

interface Written<T> {
  readonly value: T;
  readonly at: Origin;
  readonly related: readonly Labelled[];
}

export function skeletonJobs(release: Release): KubeObject[] {
  const members = release.members.filter(({ entry, parent }) => isEnabled(entry, parent, release.effective));
  return members.flatMap((member) =>
    member.chart.files
      .filter((file) => file.isTemplate && /\.ya?ml$/.test(file.name) && file.bytes.includes('Job'))
      .flatMap(outlineOf)
      .flatMap((marks) => jobIn(marks, release, member) ?? []),
  );
}

/** Without quotes or a comment. */
const literal = (text: string): string =>
  text
    .split(/\s#/)[0]
    ?.trim()
    .replace(/^["']|["']$/g, '') ?? '';

function jobIn(marks: readonly Mark[], release: Release, member: Member): KubeObject | undefined {
  const trace = new StaticTrace(release, member);
  const live = (entries: Entry[]) => entries.filter(({ mark }) => trace.runs(mark.blocks) !== false);
  const under = (outer: string, key: string) =>
    live(entriesAt(marks, outer).flatMap(({ below }) => entriesAt(below, key)));
  const kind = live(entriesAt(marks, 'kind')).find(({ mark }) => literal(valueText(mark)) === 'Job')?.mark;
  const names = under('metadata', 'name').map(({ mark }) => mark);
  const [name] = names;
  const isBatch = entriesAt(marks, 'apiVersion').some(({ mark }) => /batch\/|\{\{/.test(valueText(mark)));
  if (!kind || !name || !isBatch) return undefined;
  const isCertain = trace.runs(kind.blocks) === true;
  const calls = names
    .flatMap((mark) => callsBehind(mark, kind.blocks, trace))
    .map((call) => ({ ...call, conditional: call.conditional || !isCertain }));
  const [ttl] = under('spec', 'ttlSecondsAfterFinished').flatMap(({ mark }) => ttlAt(mark, trace) ?? []);
  const annotations = Object.fromEntries(
    under('metadata', 'annotations').flatMap((entry) => hooksIn(entry, trace, release)),
  );
  const value = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: textAt(name, release), annotations },
    spec: ttl ? { ttlSecondsAfterFinished: ttl.value } : {},
  };
  const render = renderOf(kind, name, calls, ttl);
  return new KubeObject(new Field(value, { kind: 'template', render, document: 0, path: [] }), { skeleton: true });
}

const placeOf = ({ file, valueStart, end }: Mark): Origin => file.at({ start: valueStart, end });

function renderOf(kind: Mark, name: Mark, calls: readonly Call[], ttl: Written<number> | undefined): Render {
  const source = calls.every((call) => /^(?:now|ago)|date/i.test(call.name)) ? 'clock' : 'chance';
  return {
    id: `${originId(placeOf(kind))} ${kind.file.name}`,
    fileOf: () => fileOf(placeOf(kind)),
    derivation: (_, path) =>
      calls.length && path.join('.') === 'metadata.name' ? { unstable: { source, guarded: false, calls } } : undefined,
    trace: async (_, [first]) =>
      (first === 'spec' && ttl) || { at: placeOf(first === 'metadata' ? name : kind), related: [] },
  };
}

/** A mark's value, in which what an action writes is unknown unless it is just the release's name. */
function textAt(mark: Mark, { name }: Release): string {
  const isRelease = (action: Action) => action.tokens.length === 1 && /^\$?\.Release\.Name$/.test(keywordOf(action));
  const written = (action: Action) => (isRelease(action) ? name : unknownValue('…'));
  const actions = actionsUnder(mark).filter(({ start, end }) => start >= mark.valueStart && end <= mark.end);
  const edits = actions.map((action) => ({
    start: action.start - mark.valueStart,
    end: action.end - mark.valueStart,
    text: prints(action) ? written(action) : '',
  }));
  return literal(splice(valueText(mark), edits)) || unknownValue('…');
}

function callsBehind(mark: Mark, shared: readonly Action[], trace: StaticTrace): Call[] {
  const calls = trace.reach(mark.file, actionsUnder(mark), shared).flatMap(({ file, action, conditional }) => {
    const sites = callsIn([action]).filter(({ source, name }) => {
      // `date` reads the clock only if it gets no time. That is assumed just for `.Release.Time`, which Helm no longer
      // has.
      if (/date/i.test(name)) return action.tokens.some(({ text }) => text.endsWith('.Release.Time'));
      return source === 'clock' || source === 'chance';
    });
    return sites.map(({ name, token, format }) => ({ name, format, origin: file.at(token), conditional }));
  });
  return uniqueBy(calls, ({ origin }) => originId(origin));
}

function ttlAt(mark: Mark, trace: StaticTrace): Written<number> | undefined {
  const at = placeOf(mark);
  const text = literal(valueText(mark));
  if (/^\d+$/.test(text)) return { value: Number(text), at, related: [] };
  const [action, ...others] = actionsUnder(mark);
  if (!action || others.length || !action.tokens.every((token) => PASSES_THROUGH.test(token.text))) return undefined;
  const isDot = keywordOf(action) === '.' && action.parent && keywordOf(action.parent) === 'with';
  const field = trace.soleValue(isDot && action.parent ? action.parent : action);
  const value = field?.number();
  // A condition that cannot be read is most often there to leave out a zero.
  if (!field || value === undefined || (value === 0 && trace.runs(mark.blocks) !== true)) return undefined;
  return { value, at, related: [{ at: field.origin, label: 'the value that it reads' }] };
}

/** The hook annotations that are written in place, by a helper, or in the values. */
function hooksIn({ mark, below }: Entry, trace: StaticTrace, release: Release): [string, string][] {
  const actions = actionsUnder(mark).filter((action) => trace.runs(enclosing(action)) !== false);
  const helpers = new Set(trace.reach(mark.file, actions, mark.blocks).flatMap(({ action }) => includedBy(action)));
  const inHelpers = templatesOf(release.chart)
    .filter(({ bytes }) => helpers.size && bytes.includes('/hook'))
    .flatMap(marksIn)
    .filter(({ blocks }) => blocks.some((block) => helpers.has(definedBy(block) ?? '')));
  const marks = [...below, ...inHelpers].filter(({ blocks }) => trace.runs(blocks) !== false);
  return HOOK_KEYS.flatMap((key): [string, string][] => {
    const written = marks.find((other) => other.key === key);
    const text = written
      ? textAt(written, release)
      : actions.map((action) => trace.soleValue(action)?.at(key).text()).find(Boolean);
    return text ? [[key, text]] : [];
  });
}
